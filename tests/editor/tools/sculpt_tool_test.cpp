// The sculpt tool, and the paint tool on terrain.

#include "editor/tools/sculpt_tool.h"

#include "editor/tools/paint_tool.h"
#include "engine/commands/terrain_painter.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

/// With a clock that moves only when told to.
struct Gardener : User {
    explicit Gardener(ViewKind view_kind = ViewKind::perspective) : User(view_kind) {
        sculpting.clock = painting.clock = [this] { return now; };
        sculpting.brush = painting.brush = {.radius = 40, .strength = 1};
        sculpt(SculptMode::raise);
    }
    ~Gardener() { input.choose_tool(nullptr); }

    void sculpt(SculptMode mode) {
        auto tool = std::make_unique<SculptTool>(workspace, sculpting);
        tool->choose(static_cast<int>(mode));
        input.choose_tool(std::move(tool));
    }
    void paint() { input.choose_tool(std::make_unique<PaintTool>(workspace, painting)); }
    /// Squares of 64 units about the origin, with a vertex every 16. They are left selected.
    Refs add_ground(int columns = 2) {
        Refs refs;
        for (int column = -columns / 2; column < columns / 2; ++column)
            for (const double z : {-64, 0})
                refs.push_back(add_box(document, Box{{0, -16, 0}, {64, 0, 64}}.moved({column * 64, 0, z}), "rock"));
        select(refs);
        run("displacement.create", {{"power", 2.0}});
        return refs;
    }
    const Terrain& terrain() const { return *document.map().node(objects().at(0)).as<Terrain>(); }
    void add_terrain() { run("terrain.create", {{"cells_x", 16.0}, {"cells_z", 16.0}, {"cell_size", 16.0}}); }

    void wait(double seconds, int frames = 10) {
        for (int frame = 0; frame < frames; ++frame) {
            now += seconds / frames;
            move_to(at);
        }
    }
    void stroke(const Vec3& point, double seconds, Modifiers held = {}) {
        press(point, held);
        wait(seconds);
        release();
        hold({});
    }
    std::optional<Hit> below(double x, double z) {
        return document.picker().nearest({{x, 900, z}, {0, -1, 0}}, document.editable());
    }
    double height(double x, double z) { return snapped(below(x, z).value().point.y, 1.0 / 256); }

    double now = 0;
    SculptSettings sculpting;
    PaintSettings painting;
};

}  // namespace

TEST_CASE("a stroke over four displacements is one step, and after its undo the next works at once", "[ground]") {
    Gardener user(GENERATE(ViewKind::perspective, ViewKind::top));
    const Refs ground = user.add_ground();
    const std::string flat = user.saved();
    user.stroke(Vec3(0), 1);
    const std::string raised = user.saved();
    for (const NodeRef ref : ground) CHECK(user.document.map().node(ref).bounds.max.y > 8);
    user.run("undo");
    CHECK(user.saved() == flat);
    CHECK(user.objects() == ground);
    user.stroke(Vec3(0), 1);
    CHECK(user.saved() == raised);

    user.press({-40, 0, 40}, ctrl);
    user.wait(1);
    CHECK(user.height(-48, 48) < 0);
    user.input.back();
    CHECK(user.saved() == raised);
}

TEST_CASE("sculpting and painting each change only their own channel, and each can be undone", "[ground]") {
    Gardener user(ViewKind::top);
    const NodeRef ref = user.add_ground()[0];
    const auto grid = [&] { return *user.shape(ref).faces[2].displacement(); };
    user.document.options.material = Name("moss");
    user.stroke(Vec3(0), 1);
    const Displacement sculpted = grid();
    user.paint();
    user.stroke(Vec3(0), 1);
    const Displacement painted = grid();
    user.sculpt(SculptMode::raise);
    user.stroke(Vec3(0), 1, shift);
    CHECK((sculpted.alphas.empty() && !painted.alphas.empty() && grid().alphas == painted.alphas));
    CHECK((painted.heights == sculpted.heights && grid().heights != sculpted.heights));
    user.run("undo");
    CHECK(grid().heights == painted.heights);
    user.run("undo");
    CHECK(grid().alphas.empty());
}

