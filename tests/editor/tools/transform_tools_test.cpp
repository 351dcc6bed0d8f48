#include "editor/tools/transform_tools.h"

#include <algorithm>

#include "editor/tools/corner_tool.h"
#include "editor/tools/snapping.h"
#include "editor/tools/transform_drags.h"
#include "engine/geometry/brush.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

/// Map units for this many pixels at the middle of `cube`.
double pixels(const User& user, double count) {
    return count * user.view().units_per_pixel(cube.center());
}

void type(User& user, std::string_view text) {
    for (const char character : text) user.input.type(character);
}

void change_option(User& user, std::string_view label, double value) {
    for (const Option& option : user.input.tool().options()) {
        if (option.label != label) continue;
        if (const auto* number = std::get_if<Option::Number>(&option.control)) *number->value = value;
        if (const auto* choice = std::get_if<Option::Choice>(&option.control))
            *choice->chosen = static_cast<int>(value);
        return user.input.tool().option_changed();
    }
    FAIL("There is no option " << label);
}

Box moved_side(Box box, const Vec3& side, double by) {
    (glm::dot(side, Vec3(1)) > 0 ? box.max : box.min) += side * by;
    return box;
}

}  // namespace

TEST_CASE("a move arrow keeps to its axis, and with Ctrl moves a copy") {
    User user(each_view());
    const NodeRef brush = user.add_selected(cube);
    user.input.choose_tool(make_move_tool(user.workspace));
    const Vec3 axis = glm::abs(user.across()), arrow = cube.center() + axis * pixels(user, 70);
    user.drag(arrow, arrow + axis * 50.0 + (user.view().is_3d() ? Vec3(0) : user.along() * 40.0), ctrl);
    CHECK(user.bounds(brush) == cube);
    CHECK(user.bounds(user.objects().at(0)) == cube.moved(axis * 48.0));
    user.run("repeat");
    CHECK(user.bounds(user.objects().at(0)) == cube.moved(axis * 96.0));
}

TEST_CASE("local axes follow a turned brush") {
    User user(ViewKind::top);
    const NodeRef brush = user.add_selected({{-64, 0, -16}, {64, 8, 16}});
    user.run("rotate", {{"degrees", 30.0}});
    user.input.choose_tool(make_scale_tool(user.workspace));
    change_option(user, "Axes", 1);
    const Vec3 along(std::sqrt(0.75), 0, -0.5);
    user.drag(along * 64.0, along * 96.0);
    CHECK(std::abs(volume(user.shape(brush)) - 160 * 8 * 32) < 1e-3);
    CHECK(near(user.bounds(brush).center(), along * 16.0 + Vec3(0, 4, 0), 1e-6));
}

TEST_CASE("a ring turns the selection in steps, about a pivot that stays where it is put") {
    User user(each_view());
    const Box slab{cube.min, cube.max - glm::abs(user.across()) * 32.0};
    const NodeRef brush = user.add_selected(slab);
    user.input.choose_tool(make_rotate_tool(user.workspace));
    const Vec3 pivot = slab.center() + user.across() * 32.0;
    user.drag(slab.center(), pivot);
    const double radius = 88 * user.view().units_per_pixel(pivot);
    const auto on_ring = [&](double degrees) {
        return pivot + rotation_about(user.third(), degrees) * user.across() * radius;
    };
    const std::string before = user.saved();
    user.press(on_ring(-45));
    for (const double degrees : {-20, 10, 41}) user.move_to(on_ring(degrees));
    CHECK(user.feedback().labels.at(0).text == "90°");
    user.release();
    CHECK(user.bounds(brush).center() == pivot - user.along() * 32.0);

    user.press(on_ring(-45));
    user.move_to(on_ring(-20));
    type(user, "-90");
    user.input.finish_drag();
    CHECK(user.bounds(brush) == slab);
    user.release();
    user.run("undo");
    user.run("undo");
    CHECK(user.saved() == before);
}

TEST_CASE("scaling by a side, uniformly, from the centre, and never to nothing") {
    User user(each_view());
    const NodeRef brush = user.add_selected(cube);
    user.input.choose_tool(make_scale_tool(user.workspace));
    const Vec3 side = user.across(), handle = cube.center() + side * 32.0;
    const auto scaled = [&](double by, Modifiers held) {
        user.drag(handle, handle + side * by, held);
        const Box box = user.bounds(brush);
        user.run("undo");
        return box;
    };
    CHECK(scaled(35, {}) == moved_side(cube, side, 32));
    CHECK(scaled(35, alt) == moved_side(moved_side(cube, side, 32), -side, 32));
    CHECK(scaled(64, shift).size() == Vec3(128));
    CHECK(scaled(-200, {}) == moved_side(cube, side, -48));
}

