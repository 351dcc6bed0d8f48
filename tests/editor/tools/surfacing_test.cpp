// The paint and decal tools.

#include "editor/tools/decal_tool.h"
#include "editor/tools/paint_tool.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

constexpr uint32_t top = 2;

/// With a clock that moves only when told to.
struct Decorator : User {
    explicit Decorator(ViewKind view_kind = ViewKind::perspective) : User(view_kind) {
        settings.clock = [this] { return now; };
        settings.brush = {.radius = 24, .strength = 1};
        document.options.material = Name("moss");
        input.choose_tool(std::make_unique<PaintTool>(workspace, settings));
    }
    ~Decorator() { input.choose_tool(nullptr); }

    /// 64 units square, with a vertex every 16, and a grid that starts at the corner `turns` on from the usual one.
    NodeRef add_ground(double x, double z = 0, int turns = 0, std::string_view material = "rock") {
        Polygons brush = box_brush({{x, -16, z}, {x + 64, 0, z + 64}}, Name(material));
        const auto ring = brush.indices.begin() + brush.faces[top].first;
        std::rotate(ring, ring + turns, ring + 4);
        brush.faces[top].extras =
            std::make_shared<FaceExtras>(FaceExtras{.displacement = Displacement{2, std::vector<float>(25)}});
        return add(document, Brush{brush});
    }

    void wait(double seconds, int frames = 10) {
        for (int frame = 0; frame < frames; ++frame) {
            now += seconds / frames;
            move_to(at);
        }
    }
    void paint(const Vec3& point, double seconds, Modifiers held = {}) {
        press(point, held);
        wait(seconds);
        release();
        hold({});
    }

    /// Of every vertex there that faces up.
    std::vector<Color> paint_at(const Vec3& point) const {
        Surfaces meshed;
        document.map().for_each_below(root, [&](NodeRef ref) { mesh_node(document.map().node(ref), {}, meshed); });
        std::vector<Color> colors;
        for (const SurfaceVertex& vertex : meshed.vertices)
            if (near(vertex.position, point) && vertex.normal.y > 0.5) colors.push_back(vertex.color);
        return colors;
    }
    float weight_at(const Vec3& point) const { return paint_at(point).at(0).a; }

    double now = 0;
    PaintSettings settings;
};

struct Sticker : User {
    Sticker() {
        workspace.camera = {.position = {90, 64, 300}, .yaw = 0.2, .pitch = 0};
        wall = add_box(document, {{-128, -64, -16}, {256, 192, 0}});
        add_box(document, {{-144, -64, 0}, {-128, 192, 256}});
        document.options.material = Name("poster");
        input.choose_tool(std::make_unique<DecalTool>(workspace, [](Name) { return Vec2(128, 64); }));
        click({66, 62, 0});
        REQUIRE(objects().size() == 1);
        decal = objects()[0];
    }

    DecalFrame frame() const { return decal_frame(document.map().node(decal)).value(); }

    NodeRef wall = root, decal = root;
};

}  // namespace

TEST_CASE("a stroke gives the vertices on a seam one value, and one undo takes all of it back") {
    Decorator user(GENERATE(ViewKind::perspective, ViewKind::top));
    const int turns = GENERATE(0, 1, 2, 3);
    const Refs grounds = {user.add_ground(0, 0, turns), user.add_ground(-64), user.add_ground(0, -64, 1),
                          user.add_ground(-64, -64, 2)};
    const std::string before = user.saved();
    user.paint({3, 0, 2}, 0.5);

    for (const NodeRef ground : grounds) CHECK(blend_of(user.shape(ground).faces[top]).material == Name("moss"));
    const std::vector<Color> corner = user.paint_at({0, 0, 0}), border = user.paint_at({16, 0, 0});
    CHECK(corner == std::vector(4, corner[0]));
    CHECK(border == std::vector(2, border[0]));
    CHECK(corner[0].a > border[0].a);
    CHECK(border[0].a > 0);
    CHECK(user.weight_at({32, 0, 0}) == 0);
    user.run("undo");
    CHECK(user.saved() == before);
}

