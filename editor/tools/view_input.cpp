#include "editor/tools/view_input.h"

namespace trowel {
namespace {

constexpr double drag_threshold = 4;

}  // namespace

void ViewInput::point(const Pointer& pointer) {
    drop_outdated_drag();
    const Vec2 by = pointer.at - std::exchange(raw_position_, pointer.at);
    Pointer next = pointer;
    next.axis_lock = pointer_.axis_lock;
    if (navigator.captures_pointer()) next.at = pointer_.at;
    if (by != Vec2(0)) navigator.move(next, by);
    next.view.camera = workspace_.camera;
    const bool changed = std::exchange(pointer_, next) != next;

    const Document& document = *workspace_.document;
    if (!drag_ && !document.selection().objects.empty() && !document.selection_bounds().empty())
        workspace_.last_selection = document.selection_bounds();
    if (press_ && !dragged_ && glm::distance(press_->at, pointer_.at) >= drag_threshold * pointer_.pixel) {
        dragged_ = true;
        drag_ = tool.start_drag(*press_);
    }
    if (drag_ && (std::exchange(drag_grid_, document.options.grid) != document.options.grid || changed))
        drag_->update(pointer_);
}

void ViewInput::press(Button button, bool is_second_click) {
    if (navigator.fly_locked()) return navigator.toggle_fly_lock();
    if (button != Button::left) return navigator.press(button, pointer_);
    if (engaged()) return;
    press_ = pointer_;
    is_second_click_ = is_second_click;
    dragged_ = false;
}

bool ViewInput::release(Button button) {
    if (button != Button::left) return navigator.release(button) && !press_;
    drop_outdated_drag();
    if (drag_) drag_->finish();
    if (press_ && !dragged_) is_second_click_ ? tool.double_click(*press_) : tool.click(*press_);
    drop_press();
    return false;
}

void ViewInput::wheel(double steps) {
    if (!pointer_.keys.ctrl || engaged()) return navigator.wheel(pointer_, steps);
    // A touchpad sends fractions of a step.
    drill_steps_ += steps;
    const int whole = static_cast<int>(drill_steps_);
    drill_steps_ -= whole;
    if (whole != 0) tool.drill(pointer_, whole);
}

void ViewInput::lock_axis(int axis) {
    drop_outdated_drag();
    if (!drag_) return;
    pointer_.axis_lock = pointer_.axis_lock == axis ? std::nullopt : std::optional(axis);
    drag_->update(pointer_);
}

void ViewInput::back() {
    Document& document = *workspace_.document;
    const Selection& selection = document.selection();
    if (press_ || navigator.fly_locked() || tool.box_armed) return reset();
    if (!selection.empty()) return document.select(selection.none());
    if (selection.open_group == root) return;
    document.select(
        {.objects = {selection.open_group}, .open_group = group_around(document.map(), selection.open_group)});
}

void ViewInput::drop_press() {
    drag_.reset();
    press_.reset();
    pointer_.axis_lock.reset();
}

void ViewInput::drop_outdated_drag() {
    if (drag_ && drag_->outdated()) drop_press();
}

void ViewInput::reset() {
    drop_press();
    tool.box_armed = false;
    navigator.stop();
}

std::vector<Hint> ViewInput::feedback(Overlay& overlay) const {
    if (drag_) return drag_->draw(overlay), drag_->hints();
    if (!navigator.active()) return tool.hover(pointer_, overlay);
    if (!pointer_.view.is_3d()) return {};
    return {{"W A S D", "fly"}, {"Q X", "up, down"}, {"Shift", "fast"}, {"Alt", "slow"}, {"Wheel", "speed"}};
}

}  // namespace trowel