TEST_CASE("shearing slides one side and keeps the volume") {
    User user(each_view());
    const NodeRef brush = user.add_selected(cube);
    user.input.choose_tool(make_shear_tool(user.workspace));
    const Vec3 handle = cube.center() + (user.view().is_3d() ? user.third() : user.along()) * 32.0;
    user.drag(handle, handle + user.across() * 30.0);
    CHECK(user.bounds(brush) == moved_side(cube, user.across(), 32));
    CHECK(volume(user.shape(brush)) == 64 * 64 * 64);
    CHECK(user.document.undo_label() == "Shear");
}

TEST_CASE("the transform tools act on selected corners, which Esc lets go before the tool") {
    User user(ViewKind::front);
    const NodeRef brush = user.add_selected(cube);
    user.run("corners.select", {{"min", Vec3(0, 64, 0)}, {"max", Vec3(64)}});
    user.input.choose_tool(make_move_tool(user.workspace), "move");
    user.drag({32, 130, 32}, {32, 162, 32});
    CHECK(user.bounds(brush) == Box{Vec3(0), {64, 96, 64}});
    user.input.back();
    CHECK(user.document.selection().corners.empty());
    CHECK(user.input.tool_id() == "move");
    user.input.back();
    CHECK(user.input.tool_id().empty());
    CHECK(user.objects() == Refs{brush});
}

TEST_CASE("numbers typed in a drag overrule the mouse") {
    User user;
    const NodeRef brush = user.add_selected(cube);
    const auto typed = [&](std::string_view text, Modifiers held = {}) {
        user.press(user.top_of(cube), held);
        user.move_to(user.top_of(cube) + Vec3(0, 0, -30));
        type(user, text);
        user.release();
        const Box box = user.bounds(brush);
        user.run("undo");
        return box;
    };
    CHECK(typed("5.5") == cube.moved({0, 0, -5.5}));
    CHECK(typed("1\t2m\t-39\b") == cube.moved({1, 64, -3}));
    CHECK(typed("21/3", shift) == Box{Vec3(0), {64, 71, 64}});

    user.select({});
    user.press({128, 0, 0});
    user.move_to(Vec3(160, 0, 40));
    type(user, "100\t7\t50");
    user.release();
    CHECK(user.bounds(user.objects().at(0)) == Box{{128, 0, 0}, {228, 7, 50}});
}

TEST_CASE("a typed number that is refused changes nothing, though its first digits worked") {
    User user;
    const bool draws = GENERATE(false, true);
    if (!draws) user.add_selected(cube);
    const std::string before = user.saved();
    user.press(user.top_of(cube));
    user.move_by({40, 0});
    type(user, "9999999");
    SECTION("until it is corrected") {
        type(user, "\b\b\b\b\b\b\b");
        CHECK(user.input.drag()->refusal().empty());
        user.release();
        CHECK(user.saved() != before);
    }
    SECTION("and says why") {
        user.release();
        CHECK(user.saved() == before);
        CHECK(contains(user.workspace.message.text, "from the origin"));
    }
}

TEST_CASE("scaling with the snap key reaches a corner that is off every grid") {
    User user(ViewKind::top);
    const Vec3 target(150.3, 64, 100);
    add_box(user.document, {target - Vec3(0, 64, 0), target + Vec3(64, 0, 64)});
    const NodeRef brush = user.add_selected(cube);
    user.input.choose_tool(make_scale_tool(user.workspace));
    user.press({64, 0, 32});
    user.input.point({.view = user.view(), .at = user.pixel_of({99, 0, 32}), .to_geometry = true});
    CHECK(user.bounds(brush).max.x == 96);
    user.input.point({.view = user.view(), .at = user.pixel_of(target) + 3.0, .to_geometry = true});
    CHECK(near(user.bounds(brush).max, {target.x, 64, 64}, 1e-6));
}

