#include "engine/geometry/terrain.h"

#include "engine/geometry/displacement.h"

namespace trowel {

Vec2 Heights::range() {
    ranges_.resize(tile_count());
    Vec2 whole(infinity, -infinity);
    for (size_t tile = 0; tile < ranges_.size(); ++tile) {
        if (!ranges_[tile]) {
            const size_t start = tile * tile_size;
            glm::vec2 own((*this)[start]);
            for (const float height : std::span(&(*this)[start], std::min(tile_size, size() - start)))
                own = {std::min(own.x, height), std::max(own.y, height)};
            ranges_[tile] = own;
        }
        whole = {std::min<double>(whole.x, ranges_[tile]->x), std::max<double>(whole.y, ranges_[tile]->y)};
    }
    return whole;
}

Vec3 Terrain::normal(int i, int j) const {
    const auto height = [&](int column, int row) -> double {
        return heights[index(std::clamp(column, 0, resolution.x - 1), std::clamp(row, 0, resolution.y - 1))];
    };
    return glm::normalize(
        Vec3(height(i - 1, j) - height(i + 1, j), 2 * cell_size, height(i, j - 1) - height(i, j + 1)));
}

double Terrain::height_at(const Vec2& place) const {
    double height = origin.y;
    for (const auto& [point, share] : grid_shares(resolution, cells_to(place))) height += heights[point] * share;
    return height;
}

}  // namespace trowel
