#pragma once

// The geometry of a displacement's grid. Every `face` here has one.

#include "engine/geometry/polygons.h"

namespace trowel {

constexpr int most_power = 4;
/// Borders that are this close are sewn. It leaves room for heights in single precision.
constexpr double seam_tolerance = 1.0 / 32;

/// What lies at point `index` of a grid with `side` points a side, given what lies at its corners.
template <class T>
T between_corners(const std::array<T, 4>& corners, uint32_t side, uint32_t index) {
    const Vec2 at = Vec2(index % side, index / side) / (side - 1.0);
    return glm::mix(glm::mix(corners[0], corners[1], at.x), glm::mix(corners[3], corners[2], at.x), at.y);
}

/// Where point `index` lies at height 0.
Vec3 base_point(const Polygons& shape, const Face& face, uint32_t index);

/// The point that is `step` points along the edge from corner `edge` to the next, in a grid of `side` points a side.
uint32_t border_point(uint32_t side, uint32_t edge, uint32_t step);

/// The three points of the triangle that holds `at`, which is in cells, each with its share there. Displacements and
/// terrain cut their cells alike.
std::array<std::pair<size_t, double>, 3> grid_shares(const glm::ivec2& points, Vec2 at);

/// A grid's heights or alphas at `at`, which runs from 0 to 1 across it. 0 if there are none.
double value_at(const Displacement& grid, const std::vector<float>& values, const Vec2& at);

/// A higher power keeps the surface as it is, and a lower one keeps the points that remain.
Displacement resampled(const Displacement& grid, int power);

/// `face` with this displacement in place of any that it has.
Face with_displacement(Face face, std::optional<Displacement> grid);

/// `face` with each corner of its surface raised by so much, and the points between them in proportion.
Face lifted(const Face& face, const std::array<double, 4>& by);

/// How far along a line `point` lies, from 0 to 1, if it is on it within the seams' tolerance.
std::optional<double> place_along(const Vec3& point, const Vec3& from, const Vec3& to);

}  // namespace trowel