TEST_CASE("snapping looks no further than the wall that fills the pointer's reach") {
    User user;
    const Vec3 ahead = user.view().forward(), on_wall = user.view().eye() + ahead * 300.0;
    add_box(user.document, Box{on_wall, on_wall}.grown(100));
    const Vec3 behind = on_wall + ahead * 2000.0;
    const NodeRef hidden = add_box(user.document, {behind, behind + 64.0});
    user.move_to(behind);
    bool asked = false;
    CHECK_FALSE(geometry_point_near(user.workspace, user.input.pointer(),
                                    [&](NodeRef ref) { return asked |= ref == hidden, true; }));
    CHECK_FALSE(asked);
}

TEST_CASE("holding the snap key lands the grabbed corner on another object's corner") {
    User user;
    const Vec3 target(163, 21, 5);
    add_box(user.document, {target - Vec3(60, 21, 90), target});
    const NodeRef brush = user.add_selected(cube);
    user.press({58, 64, 58});
    user.input.point({.view = user.view(), .at = user.pixel_of(target) + 4.0, .to_geometry = true});
    user.input.release(Button::left);
    CHECK(user.bounds(brush).max == target);
}

TEST_CASE("a modal transform ends with a click, and a right click takes it back") {
    User user(ViewKind::top);
    const NodeRef brush = user.add_selected(cube);
    for (const Button button : {Button::right, Button::left}) {
        user.move_to(Vec3(132, 0, 32));
        user.input.begin_modal(start_scaling_freely(user.workspace, user.input.pointer()));
        user.move_to(Vec3(232, 0, 32));
        user.input.lock_axis(2);
        user.input.press(button);
        CHECK_FALSE(user.release(button));
        CHECK(user.bounds(brush).size() == Vec3(64, 64, button == Button::left ? 128 : 64));
        CHECK(user.objects() == Refs{brush});
    }
}

TEST_CASE("a shape's settings stay editable until something else is done") {
    User user(ViewKind::front);
    const std::string empty = user.saved();
    change_option(user, "Shape", 6);
    user.drag(Vec3(0), {128, 96, 0});
    const auto brushes = [&] { return user.document.map().node_count() - 2; };
    CHECK(brushes() == 12);
    change_option(user, "Sides", 5);
    change_option(user, "Height", 128);
    CHECK(brushes() == 5);
    CHECK(user.document.selection_bounds() == Box{Vec3(0), {128, 128, 64}});
    CHECK(user.document.undo_label() == "Draw Arch");
    user.run("move", {{"by", Vec3(16)}});
    change_option(user, "Sides", 7);
    CHECK(brushes() == 5);
    user.run("undo");
    user.run("undo");
    CHECK(user.saved() == empty);
}

TEST_CASE("an arch keeps walls that fit, and what hangs from a ceiling grows downward") {
    User user(ViewKind::front);
    change_option(user, "Shape", 6);
    user.drag(Vec3(0), {64, 32, 0});
    const Map& map = user.document.map();
    CHECK(std::ranges::count(user.shape(map.first_child(user.objects().at(0))).vertices, Vec3(48, 0, 0)) == 1);

    change_option(user, "Shape", 0);
    user.select({});
    user.kind = ViewKind::perspective;
    user.workspace.camera = {.position = {0, 100, 300}, .yaw = 0, .pitch = 0.4};
    add_box(user.document, {{-256, 256, -256}, {256, 272, 256}});
    user.drag({0, 256, 0}, {64, 256, 64});
    change_option(user, "Height", 48);
    CHECK(user.document.selection_bounds() == Box{{0, 208, 0}, {64, 256, 64}});
}

TEST_CASE("resizing, snap points, handles and sizes keep to the workplane's grid") {
    User user(ViewKind::top);
    const NodeRef brush = user.add_selected(cube);
    user.run("rotate", {{"degrees", 30.0}, {"pivot", Vec3(0)}});
    user.input.choose_tool(make_scale_tool(user.workspace));
    const Mat3 axes = user.workspace.camera.workplane.axes = rotation_about(unit_axis(up_axis), 30);
    user.drag(axes * Vec3(64, 0, 32), axes * Vec3(96, 0, 32));
    CHECK(std::abs(volume(user.shape(brush)) - 96 * 64 * 64) < 1e-2);

    Overlay sizes;
    add_dimensions(sizes, user.workspace, user.view());
    REQUIRE(sizes.labels.size() == 2);
    CHECK(sizes.labels[0].text == "96");
    CHECK(sizes.labels[1].text == "64");
    CHECK(glm::distance(user.pixel_of(sizes.labels[1].at), user.pixel_of(axes * Vec3(96, 0, 32))) > 20);

    user.input.choose_tool(nullptr);
    user.press(axes * Vec3(100, 0, 32), shift);
    for (double x = 108; x < 170; x += 3) {
        user.move_to(axes * Vec3(x + 0.5, 0, 32));
        CHECK(std::abs(volume(user.shape(brush)) / 64 / 64 - snapped(x - 3.5, 16)) < 1e-3);
    }
    user.input.back();
    user.move_to(axes * Vec3(21, 0, 0));
    CHECK(near(grid_crossing(user.input.pointer(), Vec3(0), axes[0] * 96.0, 16).value(), axes[0] * 16.0, 1e-6));
}

