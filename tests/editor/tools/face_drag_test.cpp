#include <algorithm>

#include "engine/geometry/brush.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

/// A point from which the user can take the side of `box` that faces `across`.
Vec3 side_of(const User& user, const Box& box) {
    return box.center() + user.across() * box.size() / 2.0;
}

/// `box` with that side moved outward.
Box pulled(const User& user, Box box, double distance) {
    (user.across()[major_axis(user.across())] > 0 ? box.max : box.min) += user.across() * distance;
    return box;
}

/// Selects `cube` cut by a plane.
NodeRef add_cut_cube(User& user, const Plane& cut) {
    const Polygons whole = box_brush(cube, Name("stone"));
    std::vector<Side> sides = {{cut, whole.faces[0]}};
    for (const Face& face : whole.faces) sides.push_back({*whole.plane(face), face});
    user.select({add(user.document, Brush{must(brush_from_sides(sides, whole))})});
    return user.objects()[0];
}

/// Rises from a height of 32 at x = 0 to 64 at x = 64.
NodeRef add_ramp(User& user) {
    return add_cut_cube(user, Plane::through({0, 32, 0}, glm::normalize(Vec3(-1, 2, 0))));
}

bool on_grid(const Polygons& shape) {
    return std::ranges::all_of(shape.vertices, [](const Vec3& corner) { return snapped(corner, 16) == corner; });
}

}  // namespace

TEST_CASE("Shift+drag moves the outlined face along its normal and leaves the textures in place") {
    User user(each_view());
    const NodeRef box = user.add_selected(cube);
    const Polygons before = user.shape(box);
    const Vec3 side = side_of(user, cube);
    user.keys = shift;
    user.move_to(side);
    const Overlay hover = user.feedback();
    CHECK(hover.lines.size() == 4);
    for (const Overlay::Line& line : hover.lines) CHECK(glm::dot(line.from - side, user.across()) == 0);
    user.input.press(Button::left);
    user.move_to(side + user.across() * 37.0);
    user.hold(ctrl | alt);
    user.release();
    CHECK(user.bounds(box) == pulled(user, cube, 32));
    for (size_t k = 0; k < 6; ++k) CHECK(user.shape(box).faces[k].uv == before.faces[k].uv);
    CHECK(user.document.undo_label() == "Resize");
}

TEST_CASE("just outside the silhouette, Shift+drag takes the face behind") {
    User user;
    const NodeRef box = user.add_selected(cube);
    user.drag({-8, 64, 32}, {-40, 64, 32}, shift);
    CHECK(user.bounds(box) == Box{{-32, 0, 0}, Vec3(64)});
}

TEST_CASE("a face seen head on comes closer as the pointer goes down") {
    User user;
    user.workspace.camera = {.position = {32, 32, 564}, .yaw = 0, .pitch = 0};
    const NodeRef box = user.add_selected(cube);
    user.drag({32, 32, 64}, {32, 0, 64}, shift);
    CHECK(user.bounds(box).max.z == 96);
}

TEST_CASE("an off-grid face stops both on the grid and at multiples of it") {
    User user(each_view());
    const Box start = pulled(user, cube, 6);
    const NodeRef box = user.add_selected(start);
    user.press(side_of(user, start), shift);
    user.move_to(side_of(user, start) + user.across() * 25.0);
    CHECK(user.bounds(box) == pulled(user, cube, 32));
    user.move_to(side_of(user, start) + user.across() * 31.0);
    CHECK(user.bounds(box) == pulled(user, cube, 38));
}

TEST_CASE("dragging a slanted brush's face leaves its corners exactly on the grid") {
    User user;
    user.workspace.camera.position.x = 400;
    SECTION("the slope") {
        const NodeRef ramp = add_ramp(user);
        const Vec3 grip(32, 48, 32), normal = glm::normalize(Vec3(-1, 2, 0));
        user.drag(grip, grip + normal * (48 * normal.y), shift);
        CHECK(user.bounds(ramp).max.y == 112);
        CHECK(on_grid(user.shape(ramp)));
    }
    SECTION("the end, whose corners ride up the slope") {
        const NodeRef ramp = add_ramp(user);
        user.drag({64, 32, 32}, {160, 32, 32}, shift);
        CHECK(user.bounds(ramp).max == Vec3(160, 112, 64));
        CHECK(on_grid(user.shape(ramp)));
    }
    SECTION("the slope, carried with its outline") {
        const NodeRef ramp = add_ramp(user);
        user.document.options.grid = 1;
        const Vec3 grip(32, 48, 32), by = Vec3(-1, 2, 0) * GENERATE(7.0, 12.0, 13.0, 15.0, 19.0);
        user.drag(grip, grip + by, shift | alt);
        CHECK(std::ranges::count(user.shape(ramp).vertices, Vec3(0, 32, 0) + by) == 1);
    }
}

TEST_CASE("a drag toward zero thickness ends at the last valid grid step, whatever the frame rate") {
    User user(each_view());
    const NodeRef box = user.add_selected(cube);
    const int frames = GENERATE(1, 3, 40);
    user.press(side_of(user, cube), shift);
    for (int frame = 1; frame <= frames; ++frame)
        user.move_to(side_of(user, cube) - user.across() * (192.0 * frame / frames));
    CHECK(user.bounds(box) == pulled(user, cube, -48));
    CHECK_FALSE(user.input.drag()->refusal().empty());
    CHECK(std::ranges::count(user.feedback().lines, Ink::refused, &Overlay::Line::ink) == 5);
    user.document.options.grid = 8;
    user.hold(shift);
    user.release();
    CHECK(user.bounds(box) == pulled(user, cube, -56));
}

