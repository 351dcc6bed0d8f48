#pragma once

// Polygons in one plane: concave ones, and those with holes.

#include "engine/geometry/polygons.h"

namespace trowel {

/// The points as seen from the front of a plane with this unit normal, so that counter-clockwise stays so.
std::vector<Vec2> flattened(std::span<const Vec3> points, const Vec3& normal);

/// Twice the area of the triangle, which is positive if it runs counter-clockwise.
inline double turn_of(const Vec2& a, const Vec2& b, const Vec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// How far along from `a` to `b`, from 0 to 1, the point nearest to `point` lies.
template <class Vector>
double nearest_share(const Vector& a, const Vector& b, const Vector& point) {
    return glm::clamp(glm::dot(point - a, b - a) / std::max(glm::dot(b - a, b - a), 1e-30), 0.0, 1.0);
}

/// The distance to the outline, which is negative outside it.
double depth_in(std::span<const Vec2> outline, const Vec2& point);

/// Whether no corner of the face turns right, as seen against `normal`.
bool is_convex(const Polygons& shape, const Face& face, const Vec3& normal);
bool is_flat(const Polygons& shape, const Face& face);

/// Whether the triangles that the face is drawn with cover it once. They do not if it crosses itself, or if it is too
/// intricate for the format's triangulation.
bool draws_true(const Polygons& shape, const Face& face);

/// Corner numbers of the triangles that the face is drawn with, redrawn where corners in a line leave one without area.
std::vector<uint32_t> sound_triangles(const Polygons& shape, const Face& face);

using PointLink = std::pair<uint32_t, uint32_t>;

/// Faces without holes that cover what lies to the left of `links`, with new edges only where those are needed. A link
/// that is given both ways is an edge between faces. Empty if the links enclose nothing, or cross.
std::vector<std::vector<uint32_t>> regions_of(std::span<const Vec3> points, std::vector<PointLink> links,
                                              const Vec3& normal);

}  // namespace trowel
