#include "editor/tools/uv/canvas.h"

#include <algorithm>

#include "editor/tools/arithmetic.h"

namespace trowel {
namespace {

constexpr double drag_threshold = 4, handle_pixels = 7;
constexpr double least_zoom = 1e-3, most_zoom = 256, zoom_a_step = 1.25;

}  // namespace

Vec2 canvas_point(const View& view, const Vec2& pixel) {
    return Vec2(view.camera.center.x, view.camera.center.z) + (pixel - view.size / 2.0) / view.camera.zoom;
}

double canvas_reach(const Pointer& pointer) {
    return handle_pixels * pointer.pixel / pointer.view.camera.zoom;
}

void add_outline(Overlay& overlay, std::span<const Vec2> corners, Ink ink) {
    for (size_t k = 0; k < corners.size(); ++k)
        overlay.lines.push_back({in_view(corners[k]), in_view(corners[(k + 1) % corners.size()]), ink});
}

std::array<Vec2, 4> corners_of(const TexelBox& box) {
    return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
}

void CanvasInput::resize(const Vec2& size) {
    if (std::exchange(pointer_.view.size, size) != size && framed_) frame(*framed_);
}

void CanvasInput::frame(const TexelBox& box) {
    if (box.min.x > box.max.x) return;
    framed_ = box;
    const Vec2 room = view().size / glm::max(box.size(), 1e-3);
    pointer_.view.camera.center = in_view(box.center());
    pointer_.view.camera.zoom = std::clamp(0.84 * std::min(room.x, room.y), least_zoom, most_zoom);
}

void CanvasInput::point(Tool& tool, const Pointer& pointer) {
    Pointer next = pointer;
    next.view = view();
    next.axis_lock = pointer_.axis_lock;
    next.typed = pointer_.typed;
    if (panning_ && pointer.at != pointer_.at) {
        next.view.camera.center -= in_view(pointer.at - pointer_.at) / view().camera.zoom;
        framed_.reset();
    }
    const bool changed = std::exchange(pointer_, next) != next;
    if (drag_ && drag_->outdated()) cancel();
    if (press_ && !dragged_ && glm::distance(press_->at, pointer_.at) >= drag_threshold * pointer_.pixel) {
        dragged_ = true;
        drag_ = tool.start_drag(*press_);
    }
    if (drag_ && changed) drag_->update(pointer_);
}

void CanvasInput::press(Button button, bool is_second_click) {
    if (button != Button::left) return void(panning_ = true);
    press_ = pointer_;
    is_second_click_ = is_second_click;
    dragged_ = false;
}

void CanvasInput::release(Tool& tool, Button button) {
    if (button != Button::left) return void(panning_ = false);
    const std::optional<Pointer> at = press_;
    finish_drag();
    if (at && !dragged_ && !(is_second_click_ && tool.double_click(*at))) tool.click(*at);
}

void CanvasInput::wheel(double steps) {
    const Vec2 held = canvas_point(pointer_);
    Camera& camera = pointer_.view.camera;
    camera.zoom = std::clamp(camera.zoom * std::pow(zoom_a_step, steps), least_zoom, most_zoom);
    camera.center += in_view(held - canvas_point(pointer_));
    framed_.reset();
}

void CanvasInput::lock_axis(int axis) {
    if (!drag_ || drag_->outdated() || axis > 1) return;
    pointer_.axis_lock = pointer_.axis_lock == axis ? std::nullopt : std::optional(axis);
    drag_->update(pointer_);
}

void CanvasInput::type(char character) {
    if (!drag_ || drag_->outdated()) return;
    type_into(typed_, character);
    pointer_.typed = numbers_in(typed_, 1);  // Nothing here is a length.
    drag_->update(pointer_);
}

void CanvasInput::finish_drag() {
    if (drag_ && !drag_->outdated()) drag_->finish();
    drop_press();
}

void CanvasInput::cancel() {
    drop_press();
    panning_ = false;
}

void CanvasInput::drop_press() {
    drag_.reset();
    press_.reset();
    pointer_.axis_lock.reset();
    pointer_.typed.clear();
    typed_.clear();
}

}  // namespace trowel
