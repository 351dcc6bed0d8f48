#include "editor/tools/navigator.h"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <numbers>

namespace trowel {
namespace {

constexpr double radians_per_pixel = 0.004;
constexpr double glide_seconds = 0.15;
constexpr double click_travel = 4;

}  // namespace

Vec3 Navigator::grab_point(const Pointer& pointer) const {
    if (!pointer.view.is_3d()) return pointer.ray().at(View::near_distance);
    if (const std::optional<Hit> hit = workspace_.visible_hit(pointer)) return hit->point;
    const Box& selected = workspace_.document->selection_bounds();
    const Vec3 known = selected.empty() ? workspace_.last_selection.center() : selected.center();
    return pointer.ray().at(std::clamp(glm::distance(known, workspace_.camera.position), 128.0, 4096.0));
}

void Navigator::press(Button button, const Pointer& pointer) {
    if (active()) return;
    button_ = button;
    travel_ = 0;
    moved_ = false;
    glide_.reset();
    if (pointer.view.is_3d() && button == Button::middle && workspace_.habits == Habits::blender) {
        mode_ = pointer.keys.shift ? Mode::pan : Mode::orbit;
    } else if (!pointer.view.is_3d() || button != Button::right) {
        mode_ = Mode::pan;
    } else {
        mode_ = pointer.keys.alt ? Mode::orbit : Mode::look;
    }
    grabbed_ = grab_point(pointer);
    const Box& selected = workspace_.document->selection_bounds();
    if (mode_ == Mode::orbit && !selected.empty() && !workspace_.visible_hit(pointer)) grabbed_ = selected.center();
}

bool Navigator::release(Button button) {
    if (!active() || fly_locked() || button != button_) return false;
    mode_ = Mode::idle;
    return button == Button::right && !moved_;
}

void Navigator::turn(const Vec2& pixels) {
    Camera& camera = workspace_.camera;
    const Vec2 angle = pixels * radians_per_pixel / camera.lens;
    camera.yaw = std::remainder(camera.yaw - angle.x, 2 * std::numbers::pi);
    camera.pitch = std::clamp(camera.pitch - angle.y, glm::radians(-89.0), glm::radians(89.0));
}

void Navigator::move(const Pointer& pointer, const Vec2& by) {
    travel_ += glm::length(by);
    if (!active() || (!moved_ && !fly_locked() && travel_ < click_travel * pointer.pixel)) return;
    moved_ = true;
    glide_.reset();
    Camera& camera = workspace_.camera;
    if (mode_ == Mode::pan) {
        // From where the grabbed point is now, so that it stays under the pointer exactly.
        const View view{pointer.view.kind, camera, pointer.view.size};
        if (const std::optional<Vec3> under = view.ray(pointer.at).hit(Plane::through(grabbed_, view.forward())))
            (view.is_3d() ? camera.position : camera.center) += grabbed_ - *under;
        return;
    }
    const auto axes = [&] {
        return Mat3(camera.right(), glm::cross(camera.right(), camera.forward()), camera.forward());
    };
    const Vec3 seen_at = (grabbed_ - camera.position) * axes();
    turn(by / pointer.pixel);
    if (mode_ == Mode::orbit) camera.position = grabbed_ - axes() * seen_at;
}

void Navigator::wheel(const Pointer& pointer, double steps) {
    Camera& camera = workspace_.camera;
    glide_.reset();
    moved_ = true;
    if (!pointer.view.is_3d()) {
        const double zoom = std::clamp(camera.zoom * std::pow(1.2, steps), 0.002, 256.0);
        camera.center += (pointer.ray().origin - pointer.view.eye()) * (1 - camera.zoom / zoom);
        camera.zoom = zoom;
    } else if (mode_ == Mode::look || fly_locked()) {
        fly_speed = std::clamp(fly_speed * std::pow(1.25, steps), 32.0, 16384.0);
        workspace_.say("Fly speed: " + workspace_.length_text(std::round(fly_speed * pace)) + " a second");
    } else if (mode_ == Mode::orbit) {
        const Vec3 arm = camera.position - grabbed_;
        if (steps < 0 || glm::length(arm) > 8) camera.position = grabbed_ + arm * std::pow(0.85, steps);
    } else if (pointer.keys.shift) {
        camera.lens = std::clamp(camera.lens * std::pow(1.15, steps), 0.5, 16.0);
    } else {
        const double distance = glm::distance(grab_point(pointer), camera.position);
        const double step = std::max(distance * std::abs(1 - std::pow(0.85, steps)), 4 * std::abs(steps));
        camera.position += pointer.ray().direction * std::copysign(std::min(step, 65536.0), steps);
    }
}

void Navigator::hold(FlyKeys keys, Modifiers modifiers, bool usable) {
    spent_ = usable && !modifiers.ctrl ? spent_ & keys : keys;
    flying_ = keys & ~spent_;
    modifiers_ = modifiers;
}

void Navigator::advance(double seconds) {
    Camera& camera = workspace_.camera;
    if (flying_.any()) {
        const auto along = [&](size_t positive) { return double{1} * flying_[positive] - flying_[positive ^ 1]; };
        const Vec3 heading = camera.forward() * along(0) + camera.right() * along(3) + unit_axis(up_axis) * along(4);
        const bool creeping = modifiers_.alt && (mode_ == Mode::look || fly_locked());
        const double speed = fly_speed * pace * (modifiers_.shift ? 3 : 1) * (creeping ? 0.25 : 1);
        const Vec3 flown = has_area(heading) ? glm::normalize(heading) * speed * seconds : Vec3(0);
        camera.position += flown;
        if (mode_ == Mode::pan) grabbed_ += flown;  // Or the pan would pull the camera back.
        moved_ = true;
        glide_.reset();
    }
    if (!glide_) return;
    glide_->progress += seconds / glide_seconds;
    const Camera &from = glide_->from, &to = glide_->to;
    const double t = glm::smoothstep(0.0, 1.0, glide_->progress);
    camera.position = glm::mix(from.position, to.position, t);
    camera.center = glm::mix(from.center, to.center, t);
    camera.zoom = from.zoom * std::pow(to.zoom / from.zoom, t);
    camera.yaw = from.yaw + std::remainder(to.yaw - from.yaw, 2 * std::numbers::pi) * t;
    camera.pitch = glm::mix(from.pitch, to.pitch, t);
    if (glide_->progress < 1) return;
    camera = to;
    glide_.reset();
}

void Navigator::toggle_fly_lock() {
    mode_ = fly_locked() ? Mode::idle : Mode::fly_lock;
}

void Navigator::glide_to(const Camera& target) {
    glide_ = Glide{workspace_.camera, target};
}

void Navigator::stop() {
    mode_ = Mode::idle;
    spent_ |= flying_;
    flying_.reset();
    modifiers_ = {};
    glide_.reset();
}

}  // namespace trowel
