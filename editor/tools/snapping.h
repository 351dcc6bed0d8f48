#pragma once

#include "editor/tools/workspace.h"

namespace trowel {

/// Handles and snap points are taken within this many nominal pixels.
constexpr double pick_radius = 10;

/// Nominal pixels from the pointer to a point or a line, or infinity if that is behind the camera.
double pixels_from(const Pointer& pointer, const Vec3& point);
double pixels_from(const Pointer& pointer, const Vec3& from, const Vec3& to);

/// The point of the line between `from` and `to` that `ray` passes closest to.
Vec3 nearest_on(const Vec3& from, const Vec3& to, const Ray& ray);

/// Where the grid crosses that line next to the pointer, unless that is at an end.
std::optional<Vec3> grid_crossing(const Pointer& pointer, const Vec3& from, const Vec3& to, double step);

/// Where `ray` meets a convex polygon, from either side.
std::optional<Vec3> hit_patch(const Ray& ray, std::span<const Vec3> corners);

/// Accepts what can be edited and is not selected.
NodeFilter others(const Document& document);

/// The vertex, else edge midpoint, else crossing of an edge and the grid, that is close to the pointer and in sight.
std::optional<Vec3> geometry_point_near(const Workspace& workspace, const Pointer& pointer, const NodeFilter& accept);

/// The grid point nearest to `point` as seen along the major axis of `surface`, lifted onto it.
Vec3 snapped_on(const Plane& surface, const Vec3& point, double step);
/// The same on a workplane's grid, for a `point` on `surface`.
Vec3 snapped_on(const Plane& surface, const Vec3& point, double step, const Workplane& grid);

/// Where a click places a point: on nearby geometry, else on the grid of the surface or floor under the pointer.
Vec3 point_under(const Workspace& workspace, const Pointer& pointer);

}  // namespace trowel
