#pragma once

#include <cstdint>

#include "engine/core/name.h"
#include "engine/core/properties.h"
#include "engine/core/tiled_array.h"
#include "engine/geometry/space.h"

namespace trowel {

struct TerrainLayer {
    Name material;
    double tile = 256;  ///< Map units a repeat.
    double detile = 0;
    double detile_sharpen = 0.5;
    UnknownKeys unknown;
};

/// Heights that remember the range of each tile, so that finding their bounds costs only the tiles that have changed.
class Heights : public TiledArray<float, 4096> {
public:
    using TiledArray::TiledArray;

    float& edit(size_t index) {
        if (index / tile_size < ranges_.size()) ranges_[index / tile_size].reset();
        return TiledArray::edit(index);
    }
    /// The lowest and the highest.
    Vec2 range();

private:
    std::vector<std::optional<glm::vec2>> ranges_;
};

/// An axis-aligned height field. Its arrays run along X first.
struct Terrain {
    Vec3 origin{0};
    glm::ivec2 resolution{2};  ///< Points along X and Z, at least 2 each.
    double cell_size = 32;
    Heights heights;
    std::vector<TerrainLayer> layers;  ///< The first four are used.
    TiledArray<uint8_t, 16384> splat;  ///< Four layer weights a point, or empty for the first layer everywhere.
    TiledArray<uint8_t, 4096> holes;   ///< One a cell, or empty. Not 0 removes the cell.
    int64_t chunk_cells = 32;

    size_t index(int i, int j) const { return static_cast<size_t>(j) * resolution.x + i; }
    Vec3 point(int i, int j) const { return origin + Vec3(i * cell_size, heights[index(i, j)], j * cell_size); }
    bool is_hole(int i, int j) const {
        return !holes.empty() && holes[static_cast<size_t>(j) * (resolution.x - 1) + i];
    }
    /// The one that point (i, j) is shaded with.
    Vec3 normal(int i, int j) const;
    /// The world's X and Z in cells from the origin.
    Vec2 cells_to(const Vec2& place) const { return (place - Vec2(origin.x, origin.z)) / cell_size; }
    /// The world's Y on its triangles at this X and Z, holes or not. Past the border it is that of the border.
    double height_at(const Vec2& place) const;
};

}  // namespace trowel
