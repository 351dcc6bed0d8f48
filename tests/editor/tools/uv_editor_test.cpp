#include "editor/tools/uv/uv_editor.h"

#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "engine/export/godot/new_project.h"
#include "engine/geometry/brush.h"
#include "engine/texturing/wrap.h"
#include "tests/editor/tools/user.h"

using namespace trowel;
using namespace trowel::test;
using Catch::Approx;
using Page = UvEditor::Page;

namespace {

constexpr uint32_t east = 0, south = 4;

/// Someone at the mouse over the UV editor. Points are the canvas's.
struct UvUser {
    explicit UvUser(const Path& file = {})
        : workspace{std::make_unique<Document>(new_map(), file)}, document(*workspace.document) {
        uv.input.resize({600, 600});
    }

    void select(std::vector<FaceRef> faces, Page page = Page::align) {
        document.select(document.selection().of_faces(std::move(faces)));
        uv.turn_to(page);
        uv.refresh();
    }
    void move_to(const Vec2& point) {
        uv.refresh();
        uv.input.point(uv.mode(), {.at = uv.input.view().project(in_view(point)).value(), .keys = keys});
        uv.refresh();
    }
    void press(const Vec2& point, Modifiers held = {}, bool again = false) {
        keys = held;
        move_to(point);
        uv.input.press(Button::left, again);
    }
    void release() {
        uv.input.release(uv.mode(), Button::left);
        uv.refresh();
    }
    void click(const Vec2& point, Modifiers held = {}, bool again = false) { press(point, held, again), release(); }
    void drag(const Vec2& from, const Vec2& to, Modifiers held = {}) {
        press(from, held);
        move_to((from + to) / 2.0);
        move_to(to);
        release();
    }
    /// Starts a drag, types `text` and presses Enter. An x or y locks that axis.
    void drag_by_keys(const Vec2& from, std::string_view text, Modifiers held = {}) {
        press(from, held);
        move_to(from + 14.0);
        for (const char key : text) key == 'x' || key == 'y' ? uv.input.lock_axis(key - 'x') : uv.input.type(key);
        move_to(from + 16.0);
        uv.input.finish_drag();
        release();
    }
    void run(std::string_view id) {
        if (!uv.take_command(id, true)) must(commands.run(id, document));
        uv.refresh();
    }

    /// Where a point of one of the shown faces is when they are unfolded.
    Vec2 flat(size_t shown, const Vec3& point) const { return uv.shown().flat[shown].texel(point); }
    TexturedFace on(NodeRef node, uint32_t face) const {
        return TileSizes(document).textured(document.map(), {node, face});
    }
    Vec2 texel(NodeRef node, uint32_t face, const Vec3& point) const {
        return on(node, face).projection().texel(point);
    }
    std::string saved() const { return saved_text(document.map()); }
    std::vector<TexelBox> regions() const { return uv.open_hotspots().regions(); }

    Workspace workspace;
    Document& document;
    UvEditor uv{workspace};
    CommandTable commands = headless_commands();
    Modifiers keys;
};

/// Its south face is 200 by 100, with tile borders every 64 from its lower left corner.
NodeRef add_wall(UvUser& user) {
    const NodeRef wall = add_box(user.document, {{0, 0, -50}, {200, 100, 0}}, "brick/red");
    user.select({{wall, south}});
    return wall;
}

/// Two squares of 32 side by side, at texels 0 to 64 by -32 to 0.
NodeRef add_mesh(UvUser& user) {
    Polygons shape{.vertices = {{0, 0, 0}, {32, 0, 0}, {64, 0, 0}, {0, 32, 0}, {32, 32, 0}, {64, 32, 0}}};
    const Face look{.material = Name("brick/red"), .uv = Projection::reset({0, 0, 1})};
    shape.add_face(look, std::array{0u, 1u, 4u, 3u});
    shape.add_face(look, std::array{1u, 2u, 5u, 4u});
    const NodeRef mesh = add(user.document, Mesh{shape});
    user.select({{mesh, 0}, {mesh, 1}}, Page::corners);
    return mesh;
}

bool same(const TexelBox& box, const Vec2& min, const Vec2& max) {
    return near(box.min, min) && near(box.max, max);
}

}  // namespace

