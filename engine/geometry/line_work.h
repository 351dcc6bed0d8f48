#pragma once

#include "engine/geometry/polygons.h"

namespace trowel {

/// Points, each on some line, and the lines between them, each once.
struct LineWork {
    std::vector<Vec3> points;
    std::vector<std::array<uint32_t, 2>> lines;
};

/// The edges at which `faces` end or bend by more than `degrees`, and the `loose` lines between their vertices. Faces
/// that continue each other leave no line, even where they belong to solids that only touch.
LineWork feature_edges(const Polygons& faces, double degrees, std::span<const std::array<uint32_t, 2>> loose = {});

/// With points at one place merged, and without repeated lines, lines of no length and points on no line.
LineWork merged(const LineWork& work);

/// Shrinks lines to points, those that matter least to the shape first, until it is within the limits.
LineWork simplified(LineWork work, size_t max_points, size_t max_lines);

}  // namespace trowel