TEST_CASE("drawing, moving and nudging follow the workplane") {
    User user(GENERATE(ViewKind::perspective, ViewKind::top));
    user.run("brush.wedge", {{"min", Vec3(-160, -120, -160)}, {"max", Vec3(160, 120, 160)}, {"rise", "-z"}});
    const Polygons ramp = user.shape(user.objects().at(0));
    const Face& slope =
        *std::ranges::find_if(ramp.faces, [&](const Face& face) { return ramp.area_normal(face).y > 0; });
    const Workplane plane = user.workspace.camera.workplane = workplane_on(ramp, slope, {0, -110, 150}).value();
    CHECK(near(plane.axes[1], {0, 0.8, 0.6}));
    const Vec3 middle = snapped(plane.local(Vec3(0)), 16);
    const auto at = [&](double x, double z) { return plane.to_world()(middle + Vec3(x, 0, z)); };
    const auto local_bounds = [&] {
        Box box;
        for (const Vec3& vertex : user.shape(user.objects().at(0)).vertices)
            box.add(tidy(plane.local(vertex) - middle));
        return box;
    };
    const double height = user.view().is_3d() ? 16 : 64;
    user.select({});
    user.drag(at(1, 2), at(66, 30));
    CHECK(local_bounds() == Box{Vec3(0), {64, height, 32}});
    const Vec3 lift = plane.axes[1] * height;
    user.drag(at(32, 16) + lift, at(30, -18) + lift);
    CHECK(local_bounds() == Box{{0, 0, -32}, {64, height, 0}});
    CHECK(near(nudge_direction(user.view(), {0, 0, 1}), plane.axes[1]));
}

TEST_CASE("the measure tool snaps to corners and changes nothing") {
    User user;
    add_box(user.document, {Vec3(0), {48, 10, 36}});
    const std::string before = user.saved();
    user.input.choose_tool(make_measure_tool(user.workspace));
    user.drag({1, 10, 1}, {47, 10, 35});
    Overlay overlay;
    user.input.tool().draw(overlay, user.view(), 1);
    CHECK(overlay.labels.at(0).text == "60  (1.88 m)");
    CHECK(user.saved() == before);
}

TEST_CASE("Hammer's and Blender's habits change the gestures that those editors have differently") {
    User user(ViewKind::top);
    const NodeRef other = add_box(user.document, cube.moved({-128, 0, 0})), brush = user.add_selected(cube);
    user.workspace.habits = Habits::hammer;
    user.drag({64, 0, 64}, {96, 0, 128});
    CHECK(user.bounds(brush) == Box{Vec3(0), {96, 64, 128}});
    user.drag({32, 0, 32}, {160, 0, 64}, shift);
    CHECK(user.document.undo_label() == "Duplicate");
    CHECK(user.document.selection_bounds().min == Vec3(128, 0, 32));
    const Box thin{{0, 0, -64}, {128, 64, -56}};
    const NodeRef wall = user.add_selected(thin);
    user.drag(thin.center(), thin.center() - Vec3(0, 0, 32));
    CHECK(user.bounds(wall) == thin.moved({0, 0, -32}));

    user.workspace.habits = Habits::blender;
    CHECK(user.input.tool().gestures().at(1).gesture == "Ctrl+click");
    user.click({32, 0, 32});
    user.click({-96, 0, 32}, shift);
    CHECK(user.objects() == Refs{other, brush});
    user.input.choose_tool(make_corner_tool(user.workspace, Component::vertex));
    user.click(Vec3(0));
    user.click({96, 0, 0}, shift);
    CHECK(user.document.selection().corners.size() == 4);
    user.kind = ViewKind::perspective;
    const double yaw = user.workspace.camera.yaw;
    user.press(user.top_of(cube), {}, Button::middle);
    user.move_by({50, 0});
    CHECK(user.workspace.camera.yaw < yaw);
}

}  // namespace trowel::test