TEST_CASE("a shared wall slides, and holds before either brush vanishes") {
    User user(each_2d_view());
    const Box beside = cube.moved(user.across() * 64.0), in_line = cube.moved(user.along() * 128.0);
    const Refs boxes = {add_box(user.document, cube), add_box(user.document, beside), add_box(user.document, in_line)};
    const NodeRef unselected = add_box(user.document, cube.moved(user.along() * -128.0));
    user.select(boxes);
    user.drag(side_of(user, cube), side_of(user, cube) + user.across() * 150.0, shift);
    CHECK(user.bounds(boxes[0]) == pulled(user, cube, 48));
    CHECK(user.bounds(boxes[1]) == pulled(user, beside, -48).moved(user.across() * 48.0));
    CHECK(user.bounds(boxes[2]) == pulled(user, in_line, 48));
    CHECK(user.bounds(unselected).size() == Vec3(64));
}

TEST_CASE("Ctrl+Shift+drag adds a brush outward and splits inward") {
    User user(each_view());
    const NodeRef box = user.add_selected(cube);
    user.press(side_of(user, cube), ctrl | shift);
    user.move_to(side_of(user, cube) + user.across() * 32.0);
    REQUIRE(user.objects().size() == 1);
    CHECK(user.bounds(user.objects()[0]) == pulled(user, cube, -32).moved(user.across() * 64.0));
    CHECK(user.bounds(box) == cube);
    user.move_to(side_of(user, cube) - user.across() * 16.0);
    user.release();
    REQUIRE(user.objects().size() == 2);
    CHECK(user.bounds(box) == pulled(user, cube, -16));
    CHECK(user.bounds(user.objects()[1]) == pulled(user, cube, -48).moved(user.across() * 48.0));
    CHECK(user.document.map().node_count() == 3);
}

TEST_CASE("an extrusion continues the old sides and a prism is straight") {
    User user(GENERATE(ViewKind::perspective, ViewKind::front));
    add_ramp(user);
    const bool prism = GENERATE(false, true);
    user.drag({64, 32, 32}, {96, 32, 32}, ctrl | shift | Modifiers{.alt = prism});
    CHECK(user.bounds(user.objects().at(0)) == Box{{64, 0, 0}, {96, prism ? 64 : 80, 64}});
}

TEST_CASE("a brush extruded in a closed group joins it, and the group stays selected") {
    User user(each_view());
    user.add_selected(cube);
    user.run("group");
    const Refs group = user.objects();
    user.drag(side_of(user, cube), side_of(user, cube) + user.across() * 32.0, ctrl | shift);
    CHECK(user.objects() == group);
    CHECK(user.document.selection_bounds() == pulled(user, cube, 32));
}

TEST_CASE("Shift+Alt+drag keeps the face's outline, so the sides tilt") {
    User user(GENERATE(ViewKind::perspective, ViewKind::front));
    const NodeRef ramp = add_ramp(user);
    const Vec3 by(32, user.view().is_3d() ? 0 : 16, 0);
    std::vector<Vec3> expected = user.shape(ramp).vertices;
    for (Vec3& corner : expected)
        if (corner.x == 64) corner += by;
    user.drag({64, 32, 32}, Vec3(64, 32, 32) + by, shift | alt);
    CHECK(user.shape(ramp).vertices == expected);
}

TEST_CASE("a brush that is not convex cannot be resized, and the drag says why") {
    User user(ViewKind::front);
    Polygons dented = box_brush(cube, Name("stone"));
    *std::ranges::find(dented.vertices, Vec3(0)) = Vec3(20);
    user.select({add(user.document, Brush{dented})});
    user.press({64, 32, 32}, shift);
    user.move_by({32, 0});
    CHECK(contains(user.input.drag()->refusal(), "cannot be moved"));
    user.release();
    CHECK(user.document.undo_label() == "Selection");
}

TEST_CASE("every drag previews exactly its result, is one undo step, and cancelled restores everything") {
    User user(each_view());
    const Modifiers held = GENERATE(Modifiers(), ctrl, shift, ctrl | shift, shift | alt, ctrl | shift | alt);
    user.add_selected(cube);
    const std::string before = user.saved();
    const Selection selected = user.document.selection();
    const auto restored = [&] {
        return user.saved() == before && user.document.selection() == selected &&
               user.document.undo_label() == "Selection";
    };
    const auto start = [&] {
        user.press(side_of(user, cube) - user.across(), held);
        user.move_by({48, 20});
    };
    start();
    user.input.back();
    user.move_by({10, 0});
    user.release();
    CHECK(restored());
    CHECK(user.document.redo_label().empty());

    start();
    const std::string preview = user.saved();
    CHECK(preview != before);
    user.release();
    CHECK(user.saved() == preview);
    user.document.undo();
    CHECK(restored());
    user.document.redo();
    CHECK(user.saved() == preview);
}

}  // namespace trowel::test
