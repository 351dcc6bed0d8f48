#include "editor/tools/texture_tool.h"

#include <glm/trigonometric.hpp>

#include "editor/tools/texture_transfer.h"
#include "engine/commands/aligner.h"
#include "engine/geometry/brush.h"
#include "engine/texturing/wrap.h"
#include "tests/editor/tools/user.h"

using namespace trowel;
using namespace trowel::test;

namespace {

constexpr uint32_t right = 0, top = 2, front = 4;

/// Before a wall whose front is in the plane z = 0, with tiles of 64 units.
struct Texturer : User {
    explicit Texturer(ViewKind view_kind = ViewKind::perspective) : User(view_kind) {
        MapHeader header;
        header.textures[Name("sheet")].size = Vec2(64);
        document.commit({"Size", {.header = std::make_shared<MapHeader>(header)}});
        workspace.camera = {.position = {190, 170, 260}, .yaw = 0.35, .pitch = -0.35};
        input.companion = std::make_unique<TextureTransfer>(workspace, input);
        wall = {add_box(document, {{-20, 20, -64}, {150, 110, 0}}, "sheet"), front};
    }
    void take_tool() { input.choose_tool(std::make_unique<TextureTool>(workspace), "tool.texture"); }
    void select_wall() { document.select({.faces = {wall}}); }
    TexturedFace on(FaceRef face) const { return TileSizes(document).textured(document.map(), face); }
    Vec2 texel(const Vec3& point) const { return on(wall).projection().texel(point); }

    FaceRef wall;
};

}  // namespace

TEST_CASE("a drag selects a face and slides its texture, as one step that Esc takes back") {
    Texturer user(GENERATE(ViewKind::perspective, ViewKind::front));
    user.take_tool();
    const std::string before = user.saved();
    user.press({30, 50, 0});
    user.move_to(Vec3(40.2, 53.9, 0));
    CHECK(user.saved() != before);
    user.input.back();
    user.release();
    CHECK(user.saved() == before);
    CHECK(user.faces().empty());

    user.drag({30, 50, 0}, {63.2, 55.9, 0});
    CHECK(user.faces() == std::vector{user.wall});
    CHECK(user.on(user.wall).face.uv.offset == Vec2(-33, 6));
    user.document.undo();
    CHECK(user.saved() == before);
}

TEST_CASE_METHOD(Texturer, "a slide snaps a border to a corner, unless Space is held, and takes typed texels") {
    take_tool();
    holds_space = GENERATE(false, true);
    drag({30, 50, 0}, {11.5, 50, 0});
    CHECK(near(texel({-20, 0, 0}), Vec2(holds_space ? -1.5 : 0, 0), 1e-6));
    document.undo();
    press({30, 50, 0});
    move_by({20, 0});
    for (const char key : std::string_view("3\t-5")) input.type(key);
    release();
    CHECK(on(wall).face.uv.offset == Vec2(-3, 5));
    document.undo();
    press({30, 50, 0});
    move_by({20, 0});
    input.lock_axis(1);
    input.type('8');
    release();
    CHECK(on(wall).face.uv.offset == Vec2(0, -8));
}

TEST_CASE_METHOD(Texturer, "dragging a border scales about the pivot that a typed scale uses") {
    take_tool();
    select_wall();
    const Vec3 pivot = GENERATE(Vec3(-20, 110, 0), Vec3(-20, 20, 0), Vec3(150, 20, 0));
    if (pivot.y == 20) drag({-20, 110, 0}, pivot + Vec3(1, 1, 0));
    drag({64, 40, 0}, {(64 + pivot.x) / 2, 40, 0});
    const Projection dragged = on(wall).face.uv;
    CHECK(dragged.scale == Vec2(0.5, 1));
    CHECK(dragged.texel(pivot) == Vec2(pivot.x, -pivot.y));
    document.undo();
    run("uv.set", {{"field", std::string("scale_u")}, {"value", 0.5}});
    CHECK(on(wall).face.uv == dragged);
}

TEST_CASE_METHOD(Texturer, "the border of a tile that is larger than its face can be held off the face") {
    take_tool();
    select_wall();
    drag({192, 90, 0}, {151, 90, 0});
    CHECK(near(texel({150, 110, 0}), Vec2(192, -110)));
    CHECK(near(texel({-20, 110, 0}), Vec2(-20, -110)));
}

TEST_CASE_METHOD(Texturer, "Ctrl+drag turns about the point pressed, and a typed angle then does too") {
    take_tool();
    const Vec3 center(30, 45, 0);
    press(center, ctrl);
    move_to(center + Vec3(40, 0, 0));
    move_to(center + rotation_about({0, 0, 1}, 30.2) * Vec3(40, 0, 0));
    release();
    CHECK(on(wall).face.uv.rotation == 30);
    CHECK(near(on(wall).face.uv.u_axis, rotation_about({0, 0, 1}, 30) * Vec3(1, 0, 0)));
    CHECK(near(texel(center), Vec2(30, -45), 1e-6));
    run("uv.set", {{"field", std::string("rotation")}, {"value", 75.0}});
    CHECK(near(texel(center), Vec2(30, -45), 1e-6));
}

TEST_CASE_METHOD(Texturer, "Alt+drag on a border shears, although Alt also copies") {
    take_tool();
    select_wall();
    drag({64, 40, 0}, {64, 82, 0}, alt);
    CHECK(document.undo_label() == "Shear Texture");
    CHECK(near(texel({64, 82, 0}), Vec2(64, -40), 1e-6));
    CHECK(near(texel({-20, 40, 0}), Vec2(-20, -40), 1e-6));
}

