#include "editor/tools/view.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace trowel {
namespace {

constexpr double far_distance = 1 << 21;
constexpr double half_height_tangent = 0.6;  // 62 degrees from top to bottom.

}  // namespace

Vec3 Camera::forward() const {
    return {-std::sin(yaw) * std::cos(pitch), std::sin(pitch), -std::cos(yaw) * std::cos(pitch)};
}

Vec3 Camera::right() const {
    return {std::cos(yaw), 0, -std::sin(yaw)};
}

Vec3 View::forward() const {
    if (is_3d()) return camera.forward();
    return -camera.workplane.axes[kind == ViewKind::top ? 1 : kind == ViewKind::front ? 2 : 0];
}

Vec3 View::right() const {
    if (is_3d()) return camera.right();
    return kind == ViewKind::side ? -camera.workplane.axes[2] : camera.workplane.axes[0];
}

Vec3 View::eye() const {
    return is_3d() ? camera.position : camera.center - forward() * far_distance;
}

double View::focal_length() const {
    return size.y / 2 / half_height_tangent * camera.lens;
}

double View::units_per_pixel(const Vec3& at) const {
    return is_3d() ? std::max(glm::dot(at - eye(), forward()), near_distance) / focal_length() : 1 / camera.zoom;
}

Ray View::ray(const Vec2& pixel) const {
    const Vec3 across = right() * (pixel.x - size.x / 2) + up() * (size.y / 2 - pixel.y);
    if (is_3d()) return {eye(), glm::normalize(forward() * focal_length() + across)};
    return {eye() + across / camera.zoom, forward()};
}

std::optional<Vec2> View::project(const Vec3& point) const {
    const Vec3 offset = point - eye();
    if (glm::dot(offset, forward()) < near_distance - plane_tolerance) return std::nullopt;
    return size / 2.0 + Vec2(glm::dot(offset, right()), -glm::dot(offset, up())) / units_per_pixel(point);
}

std::optional<std::array<Vec2, 2>> View::project(Vec3 from, Vec3 to) const {
    constexpr double margin = 64;
    for (const Plane& plane : volume(Vec2(-margin), size + margin)) {
        const double from_side = plane.distance(from), to_side = plane.distance(to);
        if (from_side > 0 && to_side > 0) return std::nullopt;
        if (from_side > 0 || to_side > 0)
            (from_side > 0 ? from : to) = glm::mix(from, to, from_side / (from_side - to_side));
    }
    const std::optional<Vec2> a = project(from), b = project(to);
    return a && b ? std::optional(std::array{*a, *b}) : std::nullopt;
}

std::vector<Plane> View::volume(const Vec2& corner, const Vec2& opposite) const {
    const Ray top_left = ray(glm::min(corner, opposite)), bottom_right = ray(glm::max(corner, opposite));
    const auto side = [](const Ray& along, const Vec3& edge) {
        return Plane::through(along.origin, glm::normalize(glm::cross(edge, along.direction)));
    };
    return {side(top_left, up()), side(top_left, right()), side(bottom_right, -up()), side(bottom_right, -right()),
            Plane::through(eye() + forward() * near_distance, -forward())};
}

glm::dmat4 View::clip_matrix() const {
    const glm::dmat4 facing(glm::transpose(Mat3(right(), up(), -forward())));
    const Vec2 half = size / 2.0 / (is_3d() ? focal_length() / near_distance : camera.zoom);
    if (is_3d()) return glm::frustum(-half.x, half.x, -half.y, half.y, near_distance, far_distance) * facing;
    return glm::ortho(-half.x, half.x, -half.y, half.y, -far_distance / 8, far_distance / 8) * facing;
}

bool may_see(const std::vector<Plane>& planes, const Box& box) {
    return !box.empty() && std::ranges::none_of(planes, [&](const Plane& plane) { return box.in_front_of(plane); });
}

Camera framing(Camera camera, const Box& box, const Vec2& pane_size) {
    if (box.empty()) return camera;
    const double radius = std::max(glm::length(box.size()) / 2, 12.0);
    const double tangent = half_height_tangent / camera.lens * std::min(pane_size.x / pane_size.y, 1.0);
    camera.position = box.center() - camera.forward() * (1.1 * radius / std::sin(std::atan(tangent)));
    camera.center = box.center();
    camera.zoom = 0.8 * std::min(pane_size.x, pane_size.y) / std::max(box.size()[major_axis(box.size())], 24.0);
    return camera;
}

}  // namespace trowel
