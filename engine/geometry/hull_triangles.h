#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/geometry/space.h"

namespace trowel {

struct HullTriangle {
    std::array<uint32_t, 3> corners;     ///< Indices of points, counter-clockwise from outside.
    std::array<uint32_t, 3> neighbours;  ///< The triangle across the edge from each corner to the next.
};

/// The closed surface around the points with the indices `chosen`, by Quickhull. Every decision is exact, on a lattice
/// of 2^40 steps across the points, so no input can tear it. Empty if they are flat to within `flatness_tolerance`.
std::vector<HullTriangle> hull_triangles(std::span<const Vec3> points, std::span<const uint32_t> chosen);

}  // namespace trowel