TEST_CASE(
    "in the UV editor the texel that is grabbed stays under the pointer on every face, whatever their projections") {
    const int seed = GENERATE(range(0, 20));
    CAPTURE(seed);
    Rng rng(seed);
    UvUser user;
    user.document.options.snap = false;
    Polygons shape = box_brush({Vec3(0), Vec3(40)}, Name("stone/blocks"));
    for (Face& face : shape.faces) {
        face.uv = face.uv.turned_to(rng.uniform(0, 360), Vec3(0));
        face.uv.scale = Vec2(rng.uniform(1, 2), rng.uniform(1, 2)) * Vec2(rng.between(0, 1) * 2 - 1, 1);
        face.uv.offset += Vec2(64) - face.uv.texel(shape.center(face));
    }
    const NodeRef box = seed % 2 ? add(user.document, Brush{shape}) : add(user.document, Mesh{shape});
    user.document.select({.objects = {box}});
    user.uv.refresh();
    const Vec2 from = user.flat(0, {40, 20, 20}), by(rng.uniform(4, 15), rng.uniform(-15, 15));
    const std::string before = user.saved();
    user.drag(from, from + by);
    for (uint32_t k = 0; k < 6; ++k) {
        const Projection& flat = user.uv.shown().flat[k];
        const Vec3 center = shape.center(shape.faces[k]);
        CHECK(near(user.texel(box, k, center + flat.u_axis * by.x + flat.v_axis * by.y), Vec2(64), 1e-6));
    }
    user.run("undo");
    CHECK(user.saved() == before);
}

TEST_CASE("the UV editor slides with snapping, shows it live, and Esc restores") {
    UvUser user;
    const NodeRef wall = add_wall(user);
    const std::string before = user.saved();
    const Vec2 from = user.flat(0, {30, 30, 0});
    user.press(from);
    user.move_to(from + Vec2(20.3, 0));
    CHECK(user.on(wall, south).face.uv.offset == Vec2(-20, 0));
    user.uv.input.cancel();
    user.release();
    CHECK(user.saved() == before);
    CHECK(user.document.undo_label() == "Selection");

    // The border at 192 is drawn onto the right edge.
    user.drag(from, from + Vec2(6.4, 0));
    CHECK(user.texel(wall, south, {200, 0, 0}) == Vec2(192, 0));
    CHECK(user.document.undo_label() == "Shift Texture");
}

TEST_CASE("the UV editor scales, shears and turns about a pivot that can be dragged, and typed values use it too") {
    UvUser user;
    const NodeRef wall = add_wall(user);
    const Vec3 middle(100, 50, 0);
    user.drag(user.flat(0, {0, 100, 0}), user.flat(0, middle + 1.0));
    REQUIRE(user.document.options.texture_pivot);
    CHECK(user.document.options.texture_pivot->second == middle);
    CHECK(user.document.undo_label() == "Selection");
    const Vec2 pinned = user.texel(wall, south, middle);

    SECTION("a border dragged to the edge") {
        user.drag(user.flat(0, {128, 30, 0}), user.flat(0, {198.5, 30, 0}));
        CHECK(user.texel(wall, south, {200, 0, 0}).x == Approx(128));
        CHECK(user.on(wall, south).face.uv.scale.y == 1);
    }
    SECTION("a border dragged along itself") {
        user.drag(user.flat(0, {128, 30, 0}), user.flat(0, {128, 44, 0}), alt);
        CHECK(near(user.texel(wall, south, {128, 44, 0}), {128, -30}, 1e-6));
    }
    SECTION("a turn") {
        user.drag(user.flat(0, {180, 50, 0}), user.flat(0, {160, 86, 0}), ctrl | shift);
        CHECK(user.on(wall, south).face.uv.rotation == 30);
        CHECK(near(user.on(wall, south).face.uv.u_axis, {std::sqrt(0.75), 0.5, 0}));
    }
    SECTION("typed") {
        user.document.commit(user.uv.mode().scaled({2, 0.5}));
        user.uv.refresh();
        user.document.commit(user.uv.mode().turned(90));
        CHECK(user.on(wall, south).face.uv.scale == Vec2(2, 0.5));
        CHECK(user.on(wall, south).face.uv.u_axis == Vec3(0, 1, 0));
    }
    CHECK(near(user.texel(wall, south, middle), pinned, 1e-6));
}

