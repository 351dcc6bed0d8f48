#pragma once

#include "engine/core/result.h"
#include "engine/geometry/polygons.h"

namespace trowel {

constexpr int most_bevel_segments = 16;

/// Cuts back every edge between two of `corners`, which are indices of vertices, by `width` along both its faces. More
/// than one segment rounds it. Each new face continues the texture of the nearer old one. Bevels that meet are mitred.
Result<Polygons> bevel_edges(const Polygons& brush, std::span<const uint32_t> corners, double width, int segments);
/// The same for only these edges, each as its two vertices with the lower first. They are sorted.
Result<Polygons> bevel_edges(const Polygons& brush, std::span<const std::array<uint32_t, 2>> edges, double width,
                             int segments);

/// Cuts off each of `corners`, at `width` along its edges.
Result<Polygons> bevel_corners(const Polygons& brush, std::span<const uint32_t> corners, double width);

}  // namespace trowel
