#pragma once

// Getting an editable mesh back from the triangles that a model file holds.

#include "engine/geometry/polygons.h"

namespace trowel {

/// Joins triangles into the quads and polygons that they were cut from, wherever that changes neither the surface nor
/// its materials, UVs, colours or hard edges. Triangles of one polygon are expected near each other in the list.
/// If `polygons` has a number for each triangle, it joins exactly those that share one.
Polygons with_polygons_recovered(const Polygons& triangles, double smooth_angle, std::span<const uint32_t> polygons);

/// Splits or shares the vertices of `shape` so that it shades as `normals` say, one for each of its indices, and
/// returns the smoothing angle that goes with that. Vertices are split only where the angle cannot keep an edge hard.
float shade_like(Polygons& shape, std::span<const Vec3> normals);

}  // namespace trowel
