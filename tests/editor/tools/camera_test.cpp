#include <glm/trigonometric.hpp>

#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

constexpr FlyKeys forward_key{1}, right_key{8};

double flown_in_a_second(User& user) {
    const Vec3 from = user.workspace.camera.position;
    user.input.navigator.advance(1);
    return std::round(glm::distance(from, user.workspace.camera.position));
}

}  // namespace

TEST_CASE("a pixel's ray projects back onto that pixel") {
    const User user(each_view());
    CHECK(near(user.pixel_of(user.view().ray({123, 456}).at(500)), {123, 456}, 1e-6));
}

TEST_CASE("panning keeps the grabbed point under the pointer, however slowly it starts") {
    User user(each_view());
    const Button button = user.view().is_3d() ? Button::middle : GENERATE(Button::middle, Button::right);
    add_box(user.document, cube);
    const Vec3 grabbed = user.top_of(cube);
    user.press(grabbed, {}, button);
    for (int k = 0; k < 10; ++k) user.move_by({1, 0});
    user.move_by({-90, 70});
    CHECK(near(user.pixel_of(grabbed), user.at, 1e-6));
    user.wheel(1);
    user.move_by({30, 5});
    CHECK(near(user.pixel_of(grabbed), user.at, 1e-6));
    CHECK_FALSE(user.release(button));
}

TEST_CASE("looking turns on the spot, holds the pointer in place and stops short of straight up and down") {
    User user;
    const Camera before = user.workspace.camera;
    const Camera& camera = user.workspace.camera;
    user.press(Vec3(0), {}, Button::right);
    user.move_by({5, 0});
    const Vec2 held_at = user.input.pointer().at;
    user.move_by({100, -5000});
    CHECK(camera.yaw < before.yaw);
    CHECK(camera.pitch == glm::radians(89.0));
    user.move_by({0, 9000});
    CHECK(camera.pitch == glm::radians(-89.0));
    CHECK(camera.position == before.position);
    CHECK(user.input.navigator.captures_pointer());
    CHECK(user.input.pointer().at == held_at);
    user.release(Button::right);
    CHECK_FALSE(user.input.navigator.captures_pointer());
}

TEST_CASE("orbiting circles the point under the pointer, or over the void the selection's centre") {
    User user;
    user.add_selected(cube);
    const bool over_void = GENERATE(false, true);
    const Vec3 pivot = over_void ? cube.center() : Vec3(10, 64, 50);
    const auto radius = [&] { return glm::distance(user.workspace.camera.position, pivot); };
    const Vec2 seen_at = user.pixel_of(pivot);
    const double first_radius = radius();
    user.press(over_void ? Vec3(-200, 0, 0) : pivot, alt, Button::right);
    user.move_by({200, 60});
    CHECK(user.workspace.camera.yaw < 0);
    CHECK(near(user.pixel_of(pivot), seen_at, 1e-6));
    CHECK(std::abs(radius() - first_radius) < 1e-6);
    user.wheel(1);
    CHECK(std::abs(radius() - 0.85 * first_radius) < 1e-6);
}

TEST_CASE("the wheel moves 15% of the way to the surface under the pointer, and at least 4 units") {
    User user;
    add_box(user.document, cube);
    Vec3& position = user.workspace.camera.position;
    const Vec3 target(10, 64, 50), from = position, toward = glm::normalize(target - from);
    user.move_to(target);
    user.wheel(1);
    CHECK(near(position, glm::mix(from, target, 0.15), 1e-6));
    user.wheel(-1);
    CHECK(near(position, from, 1e-6));
    position = target - toward * 10.0;
    user.move_to(target);
    user.wheel(1);
    CHECK(near(position, target - toward * 6.0, 1e-6));
}

TEST_CASE("Shift and the wheel zoom the lens without moving") {
    User user;
    const Vec3 from = user.workspace.camera.position;
    user.hold(shift);
    user.wheel(2);
    CHECK(user.workspace.camera.lens > 1);
    CHECK(user.workspace.camera.position == from);
}

TEST_CASE("a 2D view zooms about the pointer, also at its limit") {
    User user(each_2d_view());
    const Vec3 point(70, -40, 110);
    user.move_to(point);
    user.wheel(GENERATE(3, 1000));
    CHECK(user.workspace.camera.zoom > 1);
    CHECK(user.workspace.camera.zoom <= 256);
    CHECK(near(user.pixel_of(point), user.at, 1e-5));
}

TEST_CASE("a right click opens the context menu only if the camera stayed where it was") {
    User user(each_view());
    const Camera before = user.workspace.camera;
    user.press(Vec3(0), {}, Button::right);
    SECTION("a tremor") {
        user.move_by({2, 1});
        CHECK(user.release(Button::right));
        CHECK(user.workspace.camera == before);
    }
    SECTION("there and back") {
        user.move_by({20, 0});
        user.move_by({-20, 0});
        CHECK_FALSE(user.release(Button::right));
    }
    SECTION("flying") {
        user.input.navigator.hold(forward_key, {}, true);
        user.input.navigator.advance(0.1);
        CHECK_FALSE(user.release(Button::right));
    }
}

