#include "engine/geometry/displacement.h"

#include <algorithm>

namespace trowel {

Vec3 base_point(const Polygons& shape, const Face& face, uint32_t index) {
    return between_corners<Vec3>(
        {shape.corner(face, 0), shape.corner(face, 1), shape.corner(face, 2), shape.corner(face, 3)},
        face.displacement()->side(), index);
}

uint32_t border_point(uint32_t side, uint32_t edge, uint32_t step) {
    const uint32_t along = edge % 2 == 0 ? step : step * side + side - 1;
    return edge < 2 ? along : side * side - 1 - along;
}

std::array<std::pair<size_t, double>, 3> grid_shares(const glm::ivec2& points, Vec2 at) {
    at = glm::clamp(at, Vec2(0), Vec2(points - 1));
    const glm::ivec2 cell = glm::min(glm::ivec2(at), points - 2);
    // An odd cell is an even one mirrored.
    const bool odd = (cell.x + cell.y) % 2 != 0;
    const double x = odd ? cell.x + 1 - at.x : at.x - cell.x, y = at.y - cell.y;
    const auto point = [&](int column, int row) {
        return static_cast<size_t>(cell.y + row) * points.x + cell.x + (odd ? 1 - column : column);
    };
    return {{{point(0, 0), 1 - std::max(x, y)},
             {x > y ? point(1, 0) : point(0, 1), std::abs(x - y)},
             {point(1, 1), std::min(x, y)}}};
}

double value_at(const Displacement& grid, const std::vector<float>& values, const Vec2& at) {
    if (values.empty()) return 0;
    double value = 0;
    for (const auto& [point, share] : grid_shares(glm::ivec2(static_cast<int>(grid.side())), at * (grid.side() - 1.0)))
        value += values[point] * share;
    return value;
}

Displacement resampled(const Displacement& grid, int power) {
    Displacement next{.power = power, .unknown = grid.unknown};
    const uint32_t side = next.side();
    for (uint32_t k = 0; k < side * side; ++k) {
        const Vec2 at = Vec2(k % side, k / side) / (side - 1.0);
        next.heights.push_back(static_cast<float>(value_at(grid, grid.heights, at)));
        if (!grid.alphas.empty()) next.alphas.push_back(static_cast<float>(value_at(grid, grid.alphas, at)));
    }
    return next;
}

Face with_displacement(Face face, std::optional<Displacement> grid) {
    auto extras = face.extras ? std::make_shared<FaceExtras>(*face.extras) : std::make_shared<FaceExtras>();
    extras->displacement = std::move(grid);
    face.extras = std::move(extras);
    return face;
}

Face lifted(const Face& face, const std::array<double, 4>& by) {
    Displacement grid = *face.displacement();
    for (uint32_t k = 0; k < grid.heights.size(); ++k)
        grid.heights[k] = static_cast<float>(grid.heights[k] + between_corners(by, grid.side(), k));
    return with_displacement(face, std::move(grid));
}

std::optional<double> place_along(const Vec3& point, const Vec3& from, const Vec3& to) {
    const Vec3 line = to - from;
    const double share = std::clamp(glm::dot(point - from, line) / std::max(glm::dot(line, line), 1e-24), 0.0, 1.0);
    return glm::distance(from + line * share, point) <= seam_tolerance ? std::optional(share) : std::nullopt;
}

}  // namespace trowel
