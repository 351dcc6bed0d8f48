#pragma once

#include "engine/surfaces/mesher.h"

namespace trowel {

/// Cells along each side of a tile, which is one of a terrain's parts.
constexpr int terrain_tile_cells = 16;

/// A rectangle of a terrain's points, from `low` to `high` inclusive.
struct TerrainPatch {
    glm::ivec2 low{0}, high{0};
    int stride = 1;  ///< Above 1, only each such point and the last are used, for ground that is far away.
    /// The strides of the patches beyond the low X, high X, low Z and high Z sides. A side lies along a coarser one.
    std::array<int, 4> beyond{};
};

glm::ivec2 tile_counts(const Terrain& terrain);
TerrainPatch tile_patch(const Terrain& terrain, uint32_t tile);
/// Of all its points, whatever the stride.
Box patch_bounds(const Terrain& terrain, const TerrainPatch& patch);
/// Visits the tiles of a terrain whose bounds are `wanted`, those nearer to `from` first as a rule. `wanted` must also
/// accept any box around those. It needs no index, and so nothing has to follow an edit.
void search_tiles(const Node& node, const Vec3& from, const std::function<bool(const Box&)>& wanted,
                  const std::function<void(uint32_t)>& visit);
/// Appends one surface.
void mesh_terrain_patch(const Terrain& terrain, const TerrainPatch& patch, uint32_t part, Surfaces& out);

}  // namespace trowel