TEST_CASE_METHOD(Texturer, "a texture follows the pointer on a displacement and on a mesh's own UVs") {
    Polygons shape = box_brush({{0, 120, -128}, {128, 128, 0}}, Name("sheet"));
    FaceExtras extras;
    const bool displaced = GENERATE(true, false);
    if (displaced) extras.displacement = Displacement{1, std::vector<float>(9, 20)};
    if (!displaced)
        for (const Vec3& corner : shape.corners(shape.faces[top]))
            extras.uvs.emplace_back(corner.x / 64, corner.z / 64);
    shape.faces[top].extras = std::make_shared<FaceExtras>(extras);
    const FaceRef face{displaced ? add(document, Brush{shape}) : add(document, Mesh{shape}), top};
    workspace.camera.position.y = 330;
    workspace.camera.pitch = -0.6;
    take_tool();
    const double height = displaced ? 148 : 128;
    const Vec2 before = on(face).texel(0);
    drag({30, height, -40}, {50, height, -15});
    CHECK(near(on(face).texel(0) - before, Vec2(-20, -25), 1e-3));
    CHECK(on(face).has_own_uvs() != displaced);

    Overlay overlay;
    input.tool().draw(overlay, view(), 1);
    int borders = 0;
    for (const Overlay::Line& line : overlay.lines) {
        if (line.ink != Ink::ghost) continue;
        const Vec2 tiles = on(face).projection().texel((line.from + line.to) / 2.0) / 64.0;
        CHECK(glm::any(glm::lessThan(glm::abs(tiles - glm::round(tiles)), Vec2(1e-4))));
        CHECK(std::abs(line.from.y - height) < 1e-6);
        ++borders;
    }
    CHECK(borders >= 4);
}

TEST_CASE_METHOD(Texturer, "the texture tool selects faces, and neither draws nor moves") {
    take_tool();
    const std::string before = saved();
    drag({300, 0, 0}, {340, 0, 40});
    click({30, 50, 0});
    click({60, 110, -30}, ctrl);
    CHECK(faces().size() == 2);
    double_click({30, 50, 0});
    CHECK(faces().size() == 6);
    click({300, 0, 0});
    CHECK(faces().empty());
    CHECK(saved() == before);

    document.options.material = Name("proto/grey");
    workspace.habits = GENERATE(Habits::trenchbroom, Habits::hammer);
    press({30, 50, 0}, {}, Button::right);
    CHECK(release(Button::right) == (workspace.habits != Habits::hammer));
    CHECK(on(wall).face.material.str() == (workspace.habits == Habits::hammer ? "proto/grey" : "sheet"));
}

TEST_CASE_METHOD(Texturer, "Alt+click copies, wraps or gives the material alone, each as one step, in any tool") {
    if (GENERATE(false, true)) take_tool();
    const FaceRef other{add_box(document, {{150, 20, -64}, {180, 100, 0}}), front}, side{other.node, right};
    select_wall();
    run("uv.turn", {{"degrees", 20.0}});
    const std::string before = saved();
    const Projection own = on(other).face.uv, source = on(wall).face.uv;
    const auto undone = [&] { return document.undo(), saved() == before && faces() == std::vector{wall}; };

    click({170, 40, 0}, alt);
    CHECK(on(other).face.uv == source);
    CHECK(on(other).face.material.str() == "sheet");
    CHECK(undone());
    click({170, 40, 0}, ctrl | alt);
    CHECK(on(other).face.uv == own);
    CHECK(on(other).face.material.str() == "sheet");
    CHECK(undone());

    // A plain copy would streak there, so it wraps too.
    workspace.camera.position.x = 330;
    for (const auto& [held, button] :
         {std::pair(shift | alt, Button::left), {alt, Button::left}, {alt, Button::right}}) {
        press({180, 40, -30}, held, button);
        CHECK_FALSE(release(button));
        CHECK(near(on(side).face.uv.texel({180, 40, -30}), source.texel({210, 40, 0})));
        CHECK(undone());
    }

    double_click({170, 40, 0}, shift | alt);
    for (uint32_t k = 0; k < 6; ++k) CHECK(on({other.node, k}).face.material.str() == "sheet");
    CHECK(seamless(on(wall), on(other)));
    CHECK(seamless(on(other), on(side)));
    CHECK(undone());
    double_click({30, 50, 0}, shift | alt);
    CHECK(faces() == std::vector{wall, other});
}

TEST_CASE("one stroke wraps a texture round a curve of brushes, without seams or mirroring") {
    Texturer user;
    user.workspace.camera = {.position = {0, 1032, 600}, .yaw = 0, .pitch = 0};
    std::vector<FaceRef> curve;
    for (int k = 0; k < 9; ++k) {
        const double half = 200 * std::tan(glm::radians(7.5));
        Polygons shape = box_brush({{-half, 1000, 150}, {half, 1064, 200}}, Name(k == 0 ? "sheet" : "proto/grey"));
        transform_polygons(shape, {rotation_about({0, 1, 0}, 15 * (k - 4))}, Alignment::world);
        curve.push_back({add(user.document, Brush{shape}), front});
    }
    const auto middle = [&](FaceRef face) { return user.on(face).shape.center(user.on(face).face); };
    user.click(middle(curve[0]), shift);
    const std::string before = user.saved();
    user.press(middle(curve[0]), shift | alt);
    // In one jump, and then part of the way back.
    user.move_to(middle(curve[8]));
    user.move_to(middle(curve[3]));
    user.release();
    for (size_t k = 1; k < curve.size(); ++k) {
        CHECK(seamless(user.on(curve[k - 1]), user.on(curve[k])));
        CHECK_FALSE(looks_mirrored(user.on(curve[k])));
        CHECK(user.on(curve[k]).face.material.str() == "sheet");
    }
    user.document.undo();
    CHECK(user.saved() == before);
}
