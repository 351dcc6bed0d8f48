#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <glm/vector_relational.hpp>

#include <array>
#include <cmath>
#include <limits>
#include <optional>

namespace trowel {

// Map units and Godot's axes: right-handed, with +Y up.
using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Mat3 = glm::dmat3;
using Color = glm::vec4;

constexpr int up_axis = 1;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// A point is on a plane within this distance.
constexpr double plane_tolerance = 1e-6;
/// Corners this close on every axis are the same corner.
constexpr double weld_tolerance = 1e-4;
/// How far a valid brush's corners may stray from its planes.
constexpr double flatness_tolerance = 1e-3;

inline Vec3 unit_axis(int axis) {
    return {axis == 0, axis == 1, axis == 2};
}

/// The axis on which `v` is longest. Ties go to X, then Y.
inline int major_axis(const Vec3& v) {
    const Vec3 size = glm::abs(v);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

inline bool welded(const Vec3& a, const Vec3& b) {
    return glm::all(glm::lessThanEqual(glm::abs(a - b), Vec3(weld_tolerance)));
}

/// To the nearest multiple of `step`, and never to -0.
inline double snapped(double value, double step) {
    return std::round(value / step) * step + 0.0;
}

inline Vec3 snapped(const Vec3& v, double step) {
    return glm::round(v / step) * step + 0.0;
}

/// Removes rounding noise from a computed point: a coordinate that is all but on the finest grid lands on it.
Vec3 tidy(const Vec3& point);

/// The points x with normal . x = offset. The normal has length 1.
struct Plane {
    Vec3 normal{0, 1, 0};
    double offset = 0;

    static Plane through(const Vec3& point, const Vec3& normal) { return {normal, glm::dot(normal, point)}; }
    double distance(const Vec3& point) const { return glm::dot(normal, point) - offset; }
    Plane flipped() const { return {-normal, -offset}; }
    /// Whether the two lie together and face the same way.
    bool coincides(const Plane& other) const;
};

/// An axis-aligned box, empty by default.
struct Box {
    Vec3 min{infinity};
    Vec3 max{-infinity};

    bool empty() const { return min.x > max.x; }
    Vec3 size() const { return max - min; }
    Vec3 center() const { return (min + max) * 0.5; }
    /// Bits 0, 1 and 2 of `index` choose the high side of X, Y and Z.
    Vec3 corner(int index) const { return glm::mix(min, max, glm::bvec3(index & 1, index & 2, index & 4)); }
    Box moved(const Vec3& by) const { return {min + by, max + by}; }
    Box grown(double by) const { return {min - by, max + by}; }
    void add(const Vec3& point) { add({point, point}); }
    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    bool holds(const Box& other) const {
        return glm::all(glm::lessThanEqual(min, other.min)) && glm::all(glm::lessThanEqual(other.max, max));
    }
    bool touches(const Box& other) const {
        return glm::all(glm::lessThanEqual(min, other.max)) && glm::all(glm::lessThanEqual(other.min, max));
    }
    /// Whether all of it lies on the side that `plane` faces.
    bool in_front_of(const Plane& plane) const {
        return plane.distance(glm::mix(max, min, glm::greaterThan(plane.normal, Vec3(0)))) > 0;
    }
    bool operator==(const Box&) const = default;
};

/// `direction` has length 1.
struct Ray {
    Vec3 origin{0};
    Vec3 direction{0, 0, -1};

    Vec3 at(double distance) const { return origin + direction * distance; }
    /// Nothing if the plane is parallel or behind.
    std::optional<Vec3> hit(const Plane& plane) const;
    /// How far along this ray's whole line it passes closest to `other`. Nothing if they are parallel.
    std::optional<double> closest_to(const Ray& other) const;
};

/// x -> linear * x + translation.
struct Transform {
    Mat3 linear{1};
    Vec3 translation{0};

    static Transform move(const Vec3& by) { return {Mat3(1), by}; }
    bool only_moves() const { return linear == Mat3(1); }
    Vec3 operator()(const Vec3& point) const { return linear * point + translation; }
    Transform operator*(const Transform& inner) const { return {linear * inner.linear, (*this)(inner.translation)}; }
};

/// A counter-clockwise turn about the unit vector `axis`. Quarter turns about a world axis are exact.
Mat3 rotation_about(const Vec3& axis, double degrees);

/// `angles` is pitch, yaw and roll in degrees, applied as yaw * pitch * roll.
Mat3 rotation_from_angles(const Vec3& angles);
Vec3 angles_from_rotation(const Mat3& rotation);

}  // namespace trowel
