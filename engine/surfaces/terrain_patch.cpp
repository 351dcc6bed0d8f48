#include "engine/surfaces/terrain_patch.h"

namespace trowel {
namespace {

SurfaceVertex terrain_vertex(const Terrain& terrain, int i, int j) {
    Color weights(1, 0, 0, 0);
    if (!terrain.splat.empty()) {
        const uint8_t* bytes = &terrain.splat[4 * terrain.index(i, j)];
        weights = Color(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0f;
    }
    const Vec3 point = terrain.point(i, j);
    return {point, {point.x, point.z}, terrain.normal(i, j), weights};
}

/// Moves the vertices of each side that borders a coarser patch onto that one's edges, so that no crack opens.
void lay_sides(const TerrainPatch& patch, glm::ivec2 cells, SurfaceVertex* vertices) {
    for (int side = 0; side < 4; ++side) {
        const int along = side < 2 ? 1 : 0, run = patch.beyond[side] / patch.stride;
        const auto point = [&](int k) -> Vec3& {
            const int across = side % 2 * cells[1 - along];
            return vertices[along == 1 ? k * (cells.x + 1) + across : across * (cells.x + 1) + k].position;
        };
        for (int k = 1; run > 1 && k < cells[along]; ++k) {
            const Vec3 from = point(k / run * run), to = point(std::min(k / run * run + run, cells[along]));
            point(k).y = glm::mix(from.y, to.y, (point(k) - from)[2 * along] / (to - from)[2 * along]);
        }
    }
}

}  // namespace

glm::ivec2 tile_counts(const Terrain& terrain) {
    return (terrain.resolution - 2) / terrain_tile_cells + 1;
}

TerrainPatch tile_patch(const Terrain& terrain, uint32_t tile) {
    const auto across = static_cast<uint32_t>(tile_counts(terrain).x);
    const glm::ivec2 low = glm::ivec2(tile % across, tile / across) * terrain_tile_cells;
    return {low, glm::min(low + terrain_tile_cells, terrain.resolution - 1)};
}

Box patch_bounds(const Terrain& terrain, const TerrainPatch& patch) {
    float lowest = std::numeric_limits<float>::max(), highest = -lowest;
    for (int j = patch.low.y; j <= patch.high.y; ++j) {
        for (size_t at = terrain.index(patch.low.x, j), last = terrain.index(patch.high.x, j); at <= last; ++at) {
            lowest = std::min(lowest, terrain.heights[at]);
            highest = std::max(highest, terrain.heights[at]);
        }
    }
    const Vec2 low = Vec2(patch.low) * terrain.cell_size, high = Vec2(patch.high) * terrain.cell_size;
    return Box{{low.x, lowest, low.y}, {high.x, highest, high.y}}.moved(terrain.origin);
}

void search_tiles(const Node& node, const Vec3& from, const std::function<bool(const Box&)>& wanted,
                  const std::function<void(uint32_t)>& visit) {
    const Terrain& terrain = *node.as<Terrain>();
    const glm::ivec2 counts = tile_counts(terrain);
    std::vector<std::array<glm::ivec2, 2>> pending = {{glm::ivec2(0), counts}};
    while (!pending.empty()) {
        const auto [low, high] = pending.back();
        pending.pop_back();
        const Vec2 start =
            Vec2(low * terrain_tile_cells) * terrain.cell_size + Vec2(terrain.origin.x, terrain.origin.z);
        const Vec2 end = start + Vec2((high - low) * terrain_tile_cells) * terrain.cell_size;
        if (!wanted({{start.x, node.bounds.min.y, start.y}, {end.x, node.bounds.max.y, end.y}})) continue;
        if (high == low + 1) {
            const uint32_t tile = low.y * counts.x + low.x;
            if (wanted(patch_bounds(terrain, tile_patch(terrain, tile)))) visit(tile);
            continue;
        }
        const int axis = high.x - low.x < high.y - low.y;
        std::array<glm::ivec2, 2> near = {low, high}, far = near;
        near[1][axis] = far[0][axis] = (low[axis] + high[axis]) / 2;
        if (from[2 * axis] > (start[axis] + end[axis]) / 2) std::swap(near, far);
        pending.insert(pending.end(), {far, near});
    }
}

void mesh_terrain_patch(const Terrain& terrain, const TerrainPatch& patch, uint32_t part, Surfaces& out) {
    Surface& surface = out.begin_surface(part);
    surface.mapping = Mapping::terrain;
    surface.is_polygon = false;
    if (!terrain.layers.empty()) surface.material = terrain.layers[0].material;
    const glm::ivec2 cells = (patch.high - patch.low - 1) / patch.stride + 1;
    const auto column = [&](int i) { return std::min(patch.low.x + i * patch.stride, patch.high.x); };
    const auto row = [&](int j) { return std::min(patch.low.y + j * patch.stride, patch.high.y); };
    for (int j = 0; j <= cells.y; ++j)
        for (int i = 0; i <= cells.x; ++i) out.vertices.push_back(terrain_vertex(terrain, column(i), row(j)));
    lay_sides(patch, cells, &out.vertices[surface.first_vertex]);

    surface.columns = cells.x + 1;
    for (int j = 0; j < cells.y; ++j) {
        for (int i = 0; i < cells.x; ++i) {
            if (terrain.is_hole((column(i) + column(i + 1)) / 2, (row(j) + row(j + 1)) / 2)) continue;
            const uint32_t a = surface.first_vertex + j * surface.columns + i, b = a + surface.columns, c = b + 1,
                           d = a + 1;
            const bool even = (patch.low.x + i + patch.low.y + j) % 2 == 0;
            out.add_triangle(a, b, even ? c : d);
            out.add_triangle(even ? a : b, c, d);
        }
    }
    out.end_surface();
}

}  // namespace trowel
