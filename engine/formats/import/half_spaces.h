#pragma once

#include "engine/core/result.h"
#include "engine/geometry/polygons.h"

namespace trowel {

/// One side of a brush, as .map and .vmf files give it.
struct HalfSpace {
    Plane plane;
    Face look;
    bool used = false;  ///< Whether it has become a face.
};

/// No imported corner is farther from the origin on any axis.
constexpr double import_reach = 1 << 20;

// What the report says of a side that gives no face.
inline constexpr std::string_view planeless_face = "skipped a face whose three points are in a line";
inline constexpr std::string_view unused_face = "skipped a face that repeats another or does not cut its brush";

/// The plane of three points that run clockwise seen from outside. Nothing if they are in a line.
std::optional<Plane> plane_through(const Vec3& first, const Vec3& second, const Vec3& third);

/// The solid behind all `sides`, with its faces in their order. A coordinate within 0.001 of a whole number becomes
/// that number, since files hold planes to few digits. The error completes "The brush ...".
Result<Polygons> intersect_half_spaces(std::span<HalfSpace> sides);

}  // namespace trowel
