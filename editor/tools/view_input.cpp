#include "editor/tools/view_input.h"

#include "editor/tools/arithmetic.h"
#include "engine/core/long_work.h"

namespace trowel {
namespace {

constexpr double drag_threshold = 4;

/// Says whether there were any.
bool deselect_corners(Document& document) {
    if (document.selection().corners.empty()) return false;
    document.select(document.selection().of_objects(document.selection().objects));
    return true;
}

}  // namespace

auto ViewInput::first_answer(const auto& ask) {
    for (Tool* first : {companion.get(), chosen_.get()}) {
        if (!first || default_tool.box_armed) continue;
        if (auto answer = ask(*first)) return answer;
    }
    return ask(default_tool);
}

void ViewInput::point(const Pointer& pointer) {
    drop_outdated_drag();
    const Vec2 by = pointer.at - std::exchange(raw_position_, pointer.at);
    Pointer next = pointer;
    next.axis_lock = pointer_.axis_lock;
    next.typed = pointer_.typed;
    if (navigator.captures_pointer()) next.at = pointer_.at;
    if (by != Vec2(0)) navigator.move(next, by);
    next.view.camera = workspace_.camera;
    const bool changed = std::exchange(pointer_, next) != next;

    const Document& document = *workspace_.document;
    if (!drag_) {
        tool().refresh();
        if (!document.selection().objects.empty() && !document.selection_bounds().empty())
            workspace_.last_selection = document.selection_bounds();
    }
    if (press_ && !dragged_ && glm::distance(press_->at, pointer_.at) >= drag_threshold * pointer_.pixel) start_drag();
    const bool new_grid = std::exchange(drag_grid_, document.options.grid) != document.options.grid;
    if (drag_ && (new_grid || changed || drag_->continuous())) update_drag();
}

void ViewInput::attend_to(const std::function<void()>& work) {
    if (try_long_work({}, work)) return;
    drop_press();
    workspace_.report(cancelled_error);
}

void ViewInput::update_drag() {
    attend_to([&] { drag_->update(pointer_); });
}

void ViewInput::start_drag() {
    dragged_ = true;
    workspace_.document->cancel_preview();
    attend_to([&] { drag_ = first_answer([&](Tool& asked) { return asked.start_drag(*press_); }); });
}

void ViewInput::press(Button button, bool is_second_click) {
    if (navigator.fly_locked()) return navigator.toggle_fly_lock();
    if (drag_ && !press_ && button != Button::middle) return button == Button::left ? finish_drag() : drop_press();
    if (button != Button::left) return navigator.press(button, pointer_);
    if (engaged()) return;
    press_ = pointer_;
    is_second_click_ = is_second_click;
    dragged_ = false;
    if (!tool().drags_on_press(pointer_)) return;
    start_drag();
    if (drag_) update_drag();
}

bool ViewInput::release(Button button) {
    if (button != Button::left)
        return navigator.release(button) && !engaged() &&
               !first_answer([&](Tool& asked) { return asked.right_click(pointer_); });
    if (!press_) return false;
    if (!dragged_) {
        const Pointer at = *std::exchange(press_, {});
        // A tool with no use for a double click takes it as a second click.
        const auto click = [&](Tool& asked) { return (is_second_click_ && asked.double_click(at)) || asked.click(at); };
        attend_to([&] { first_answer(click); });
        return false;
    }
    finish_drag();
    return false;
}

void ViewInput::wheel(double steps) {
    // A touchpad sends fractions of a step.
    const int whole = static_cast<int>(wheel_steps_ += steps);
    wheel_steps_ -= whole;
    drop_outdated_drag();
    if (drag_ && !navigator.active() && drag_->wheel(whole)) return update_drag();
    if (!pointer_.keys.ctrl || engaged()) return navigator.wheel(pointer_, steps);
    if (whole != 0) attend_to([&] { first_answer([&](Tool& asked) { return asked.wheel(pointer_, whole); }); });
}

void ViewInput::choose_tool(std::unique_ptr<Tool> next, std::string id) {
    drop_press();
    workspace_.document->cancel_preview();
    if (chosen_) chosen_->leave();
    default_tool.leave();  // It may have drawn something while standing in.
    if (!next) deselect_corners(*workspace_.document);
    chosen_ = std::move(next);
    tool_id_ = std::move(id);
    tool().refresh();
}

void ViewInput::begin_modal(std::unique_ptr<Drag> drag) {
    drop_press();
    drag_ = std::move(drag);
    if (drag_) update_drag();
}

void ViewInput::lock_axis(int axis) {
    drop_outdated_drag();
    if (!drag_) return;
    pointer_.axis_lock = pointer_.axis_lock == axis ? std::nullopt : std::optional(axis);
    update_drag();
}

void ViewInput::type(char character) {
    drop_outdated_drag();
    if (!drag_) return;
    type_into(typed_, character);
    pointer_.typed = numbers_in(typed_, workspace_.document->project().settings.units_per_meter);
    update_drag();
}

void ViewInput::finish_drag() {
    drop_outdated_drag();
    if (drag_) attend_to([&] { drag_->finish(); });
    drop_press();
}

void ViewInput::back() {
    Document& document = *workspace_.document;
    if (press_ || drag_ || navigator.fly_locked() || default_tool.box_armed) return reset();
    if (tool().back() || deselect_corners(document)) return;
    if (chosen_) return choose_tool(nullptr);
    const Selection& selection = document.selection();
    if (!selection.empty()) return document.select(selection.none());
    if (selection.open_group != root) document.select(after_closing(document.map(), selection.open_group));
}

void ViewInput::drop_press() {
    drag_.reset();
    press_.reset();
    pointer_.axis_lock.reset();
    pointer_.typed.clear();
    typed_.clear();
}

void ViewInput::drop_outdated_drag() {
    if (drag_ && drag_->outdated()) drop_press();
}

void ViewInput::reset() {
    drop_press();
    default_tool.box_armed = false;
    navigator.stop();
}

std::vector<Hint> ViewInput::feedback(Overlay& overlay) const {
    if (drag_) return drag_->draw(overlay), drag_->hints();
    if (navigator.active()) {
        if (!pointer_.view.is_3d()) return {};
        return {{"W A S D", "fly"}, {"Q X", "up, down"}, {"Shift", "fast"}, {"Alt", "slow"}, {"Wheel", "speed"}};
    }
    for (const Tool* first : {companion.get(), chosen_.get()}) {
        if (!first || default_tool.box_armed) continue;
        if (std::vector<Hint> hints = first->hover(pointer_, overlay); !hints.empty()) return hints;
    }
    return default_tool.hover(pointer_, overlay);
}

}  // namespace trowel