TEST_CASE("paint on a selection keeps its seams with blends outside it, and goes no further") {
    Decorator user;
    const NodeRef chosen = user.add_ground(0), beside = user.add_ground(-64);
    user.select({beside});
    user.run("blend.set");
    user.select({chosen});
    user.paint({1, 0, 32}, 2);
    CHECK(user.paint_at({0, 0, 32}) == std::vector(2, Color(1)));
    CHECK(user.weight_at({16, 0, 32}) > 0);
    CHECK(user.weight_at({-16, 0, 32}) == 0);
}

TEST_CASE("holding still keeps painting, by the same amount at any frame rate") {
    Decorator user;
    user.add_ground(0);
    user.press({32, 0, 32});
    const float clicked = user.weight_at({32, 0, 32});
    CHECK(clicked > 0);
    user.wait(0.5, GENERATE(3, 100));
    user.release();
    CHECK(std::abs(user.weight_at({32, 0, 32}) - clicked - 0.5) < 1e-4);
}

TEST_CASE("a fast stroke leaves no gaps, and replaces only the nodes that it has painted") {
    Decorator user(ViewKind::top);
    for (int k = -4; k < 4; ++k) user.add_ground(64 * k);
    const NodeRef aside = user.add_ground(0, 64);
    const NodePtr untouched = user.document.map().shared(aside);
    user.press({-240, 0, 32});
    user.now += 0.2;
    user.move_to(Vec3(240, 0, 32));
    user.release();
    for (int x = -240; x <= 240; x += 16) CHECK(user.weight_at({x, 0, 32}) > 0);
    CHECK(user.document.map().shared(aside) == untouched);
}

TEST_CASE("a stroke changes only its own channel, and Esc takes it back") {
    Decorator user;
    const NodeRef box = add_box(user.document, cube, "rock");
    const Vec3 corner(64), by_corner(62, 64, 62);
    user.paint(by_corner, 2);
    CHECK(user.paint_at(corner)[0] == Color(1));

    user.settings.layer = PaintSettings::vertex_color;
    user.settings.color = {1, 0, 0, 1};
    user.paint(by_corner, 2);
    CHECK(near(Vec3(user.paint_at(corner)[0]), Vec3(1, 0, 0), 1e-6));
    CHECK(user.weight_at(corner) == 1);
    for (uint32_t face = 0; face < 6; ++face) CHECK((user.shape(box).faces[face].extras != nullptr) == (face == top));

    user.settings.layer = PaintSettings::second_material;
    user.paint(by_corner, 2, ctrl);
    CHECK(near(Vec3(user.paint_at(corner)[0]), Vec3(1, 0, 0), 1e-6));
    CHECK(user.weight_at(corner) == 0);

    const std::string before = user.saved();
    user.press(by_corner);
    user.wait(1);
    CHECK(user.saved() != before);
    user.input.back();
    user.release();
    CHECK(user.saved() == before);
}

TEST_CASE("Shift blurs evenly, and Alt picks what is there") {
    Decorator user;
    user.add_ground(0);
    user.settings.brush.radius = 8;
    user.paint({32, 0, 32}, 2);
    user.document.options.material = Name("other");
    user.click({30, 0, 30}, alt);
    CHECK(user.document.options.material == Name("moss"));
    user.click({4, 0, 4}, alt);
    CHECK(user.settings.layer == PaintSettings::first_material);

    user.settings.brush.radius = 40;
    user.paint({32, 0, 32}, 0.2, shift);
    CHECK(user.weight_at({32, 0, 32}) < 0.8);
    CHECK(user.weight_at({16, 0, 32}) > 0.02);
    CHECK(std::abs(user.weight_at({16, 0, 32}) - user.weight_at({32, 0, 48})) < 1e-5);
}

