#pragma once

// The geometry of a displacement's grid. Every `face` here has one.

#include "engine/geometry/polygons.h"

namespace trowel {

constexpr int most_power = 4;
/// Borders that are this close are sewn. It leaves room for heights in single precision.
constexpr double seam_tolerance = 1.0 / 32;

/// Where point `index` lies at height 0.
Vec3 base_point(const Polygons& shape, const Face& face, uint32_t index);

/// The point that is `step` points along the edge from corner `edge` to the next, in a grid of `side` points a side.
uint32_t border_point(uint32_t side, uint32_t edge, uint32_t step);

/// The three points of the triangle that holds `at`, which is in cells, each with its share there. Displacements and
/// terrain cut their cells alike.
std::array<std::pair<size_t, double>, 3> grid_shares(const glm::ivec2& points, Vec2 at);

/// A higher power keeps the surface as it is, and a lower one keeps the points that remain.
Displacement resampled(const Displacement& grid, int power);

/// `face` with this displacement in place of any that it has.
Face with_displacement(Face face, std::optional<Displacement> grid);

/// `face` with each corner of its surface raised by so much, and the points between them in proportion.
Face lifted(const Face& face, const std::array<double, 4>& by);

/// How far along a line `point` lies, from 0 to 1, if it is on it within the seams' tolerance.
std::optional<double> place_along(const Vec3& point, const Vec3& from, const Vec3& to);

}  // namespace trowel