TEST_CASE("flying is three times as fast with Shift, a quarter with Alt while looking, and never stalls") {
    User user;
    Navigator& navigator = user.input.navigator;
    navigator.hold(forward_key | right_key, {}, true);
    CHECK(flown_in_a_second(user) == 400);
    navigator.hold(forward_key, shift, true);
    CHECK(flown_in_a_second(user) == 1200);
    user.input.press(Button::right);
    navigator.hold(forward_key, alt, true);
    CHECK(flown_in_a_second(user) == 100);
    navigator.hold(forward_key, {}, true);
    user.wheel(-100);
    CHECK(flown_in_a_second(user) == 32);
}

TEST_CASE("flying stops whichever of Shift and the key is let go first") {
    User user;
    Navigator& navigator = user.input.navigator;
    navigator.hold(forward_key, shift, true);
    if (GENERATE(false, true)) navigator.hold(forward_key, {}, true);
    navigator.hold({}, GENERATE(Modifiers(), shift), true);
    CHECK(flown_in_a_second(user) == 0);
    CHECK_FALSE(navigator.animating());
}

TEST_CASE("a key that was pressed for a shortcut does not fly when Ctrl is let go first") {
    User user;
    user.input.navigator.hold(forward_key, ctrl, true);
    user.input.navigator.hold(forward_key, {}, true);
    CHECK(flown_in_a_second(user) == 0);
}

TEST_CASE("losing focus releases every key and button") {
    User user;
    const NodeRef box = user.add_selected(cube);
    user.press(user.top_of(cube));
    user.move_by({80, 0});
    user.input.press(Button::right);
    user.input.navigator.hold(forward_key, alt, true);
    const Camera before = user.workspace.camera;
    user.input.reset();
    user.move_by({50, 50});
    user.input.navigator.advance(1);
    CHECK_FALSE(user.input.engaged());
    CHECK(user.workspace.camera == before);
    CHECK(user.bounds(box) == cube);
    user.input.navigator.hold({}, {}, true);
    user.input.navigator.hold(forward_key, {}, true);
    CHECK(flown_in_a_second(user) == 400);
}

TEST_CASE("flying combines with looking and with panning, and nothing snaps back") {
    User user;
    const Camera& camera = user.workspace.camera;
    const Button button = GENERATE(Button::right, Button::middle);
    user.press(Vec3(0), {}, button);
    user.move_by({10, 0});
    user.input.navigator.hold(right_key, {}, true);
    for (int frame = 0; frame < 5; ++frame) {
        const Camera before = camera;
        user.input.navigator.advance(0.1);
        user.move_by({1, 0});
        CHECK(near(camera.position, before.position + before.right() * 40.0, 2));
        CHECK((camera.yaw < before.yaw) == (button == Button::right));
    }
}

TEST_CASE("fly lock looks with no button held, until Esc or a click, which do nothing else") {
    User user;
    const NodeRef box = user.add_selected(cube);
    user.input.navigator.toggle_fly_lock();
    user.move_by({2, 0});
    CHECK(user.workspace.camera.yaw < 0.5);
    GENERATE(false, true) ? user.input.back() : user.click({-200, 0, 0});
    CHECK_FALSE(user.input.engaged());
    CHECK(user.objects() == Refs{box});
}

TEST_CASE("focus frames a box in every view in 0.15 s without turning") {
    User user(each_view());
    const Camera before = user.workspace.camera;
    const Box far_off{{3000, -200, 900}, {4000, 100, 1100}};
    user.input.navigator.glide_to(framing(before, far_off, user.view().size));
    user.input.navigator.advance(0.14);
    CHECK(user.input.navigator.animating());
    user.input.navigator.advance(0.011);
    CHECK_FALSE(user.input.navigator.animating());
    CHECK(user.workspace.camera.forward() == before.forward());
    CHECK(near(user.pixel_of(far_off.center()), {400, 300}, 1e-6));
    for (int corner = 0; corner < 8; ++corner) {
        const Vec2 pixel = user.pixel_of(far_off.corner(corner));
        CHECK(glm::clamp(pixel, Vec2(0), user.view().size) == pixel);
    }
}

TEST_CASE("the camera works during a move, and the object stays under the pointer") {
    User user(each_view());
    const NodeRef box = user.add_selected(cube);
    const Vec3 top = user.top_of(cube);
    user.press(top);
    user.move_to(top + user.across() * 32.0);
    user.input.press(Button::right);
    user.move_by({40, 0});
    CHECK_FALSE(user.release(Button::right));
    user.move_to(top + user.along() * 96.0);
    user.release();
    CHECK(user.bounds(box) == cube.moved(user.along() * 96.0));
}

TEST_CASE("dragging the wedge in a 2D view moves the 3D camera, and Esc puts it back") {
    User user(each_2d_view());
    const Vec3 from = user.workspace.camera.position, to = from + user.across() * 50.0;
    user.drag(from, to);
    CHECK(near(user.workspace.camera.position, to, 1e-6));
    user.press(to);
    user.move_by({30, 30});
    user.input.back();
    CHECK(near(user.workspace.camera.position, to, 1e-6));
    CHECK(user.document.undo_label().empty());
}

}  // namespace trowel::test
