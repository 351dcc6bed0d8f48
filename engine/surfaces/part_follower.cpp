#include "engine/surfaces/part_follower.h"

#include <cstring>

#include "engine/map/mesh_variants.h"
#include "engine/surfaces/terrain_patch.h"

namespace trowel {
namespace {

void sort_and_thin(std::vector<uint32_t>& numbers) {
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

/// Visits each index at which two arrays of one size differ.
template <class T, size_t TileSize, class Visit>
void for_each_difference(const TiledArray<T, TileSize>& a, const TiledArray<T, TileSize>& b, const Visit& visit) {
    constexpr size_t block = 64;
    for (size_t tile = 0; tile < a.tile_count(); ++tile) {
        if (a.shares_tile(b, tile)) continue;
        for (size_t start = tile * TileSize; start < (tile + 1) * TileSize; start += block) {
            const T *old = &a[start], *now = &b[start];
            if (std::memcmp(static_cast<const void*>(old), static_cast<const void*>(now), block * sizeof(T)) == 0)
                continue;
            for (size_t k = 0; k < block && start + k < a.size(); ++k)
                if (old[k] != now[k]) visit(start + k);
        }
    }
}

bool changed_tiles(const Terrain& old, const Terrain& now, std::vector<uint32_t>& tiles) {
    if (old.origin != now.origin || old.resolution != now.resolution || old.cell_size != now.cell_size ||
        old.splat.size() != now.splat.size() || old.holes.size() != now.holes.size())
        return false;
    const glm::ivec2 counts = tile_counts(now);
    std::vector<bool> marked(static_cast<size_t>(counts.x) * counts.y);
    // A point's normal shows in the cells up to two before it and one after.
    const auto mark_around = [&](size_t index, int columns) {
        const int i = static_cast<int>(index % columns), j = static_cast<int>(index / columns);
        for (int z = std::max(j - 2, 0) / terrain_tile_cells; z <= (j + 1) / terrain_tile_cells && z < counts.y; ++z) {
            for (int x = std::max(i - 2, 0) / terrain_tile_cells; x <= (i + 1) / terrain_tile_cells && x < counts.x;
                 ++x) {
                const uint32_t tile = z * counts.x + x;
                if (!marked[tile]) tiles.push_back(tile);
                marked[tile] = true;
            }
        }
    };
    for_each_difference(old.heights, now.heights, [&](size_t at) { mark_around(at, now.resolution.x); });
    for_each_difference(old.splat, now.splat, [&](size_t at) { mark_around(at / 4, now.resolution.x); });
    for_each_difference(old.holes, now.holes, [&](size_t at) { mark_around(at, now.resolution.x - 1); });
    return true;
}

bool changed_placements(const Scatter& old, const Scatter& now, std::vector<uint32_t>& parts) {
    if (!std::ranges::equal(old.items, now.items, {}, &ScatterItem::source, &ScatterItem::source)) return false;
    const size_t common = std::min(old.placements.size(), now.placements.size());
    for (size_t at = 0; at < common; ++at) {
        if (now.placements.shares_tile(old.placements, at / now.placements.tile_size)) {
            at += now.placements.tile_size - 1;
            continue;
        }
        const Placement &a = old.placements[at], &b = now.placements[at];
        if (a.item != b.item || a.position != b.position || a.angles != b.angles || a.scale != b.scale)
            parts.push_back(static_cast<uint32_t>(at));
    }
    for (size_t at = common; at < std::max(old.placements.size(), now.placements.size()); ++at)
        parts.push_back(static_cast<uint32_t>(at));
    return true;
}

/// Nothing unless the two have the same faces over the same vertices.
std::optional<MeshPatch> difference(const Polygons& old, const Polygons& now) {
    if (old.vertices.size() != now.vertices.size() || old.faces.size() != now.faces.size() ||
        old.indices != now.indices)
        return std::nullopt;
    MeshPatch patch;
    for (uint32_t k = 0; k < now.vertices.size(); ++k)
        if (old.vertices[k] != now.vertices[k]) patch.vertices.push_back(k);
    for (uint32_t k = 0; k < now.faces.size(); ++k) {
        const Face &a = old.faces[k], &b = now.faces[k];
        if (a.first != b.first || a.count != b.count) return std::nullopt;
        if (a.material != b.material || a.extras != b.extras || a.uv != b.uv) patch.faces.push_back(k);
    }
    return patch;
}

}  // namespace

bool PartFollower::follow_mesh(const NodePtr& old, std::vector<uint32_t>& parts) {
    const Mesh &before = *old->as<Mesh>(), &now = *node_->as<Mesh>();
    const MeshPatch* known = known_difference(old, node_);
    const std::optional<MeshPatch> patch = known ? *known : difference(before.shape, now.shape);
    if (!patch || patch->vertices.size() > now.shape.vertices.size() / 8) return false;

    std::vector<uint32_t> bent, corners;
    for (const uint32_t vertex : patch->vertices)
        for (const uint32_t face : smoothing_->faces_at(vertex)) bent.push_back(face);
    sort_and_thin(bent);
    const bool was_flat = smoothing_->budget().exceeded();
    smoothing_->update(now.shape, bent);
    for (const uint32_t face : bent)
        for (const uint32_t vertex : now.shape.indices_of(now.shape.faces[face])) corners.push_back(vertex);
    sort_and_thin(corners);
    parts = patch->faces;
    for (const uint32_t vertex : corners)
        for (const uint32_t face : smoothing_->faces_at(vertex)) parts.push_back(face);
    return before.smooth_angle == now.smooth_angle && before.decal == now.decal &&
           was_flat == smoothing_->budget().exceeded();
}

std::optional<std::vector<uint32_t>> PartFollower::follow(const NodePtr& now) {
    const NodePtr old = std::exchange(node_, now);
    std::vector<uint32_t> parts;
    if (old == now) return parts;
    if (old && old->kind() == now->kind() &&
        (now->as<Mesh>() ? follow_mesh(old, parts)
         : now->as<Terrain>()
             ? changed_tiles(*old->as<Terrain>(), *now->as<Terrain>(), parts)
             : now->as<Scatter>() && changed_placements(*old->as<Scatter>(), *now->as<Scatter>(), parts))) {
        sort_and_thin(parts);
        return parts;
    }
    smoothing_.reset();
    if (const auto* mesh = now->as<Mesh>()) smoothing_.emplace(mesh->shape);
    return std::nullopt;
}

}  // namespace trowel
