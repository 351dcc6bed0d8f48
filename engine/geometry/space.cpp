#include "engine/geometry/space.h"

#include <glm/trigonometric.hpp>

#include <cmath>

namespace trowel {

Vec3 tidy(const Vec3& point) {
    constexpr double finest_grid = 0.125, noise = 1e-5;
    const Vec3 snapped = glm::round(point / finest_grid) * finest_grid + 0.0;  // Adding 0 turns -0 into 0.
    return glm::mix(point, snapped, glm::lessThan(glm::abs(point - snapped), Vec3(noise)));
}

bool Plane::coincides(const Plane& other) const {
    return glm::dot(normal, other.normal) > 1 - 1e-10 && std::abs(offset - other.offset) < flatness_tolerance;
}

std::optional<Vec3> Ray::hit(const Plane& plane) const {
    const double approach = glm::dot(plane.normal, direction);
    if (std::abs(approach) < 1e-9) return std::nullopt;
    const double distance = -plane.distance(origin) / approach;
    if (distance < 0) return std::nullopt;
    return at(distance);
}

std::optional<double> Ray::closest_to(const Ray& other) const {
    const double cosine = glm::dot(direction, other.direction), sine_squared = 1 - cosine * cosine;
    if (sine_squared < 1e-8) return std::nullopt;
    const Vec3 gap = other.origin - origin;
    return (glm::dot(gap, direction) - cosine * glm::dot(gap, other.direction)) / sine_squared;
}

Mat3 rotation_about(const Vec3& axis, double degrees) {
    double sine = std::sin(glm::radians(degrees)), cosine = std::cos(glm::radians(degrees));
    if (std::fmod(degrees, 90) == 0) {
        sine = std::round(sine);
        cosine = std::round(cosine);
    }
    Mat3 rotation;
    for (int column = 0; column < 3; ++column) {
        const Vec3 v = unit_axis(column);
        rotation[column] = v * cosine + glm::cross(axis, v) * sine + axis * (axis[column] * (1 - cosine));
    }
    return rotation;
}

Mat3 rotation_from_angles(const Vec3& angles) {
    return rotation_about({0, 1, 0}, angles.y) * rotation_about({1, 0, 0}, angles.x) *
           rotation_about({0, 0, 1}, angles.z);
}

Vec3 angles_from_rotation(const Mat3& rotation) {
    const Vec3 back = rotation[2];
    const double pitch = std::asin(glm::clamp(-back.y, -1.0, 1.0));
    // Looking straight up or down, yaw and roll are one turn; yaw takes it.
    if (std::abs(back.y) > 1 - 1e-12)
        return tidy(glm::degrees(Vec3(pitch, std::atan2(-rotation[0].z, rotation[0].x), 0)));
    return tidy(glm::degrees(Vec3(pitch, std::atan2(back.x, back.z), std::atan2(rotation[0].y, rotation[1].y))));
}

}  // namespace trowel