TEST_CASE("drags in the UV editor take typed numbers and axis locks") {
    const Scratch scratch;
    UvUser user(must(godot::create_project(scratch / "game")));
    const NodeRef wall = add_wall(user);
    const auto uv = [&] { return user.on(wall, south).face.uv; };

    SECTION("Align") {
        const Vec2 inside = user.flat(0, {30, 30, 0});
        user.drag_by_keys(inside, "39\b\t-10/2");
        CHECK(uv().offset == Vec2(-3, 5));
        user.drag_by_keys(inside, "y7");
        CHECK(uv().offset == Vec2(-3, -2));
        user.drag_by_keys(inside, "x");
        CHECK(uv().offset == Vec2(-19, -2));
        user.drag_by_keys(user.flat(0, {83, 30, 0}), "1.5");
        CHECK(near(uv().scale, {1.5, 1}));
        user.drag_by_keys(inside, "33", ctrl);
        CHECK(uv().rotation == 33);
    }
    SECTION("Corners") {
        user.uv.turn_to(Page::corners);
        user.drag_by_keys({30, -30}, "10\t20");
        CHECK(same(user.on(wall, south).bounds(), {10, -80}, {210, 20}));
        user.drag_by_keys({30, -30}, "x0.5", ctrl | alt);
        CHECK(same(user.on(wall, south).bounds(), {60, -80}, {160, 20}));
        user.drag_by_keys({70, -30}, "90", ctrl);
        CHECK(near(uv().u_axis, {0, -1, 0}));
    }
    SECTION("Hotspots") {
        user.uv.turn_to(Page::hotspots);
        user.drag_by_keys({63, 65}, "100\t50");
        REQUIRE(user.regions().size() == 1);
        CHECK(same(user.regions()[0], {64, 64}, {164, 114}));
        user.drag_by_keys({100, 90}, "3");
        user.drag_by_keys({100, 114}, "5");
        CHECK(same(user.regions()[0], {67, 64}, {167, 119}));
    }
}

TEST_CASE("faces that are wrapped stay without a seam under every gesture of the UV editor") {
    UvUser user;
    const NodeRef wall = add_wall(user);
    const std::array refs{FaceRef{wall, east}};
    user.document.commit({"Wrap", replace_faces(user.document.map(), refs, [&](size_t) {
                              return user.on(wall, east).projected(wrapped(user.on(wall, south), user.on(wall, east)));
                          })});
    user.select({{wall, east}, {wall, south}});
    CHECK(near(user.flat(0, {200, 0, 0}), user.flat(1, {200, 0, 0})));
    const Modifiers held = GENERATE(Modifiers(), ctrl, alt);
    const double x = GENERATE(30, 64);
    const Projection before = user.on(wall, south).face.uv;
    user.drag(user.flat(1, {x, 30, 0}), user.flat(1, {x + 17, 7, 0}), held);
    CHECK(user.on(wall, south).face.uv != before);
    CHECK(seamless(user.on(wall, south), user.on(wall, east)));
}

TEST_CASE("a displacement is aligned, hotspotted and trimmed by its base face, and keeps its shape") {
    UvUser user;
    Polygons shape = box_brush({{0, 0, -50}, {128, 32, 0}}, Name("trim/sheet"));
    const std::vector<float> heights{0, 1, 2, 3, 40, 5, 6, 7, 8};
    shape.faces[south].extras = std::make_shared<FaceExtras>(FaceExtras{.displacement = Displacement{1, heights}});
    const NodeRef hill = add(user.document, Brush{shape});
    user.document.select({.objects = {hill}});
    user.uv.refresh();
    REQUIRE(user.uv.shown().refs == std::vector<FaceRef>{{hill, south}});
    user.drag({40, 16}, {60, 16});
    CHECK(user.on(hill, south).face.uv.offset == Vec2(-20, 0));
    user.run("hotspot.fit");
    CHECK(user.on(hill, south).bounds().size() == Vec2(128, 32));
    user.select({{hill, south}}, Page::trim);
    user.click({256, 500});
    CHECK(same(user.on(hill, south).bounds(), {0, 120}, {32, 128}));
    CHECK(user.on(hill, south).face.displacement()->heights == heights);
}

TEST_CASE("a drag in the UV editor that ends where it began leaves no step") {
    UvUser user;
    add_mesh(user);
    user.run("uv.map_box");
    user.uv.turn_to(GENERATE(Page::align, Page::corners));
    const std::string before = user.saved();
    user.press({20, 20}, GENERATE(Modifiers(), ctrl));
    user.move_to({10, 27});
    CHECK(user.saved() != before);
    user.move_to({20, 20});
    user.release();
    CHECK(user.document.undo_label() == "Box Mapping");
}

