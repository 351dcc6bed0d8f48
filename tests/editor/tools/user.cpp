#include "tests/editor/tools/user.h"

namespace trowel::test {

ViewKind each_view() {
    return GENERATE(ViewKind::perspective, ViewKind::top, ViewKind::front, ViewKind::side);
}

ViewKind each_2d_view() {
    return GENERATE(ViewKind::top, ViewKind::front, ViewKind::side);
}

User::User(ViewKind view_kind, Map map)
    : workspace{std::make_unique<Document>(std::move(map))}, document(*workspace.document), kind(view_kind) {
    workspace.camera = {.position = {300, 400, 500}, .yaw = 0.5, .pitch = -0.6};
}

void User::move_to(const Vec2& pixel) {
    at = pixel;
    input.point({.view = view(), .at = at, .keys = keys, .unsnapped = holds_space});
}

void User::hold(Modifiers held) {
    keys = held;
    move_to(at);
}

void User::press(const Vec3& point, Modifiers held, Button button) {
    keys = held;
    move_to(point);
    input.press(button);
}

bool User::release(Button button) {
    const bool opens_menu = input.release(button);
    move_to(at);
    return opens_menu;
}

void User::click(const Vec3& point, Modifiers held) {
    press(point, held);
    release();
}

void User::double_click(const Vec3& point, Modifiers held) {
    click(point, held);
    input.press(Button::left, true);
    release();
}

void User::drag(const Vec3& from, const Vec3& to, Modifiers held) {
    press(from, held);
    for (const double share : {0.3, 0.7, 1.0}) move_to(glm::mix(from, to, share));
    release();
}

void User::wheel(double steps) {
    input.wheel(steps);
    move_to(at);
}

void User::run(std::string_view id, Args args) {
    must(commands.run(id, document, std::move(args)));
}

NodeRef User::add_selected(const Box& box) {
    const NodeRef ref = add_box(document, box);
    select({ref});
    return ref;
}

Overlay User::feedback() const {
    Overlay overlay;
    input.feedback(overlay);
    return overlay;
}

}  // namespace trowel::test