TEST_CASE("holding still keeps raising the same place, by the same amount at any frame rate", "[ground]") {
    Gardener user;
    GENERATE(false, true) ? user.add_terrain() : void(user.add_ground());
    user.press({32, 0, 32});
    const double clicked = user.height(32, 32);
    user.wait(5, GENERATE(25, 200));
    CHECK(std::abs(user.height(32, 32) - clicked - 40) < 0.01);
    CHECK(user.height(48, 32) == user.height(16, 32));
}

TEST_CASE("a frame of a long stroke changes only what is under the brush, however much is selected", "[ground]") {
    Gardener user(ViewKind::top);
    user.add_ground(12);
    user.press({-350, 0, 0});
    for (int x = -350; x <= 350; x += 10) {
        user.document.take_changed_nodes();
        user.now += 0.02;
        user.move_to(Vec3(x, 0, 0));
        CHECK(user.document.take_changed_nodes().size() <= 6);
    }
    user.document.cancel_preview();
    user.wait(0.1);
    CHECK(user.height(-320, 0) > 0);
    user.release();
    for (int x = -336; x <= 336; x += 16) CHECK(user.height(x, 0) > 0);
}

TEST_CASE("a sample is flattened to and set, and a vertex is grabbed in grid steps", "[ground]") {
    Gardener user;
    user.add_ground();
    user.sculpt(SculptMode::grab);
    user.sculpting.grabs_one = true;
    user.press({18, 0, 15});
    user.move_to(user.at + user.pixel_of({16, 30, 16}) - user.pixel_of({16, 0, 16}));
    user.release();
    CHECK(user.height(16, 16) == 32);
    CHECK(user.height(32, 16) == 0);

    user.kind = ViewKind::top;
    user.sculpt(SculptMode::set_height);
    user.click({24, 0, 16}, alt);
    CHECK(user.sculpting.height == 16);
    user.stroke({-32, 0, -32}, 2);
    user.stroke({-32, 16, -32}, 2);
    CHECK(user.height(-32, -32) == 16);
    user.sculpt(SculptMode::flatten);
    user.click({-60, 0, 60}, alt);
    user.stroke({16, 32, 16}, 2.5);
    CHECK(user.height(16, 16) == 0);
}

TEST_CASE("a stroke that can do nothing says why", "[ground]") {
    Gardener user;
    add_box(user.document, cube);
    user.stroke({32, 64, 32}, 1);
    CHECK(contains(user.workspace.message.text, "displacement"));
    CHECK(user.document.undo_label() != "Sculpt");
}

TEST_CASE("holes are cut in terrain, and filled by pointing into them", "[ground]") {
    Gardener user(GENERATE(ViewKind::perspective, ViewKind::top));
    user.add_terrain();
    user.sculpt(SculptMode::holes);
    CHECK(user.input.tool().options().size() == 3);  // The mode, the radius and the mask.
    user.sculpting.brush.radius = 1;
    user.stroke({3, 0, 29}, 0.1);
    CHECK(user.terrain().is_hole(8, 9));
    CHECK(std::ranges::count(user.terrain().holes.flattened(), 1) == 1);
    user.sculpting.brush.radius = 40;
    user.stroke(Vec3(0), 0.1);
    CHECK((!user.below(-20, -20) && user.below(-40, -40)));
    user.stroke(Vec3(0), 0.1, ctrl);
    CHECK(std::ranges::count(user.terrain().holes.flattened(), 1) == 0);
}

TEST_CASE("terrain gets the current material as the painted layer, however gentle the stroke", "[ground]") {
    Gardener user;
    user.add_terrain();
    user.paint();
    user.document.options.material = Name("moss");
    user.painting.brush.strength = 0.1;
    const auto weight = [&] { return layer_weights(user.terrain(), user.terrain().index(8, 8))[1]; };
    user.press(Vec3(0));
    user.wait(6, 600);
    user.release();
    CHECK(user.terrain().layers.at(1).material == Name("moss"));
    CHECK(std::abs(weight() - 0.606) < 0.005);

    user.painting.terrain_layer = 0;
    user.click(Vec3(0), alt);
    CHECK(user.painting.terrain_layer == 1);
    user.stroke(Vec3(0), 2, shift);
    CHECK((weight() < 0.59 && weight() > 0.1));
    user.painting.brush.strength = 1;
    user.stroke(Vec3(0), 1, ctrl);
    CHECK(weight() == 0);
}

}  // namespace trowel::test