TEST_CASE("of a huge selection the UV editor previews what it shows, and changes all of it in one step") {
    UvUser user;
    std::vector<NodeRef> boxes;
    boxes.reserve(200);
    for (int k = 0; k < 200; ++k)
        boxes.push_back(add_box(user.document, Box{Vec3(0), Vec3(32)}.moved({k % 10 * 64, 0, k / 10 * 64})));
    user.document.select({.objects = boxes});
    user.uv.refresh();
    CHECK(user.uv.shown().faces.size() == ShownFaces::most);
    const std::string before = user.saved();
    user.uv.input.frame({user.flat(0, {32, 32, 32}), user.flat(0, {32, 0, 0})});
    const Vec2 from = user.flat(0, {32, 16, 16});
    user.press(from);
    user.move_to(from + Vec2(5, 0));
    CHECK(user.on(boxes.front(), east).face.uv.offset == Vec2(-5, 0));
    CHECK(user.on(boxes.back(), east).face.uv.offset == Vec2(0));
    user.release();
    CHECK(user.on(boxes.back(), east).face.uv.offset == Vec2(-5, 0));
    user.run("undo");
    CHECK(user.saved() == before);
}

TEST_CASE("a mesh's corners are dragged singly, together with those joined to them or torn off") {
    UvUser user;
    const NodeRef mesh = add_mesh(user);
    const std::string before = user.saved();
    SECTION("joined") {
        user.drag({32, -32}, {40.2, -20});
        CHECK(user.on(mesh, 0).texels() == std::vector<Vec2>{{0, 0}, {32, 0}, {40, -20}, {0, -32}});
        CHECK(user.on(mesh, 1).texel(3) == Vec2(40, -20));
    }
    SECTION("torn off") {
        user.drag({32.3, -31.7}, {40.3, -19.7}, alt);
        CHECK_FALSE(user.on(mesh, 0).has_own_uvs());
        CHECK(user.on(mesh, 1).texel(3) == Vec2(40, -20));
    }
    SECTION("boxed, and then turned about their middle") {
        user.drag({68, 4}, {60, -36});
        user.document.commit(user.uv.mode().turned(90));
        CHECK(user.on(mesh, 1).texels() == std::vector<Vec2>{{32, 0}, {80, -16}, {48, -16}, {32, -32}});
    }
    user.run("uv.unmap");
    CHECK(user.saved() == before);
}

TEST_CASE("whole faces are dragged over the texture and keep their projection") {
    UvUser user;
    const NodeRef mesh = add_mesh(user);
    user.click({10, -10});
    user.click({10, -10}, {}, true);
    user.drag({10, -10}, {17, -13});
    for (const uint32_t face : {0, 1}) {
        CHECK_FALSE(user.on(mesh, face).has_own_uvs());
        CHECK(user.on(mesh, face).face.uv.offset == Vec2(7, -3));
    }

    const NodeRef wall = add_wall(user);
    user.uv.turn_to(Page::corners);
    user.drag({1, -1}, {21, -11});
    CHECK_FALSE(user.on(wall, south).has_own_uvs());
    CHECK(user.on(wall, south).face.uv.offset == Vec2(20, -10));
    user.run("delete");
    CHECK(user.document.map().contains(wall));
}

TEST_CASE("hotspots are drawn, moved, resized, flagged and deleted, each written at once and undone in turn") {
    const Scratch scratch;
    UvUser user(must(godot::create_project(scratch / "game")));
    const Path file = scratch / "game/textures/brick/red.rect";
    const NodeRef wall = add_wall(user);
    user.uv.turn_to(Page::hotspots);

    user.drag({2, -9}, {530, 63});
    user.drag({130, 254}, {63, 129});
    REQUIRE(user.regions().size() == 2);
    CHECK(user.uv.open_hotspots().hotspots()[0] == Hotspot{.max = {1, 0.125}, .tile = true});
    CHECK(same(user.regions()[1], {64, 128}, {128, 256}));
    user.drag({100, 200}, {900, 138});
    CHECK(same(user.regions()[1], {448, 64}, {512, 192}));
    user.drag({448, 192}, {255, 193});
    CHECK(same(user.regions()[1], {256, 64}, {512, 192}));
    Hotspot flagged = user.uv.hotspot_mode().chosen().value();
    flagged.reflect = true;
    user.uv.hotspot_mode().change_chosen(flagged);
    user.click({200, 30});
    user.run("delete");
    CHECK(must(HotspotFile::parse(file, must(read_file(file)), Vec2(512))).hotspots() == std::vector{flagged});

    user.run("hotspot.fit");
    CHECK(same(user.on(wall, south).bounds(), {32, 8}, {64, 24}));
    user.run("undo");
    CHECK(user.regions().size() == 1);
    for (int step = 0; step < 6; ++step) user.run("undo");
    CHECK_FALSE(std::filesystem::exists(file));
    for (int step = 0; step < 7; ++step) user.run("redo");
    CHECK(user.regions().size() == 1);
    CHECK(same(user.on(wall, south).bounds(), {32, 8}, {64, 24}));
}