TEST_CASE("a stroke that can show nothing says why, and makes no undo step") {
    Decorator user;
    add_box(user.document, cube, "rock");
    user.add_ground(128, 0, 0, "moss");
    const uint64_t state = user.document.state();
    user.paint({32, 64, 32}, 1);
    CHECK(contains(user.workspace.message.text, "subdivide"));
    user.paint({160, 0, 32}, 1);
    CHECK(contains(user.workspace.message.text, "second material"));
    user.settings.layer = PaintSettings::vertex_color;
    user.paint({160, 0, 32}, 1);
    CHECK(contains(user.workspace.message.text, "no colour"));
    CHECK(user.document.state() == state);
}

TEST_CASE("locked and hidden things take no paint") {
    Decorator user;
    user.add_ground(0);
    const NodeRef kept = user.add_ground(-64);
    Node node = user.document.map().node(kept);
    (GENERATE(true, false) ? node.locked : node.hidden) = true;
    const NodePtr sealed = seal(node);
    user.document.commit({"Keep", {{{kept, sealed}}}});
    user.paint({2, 0, 32}, 1);
    CHECK(user.weight_at({16, 0, 32}) > 0);
    CHECK(user.document.map().shared(kept) == sealed);
}

TEST_CASE("a click lays a decal upright on the wall and the grid, in its picture's proportions") {
    Sticker user;
    CHECK(user.bounds(user.decal) == Box{{32, 48, 0}, {96, 80, 0}});
    Surfaces meshed;
    mesh_node(user.document.map().node(user.decal), {}, meshed);
    CHECK(meshed.surfaces.at(0).decal);
    for (const SurfaceVertex& vertex : meshed.vertices) {
        CHECK(vertex.uv == Vec2(vertex.position.x > 64, vertex.position.y < 64));
        CHECK(vertex.normal == glm::vec3(0, 0, 1));
    }
    const size_t nodes = user.document.map().node_count();
    user.click({160, 128, 0});
    CHECK(user.objects().empty());
    CHECK(user.document.map().node_count() == nodes);
}

TEST_CASE("a decal slides, turns and is sized in its wall, each in one undo step") {
    Sticker user;
    const std::string before = user.saved();
    const std::vector<glm::vec2> uvs = user.shape(user.decal).faces[0].extras->uvs;
    user.drag({64, 64, 0}, {97, 94, 0});
    CHECK(user.bounds(user.decal) == Box{{64, 80, 0}, {128, 112, 0}});
    user.drag({128, 112, 0}, {190, 120, 0});
    CHECK(user.bounds(user.decal) == Box{{64, 80, 0}, {192, 144, 0}});
    user.drag({128, 80, 0}, {131, 63, 0});
    CHECK(user.bounds(user.decal) == Box{{64, 64, 0}, {192, 144, 0}});

    Overlay handles;
    user.input.tool().draw(handles, user.view(), 1);
    user.drag(handles.lines.at(0).to, {40, 102, 0});
    CHECK(user.bounds(user.decal) == Box{{88, 40, 0}, {168, 168, 0}});
    CHECK(near(user.frame().right, Vec3(0, 1, 0)));
    CHECK(user.shape(user.decal).faces[0].extras->uvs == uvs);
    for (int step = 0; step < 4; ++step) user.run("undo");
    CHECK(user.saved() == before);
}

TEST_CASE("a decal dragged onto another wall lies on that one, and one on a door belongs to the door") {
    Sticker user;
    user.drag({64, 64, 0}, {-128, 64, 64});
    CHECK(user.bounds(user.decal) == Box{{-128, 48, 32}, {-128, 80, 96}});
    CHECK(near(user.frame().normal(), Vec3(1, 0, 0)));
    CHECK(near(user.frame().up, Vec3(0, 1, 0)));

    const NodeRef door = add(user.document, Entity{.classname = Name("func_door")});
    add_box(user.document, {{0, 0, 0}, {128, 128, 8}}, "wood", door);
    user.click({64, 64, 8}, ctrl);
    CHECK(user.document.map().parent(user.objects().at(0)) == door);
}

}  // namespace trowel::test
