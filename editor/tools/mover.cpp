#include "editor/tools/mover.h"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "editor/tools/snapping.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

constexpr double farthest_drag = 65536;

Vec3 kept_to(const Rail& rail, const Vec3& by) {
    const Vec3 along = rail.direction * glm::dot(by, rail.direction);
    return rail.is_plane ? by - along : along;
}

/// One number is a distance the way that the mouse has gone; more go along X, Y and Z.
Vec3 typed_offset(std::span<const double> typed, const Rail& rail, const Vec3& dragged, const Mat3& axes) {
    if (typed.size() > 1) return axes * Vec3(typed[0], typed[1], typed.size() > 2 ? typed[2] : 0);
    if (!rail.is_plane) return rail.direction * typed[0];
    const Vec3 local = dragged * axes;
    const int axis = major_axis(local);
    return axes[axis] * (local[axis] < 0 ? -typed[0] : typed[0]);
}

}  // namespace

std::optional<Vec3> Slider::point_under(const Pointer& pointer) const {
    const Vec3 through = grabbed_ + base_;
    std::optional<Vec3> point;
    if (rail_.is_plane) {
        point = pointer.ray().hit(Plane::through(through, rail_.direction));
    } else {
        const Ray line{through, rail_.direction};
        if (const std::optional<double> along = line.closest_to(pointer.ray())) point = line.at(*along);
        if (point && !pointer.view.project(*point)) point.reset();
    }
    return point && (!pointer.view.is_3d() || glm::distance(*point, through) < farthest_drag) ? point : std::nullopt;
}

Vec3 Slider::follow(const Pointer& pointer, bool vertical) {
    const Mat3& axes = pointer.view.camera.workplane.axes;
    Rail rail = pointer.view.is_3d() ? Rail{axes[up_axis], !vertical} : Rail{pointer.view.forward(), true};
    rail = pointer.axis_lock ? Rail{axes[*pointer.axis_lock]} : fixed_rail_.value_or(rail);
    if (std::exchange(rail_, rail) != rail || !anchor_) {
        base_ = offset_;
        anchor_ = point_under(last_);
    }
    last_ = pointer;
    if (const std::optional<Vec3> point = point_under(pointer); point && anchor_) offset_ = base_ + (*point - *anchor_);
    return pointer.axis_lock ? kept_to(rail_, offset_) : offset_;
}

Mover::Mover(const Workspace& workspace, const Pointer& press, const Vec3& grabbed, const std::optional<Rail>& rail,
             const std::optional<Vec3>& corner)
    : workspace_(workspace),
      grabbed_(grabbed),
      corner_(corner.value_or(grabbed)),
      free_(!rail),
      slider_(press, grabbed, rail),
      axes_(press.view.camera.workplane.axes) {}

Vec3 Mover::follow(const Pointer& pointer, bool snaps_position) {
    const Vec3 dragged = slider_.follow(pointer, pointer.keys.alt);
    const Rail& rail = slider_.rail();
    snapped_to_.reset();
    if (!pointer.typed.empty()) return tidy(typed_offset(pointer.typed, rail, dragged, axes_));
    if (pointer.to_geometry) {
        snapped_to_ = geometry_point_near(workspace_, pointer, others(*workspace_.document));
        const bool anywhere = free_ && pointer.view.is_3d() && !pointer.axis_lock;
        if (snapped_to_) return anywhere ? *snapped_to_ - corner_ : kept_to(rail, *snapped_to_ - corner_);
    }
    const double step = workspace_.snap_step(pointer);
    const Vec3 direction = rail.direction * axes_;
    const bool is_slanted = std::abs(direction[major_axis(direction)]) < 1 - 1e-9;
    if (!rail.is_plane && is_slanted) return tidy(rail.direction * snapped(glm::dot(dragged, rail.direction), step));

    Vec3 local = dragged * axes_;
    if (pointer.keys.shift && free_) local *= unit_axis(major_axis(local));
    const Vec3 from = snaps_position ? pointer.view.camera.workplane.local(corner_) : Vec3(0);
    for (int axis = 0; axis < 3; ++axis)
        local[axis] =
            std::abs(local[axis]) < plane_tolerance ? 0 : snapped(from[axis] + local[axis], step) - from[axis];
    if (axes_ == Mat3(1) && !is_slanted) return local;
    return tidy(is_slanted ? kept_to(rail, axes_ * local) : axes_ * local);
}