TEST_CASE("Undo takes changes to hotspots in their turn among edits and selections, whatever is shown") {
    const Scratch scratch;
    UvUser user(must(godot::create_project(scratch / "game")));
    const auto is_drawn = [&] { return std::filesystem::exists(scratch / "game/textures/brick/red.rect"); };
    const NodeRef other = add_box(user.document, cube, "stone/blocks"), wall = add_wall(user);
    user.uv.turn_to(Page::hotspots);
    user.drag({64, 64}, {128, 128});
    user.select({{other, south}}, Page::hotspots);
    user.uv.turn_to(Page::align);

    user.run("undo");
    CHECK(user.document.selection().has(FaceRef{wall, south}));
    CHECK(is_drawn());
    user.run("undo");
    CHECK(user.document.selection().has(FaceRef{wall, south}));
    CHECK_FALSE(is_drawn());
    CHECK(contains(user.workspace.message.text, "hotspots of \"brick/red\""));

    SECTION("and Redo gives them back in order") {
        user.run("undo");
        user.run("redo");
        CHECK_FALSE(is_drawn());
        user.run("redo");
        CHECK(is_drawn());
        user.run("redo");
        CHECK(user.document.selection().has(FaceRef{other, south}));
    }
    SECTION("and a new edit leaves none to redo") {
        user.run("uv.fit");
        user.run("undo");
        user.run("redo");
        CHECK(user.document.undo_label() == "Fit Texture");
        CHECK_FALSE(is_drawn());
    }
}

TEST_CASE(
    "the UV editor never writes over a .rect file that is broken, changed by another program or not the project's") {
    const Scratch scratch;
    const std::string theirs = "Rectangles { rectangle { min \"0 0\" max \"8 8\" } }";
    UvUser user(must(godot::create_project(scratch / "game")));
    add_wall(user);
    user.uv.turn_to(Page::hotspots);
    user.press({64, 64});
    user.move_to({128, 128});
    const Path file = scratch.write("game/textures/brick/red.rect", theirs);
    user.release();
    CHECK(contains(user.workspace.message.text, "changed by another program"));
    CHECK(must(read_file(file)) == theirs);
    CHECK(user.regions().size() == 1);

    scratch.write("game/textures/brick/red.rect", "Rectangles {");
    user.uv.forget_materials();
    user.drag({64, 64}, {128, 128});
    CHECK(contains(user.uv.mode().notice(), "red.rect: line 1: the closing"));
    CHECK(must(read_file(file)) == "Rectangles {");

    UvUser homeless;
    add_wall(homeless);
    homeless.uv.turn_to(Page::hotspots);
    homeless.drag({64, 64}, {128, 128});
    CHECK(contains(homeless.workspace.message.text, "Save the map in a Godot project"));
    CHECK(homeless.regions().empty());
}

TEST_CASE("the Trim page keeps its sheet for faces that have none, and a click gives it to them") {
    UvUser user;
    const NodeRef wall = add_wall(user), panelled = add_box(user.document, cube, "trim/panels");
    user.uv.turn_to(Page::trim);
    user.click({256, 290});
    CHECK(user.on(wall, south).face.material == Name("trim/sheet"));
    CHECK(same(user.on(wall, south).bounds(), {0, 64}, {32, 80}));
    user.run("undo");

    user.select({{panelled, south}}, Page::trim);
    user.select({{wall, south}}, Page::trim);
    user.click({300, 100});
    CHECK(user.on(wall, south).face.material == Name("trim/panels"));
    CHECK(same(user.on(wall, south).bounds(), {128, 0}, {192, 128}));
    user.run("undo");
    user.uv.turn_to(Page::hotspots);
    CHECK(user.uv.open_hotspots().material() == Name("brick/red"));
}

TEST_CASE("the UV editor's wheel zooms about the pointer, and its pan keeps the grabbed point under it") {
    UvUser user;
    add_wall(user);
    user.move_to({30, 40});
    const double zoom = user.uv.input.view().camera.zoom;
    user.uv.input.wheel(3);
    CHECK(user.uv.input.view().camera.zoom > 1.5 * zoom);
    user.uv.input.press(Button::middle);
    user.uv.input.point(user.uv.mode(), {.at = {17, 400}});
    user.uv.refresh();
    CHECK(near(canvas_point(user.uv.input.pointer()), {30, 40}));
    user.run("view.focus");
    CHECK(user.uv.input.view().camera.zoom == zoom);
}