void Mover::draw(Overlay& overlay, const Vec3& by) const {
    const Vec3 start = snapped_to_ ? corner_ : grabbed_, local = tidy(by * axes_);
    Vec3 from = start;
    std::string text;
    for (const int axis : {0, 2, 1}) {
        if (local[axis] == 0) continue;
        overlay.lines.push_back({from, from + axes_[axis] * local[axis], axis_ink(axis)});
        from = overlay.lines.back().to;
        text += fmt::format("{}{} {}", text.empty() ? "" : "   ", "XYZ"[axis], workspace_.length_text(local[axis]));
    }
    overlay.dots.push_back({start, Ink::handle});
    if (snapped_to_) overlay.dots.push_back({*snapped_to_, Ink::hot, 5});
    if (!text.empty()) overlay.labels.push_back({from, text, Ink::handle});
}

std::vector<Hint> Mover::hints() {
    return {{"Alt", "vertically"}, {"Shift", "one axis"}, {"X Y Z", "lock axis"}, {"V", "snap to corners"},
            {"Space", "no snap"},  {"0-9", "exact"},      {"Esc", "cancel"}};
}

Turner::Turner(const Workspace& workspace, Pointer press, const Vec3& pivot, const Vec3& axis, const Vec3& grabbed,
               double angle_step)
    : workspace_(workspace),
      press_(std::move(press)),
      pivot_(pivot),
      own_axis_(axis),
      axis_(axis),
      arm_(grabbed - pivot),
      angle_step_(angle_step) {}

double Turner::follow(const Pointer& pointer) {
    axis_ = pointer.axis_lock ? pointer.view.camera.workplane.axes[*pointer.axis_lock] : own_axis_;
    const Plane disc = Plane::through(pivot_, axis_);
    const std::optional<Vec3> from = press_.ray().hit(disc), to = pointer.ray().hit(disc);
    if (!from || std::abs(glm::dot(press_.ray().direction, axis_)) < 0.15) {
        // Seen edge on, the ring is a line, and its near side follows the pointer along it.
        const Vec3 along = glm::cross(axis_, -press_.view.forward());
        const Vec2 on_screen(glm::dot(along, press_.view.right()), -glm::dot(along, press_.view.up()));
        dragged_ = glm::dot(pointer.at - press_.at, on_screen) / pointer.pixel * 0.75;
    } else if (to) {
        const Vec3 a = *from - pivot_, b = *to - pivot_;
        const double angle = glm::degrees(std::atan2(glm::dot(glm::cross(a, b), axis_), glm::dot(a, b)));
        dragged_ += std::remainder(angle - dragged_, 360);
    }
    if (!pointer.typed.empty()) return pointer.typed[0];
    return snapped(dragged_, workspace_.document->options.snap && !pointer.unsnapped ? angle_step_ : 0.1);
}

void Turner::draw(Overlay& overlay, double degrees) const {
    const Vec3 arm = arm_ - axis_ * glm::dot(arm_, axis_), end = pivot_ + rotation_about(axis_, degrees) * arm;
    Overlay swept;
    swept.arc(pivot_, axis_, arm, std::fmod(degrees, 360), Ink::handle);
    for (const Overlay::Line& part : swept.lines) overlay.patches.push_back({{pivot_, part.from, part.to}, part.ink});
    overlay.lines.push_back({pivot_, pivot_ + arm, Ink::hover});
    overlay.lines.push_back({pivot_, end, Ink::handle});
    overlay.labels.push_back({end, short_number(degrees) + "°", Ink::handle});
}

std::vector<Hint> Turner::hints() {
    return {{"X Y Z", "axis"}, {"Space", "no snap"}, {"0-9", "exact angle"}, {"Esc", "cancel"}};
}

}  // namespace trowel
