#include "editor/render/terrain_chunks.h"

#include <set>

#include "engine/core/parallel.h"

namespace trowel {
namespace {

constexpr int patch_cells = 2 * terrain_tile_cells;
constexpr double widest_cell_pixels = 6;
/// About 70 kB each.
constexpr size_t most_patches = 2000;

}  // namespace

double distance_to(const Box& box, const Vec3& point) {
    return glm::distance(glm::clamp(point, box.min, box.max), point);
}

glm::ivec2 TerrainChunks::counts(int level) const {
    return (node()->as<Terrain>()->resolution - 2) / (patch_cells << level) + 1;
}

TerrainPatch TerrainChunks::extent(Square square) const {
    const int cells = patch_cells << square.level;
    const glm::ivec2 low = glm::ivec2(square.x, square.z) * cells;
    return {low, glm::min(low + cells, node()->as<Terrain>()->resolution - 1), 1 << square.level};
}

void TerrainChunks::refit(Square square) {
    if (square.level == 0) return void(bounds(square) = patch_bounds(*node()->as<Terrain>(), extent(square)));
    const glm::ivec2 last = counts(square.level - 1) - 1;
    Box& box = bounds(square) = {};
    for (int k = 0; k < 4; ++k)
        box.add(
            bounds({square.level - 1, std::min(2 * square.x + k % 2, last.x), std::min(2 * square.z + k / 2, last.y)}));
}

void TerrainChunks::outdate(Square square) {
    for (auto at = patches_.lower_bound({square, {}}); at != patches_.end() && at->first.first == square; ++at)
        at->second.chunk.outdated = true;
}

void TerrainChunks::outdate(const Box& box) {
    for (auto& [key, patch] : patches_) patch.chunk.outdated |= bounds(key.first).touches(box);
}

void TerrainChunks::follow(const NodePtr& node) {
    const std::optional<std::vector<uint32_t>> tiles = follower_.follow(node);
    if (!tiles) {
        patches_.clear();
        bounds_.clear();
        for (int level = 0; level == 0 || bounds_.back().size() > 1; ++level) {
            const glm::ivec2 count = counts(level);
            parallel_for(bounds_.emplace_back(count.x * count.y).size(), 64, [&](size_t k) {
                refit({level, static_cast<int>(k % count.x), static_cast<int>(k / count.x)});
            });
        }
        return;
    }
    std::set<Square> squares;
    for (const uint32_t tile : *tiles) {
        const glm::ivec2 at = tile_patch(*node->as<Terrain>(), tile).low / patch_cells;
        for (int level = 0; level < std::ssize(bounds_); ++level) squares.insert({level, at.x >> level, at.y >> level});
    }
    for (const Square& square : squares) {
        refit(square);
        outdate(square);
    }
}

bool TerrainChunks::is_too_coarse(Square square, const TerrainSight& sight) {
    const View& view = sight.view;
    const double pixel = view.is_3d() ? distance_to(bounds(square), view.eye() - sight.shift) / view.focal_length()
                                      : 1 / view.camera.zoom;
    return square.level > 0 && node()->as<Terrain>()->cell_size * (1 << square.level) > widest_cell_pixels * pixel;
}

int TerrainChunks::stride_at(Square square, const TerrainSight& sight) {
    const glm::ivec2 count = counts(square.level);
    int up = 0;
    // A square is too coarse if any of its children is, so the last one upward that is not is the one drawn.
    if (square.x >= 0 && square.z >= 0 && square.x < count.x && square.z < count.y)
        while (square.level + up + 1 < std::ssize(bounds_) &&
               !is_too_coarse({square.level + up + 1, square.x >> (up + 1), square.z >> (up + 1)}, sight))
            ++up;
    return 1 << (square.level + up);
}

void TerrainChunks::collect(const Scene& scene, ChunkStore& store, const TerrainSight& sight,
                            std::vector<Chunk*>& chunks) {
    ++looks_;
    std::vector<Square> pending = {{static_cast<int>(bounds_.size()) - 1, 0, 0}};
    const size_t first = chunks.size();
    std::vector<Chunk*> outdated;
    std::vector<TerrainPatch> extents;
    while (!pending.empty()) {
        const Square square = pending.back();
        const auto [level, x, z] = square;
        pending.pop_back();
        if (x >= counts(level).x || z >= counts(level).y || !may_see(sight.volume, bounds(square).moved(sight.shift)))
            continue;
        if (is_too_coarse(square, sight)) {
            for (int k = 0; k < 4; ++k) pending.push_back({level - 1, 2 * x + k % 2, 2 * z + k / 2});
            continue;
        }
        TerrainPatch wanted = extent(square);
        wanted.beyond = {stride_at({level, x - 1, z}, sight), stride_at({level, x + 1, z}, sight),
                         stride_at({level, x, z - 1}, sight), stride_at({level, x, z + 1}, sight)};
        const auto [entry, is_new] = patches_.try_emplace({square, wanted.beyond});
        entry->second.last_seen = looks_;
        entry->second.chunk.members = {ref_};
        chunks.push_back(&entry->second.chunk);
        if (!is_new && !entry->second.chunk.outdated) continue;
        outdated.push_back(&entry->second.chunk);
        extents.push_back(wanted);
    }
    store.rebuild(outdated, [&](size_t k, BatchPacker& packer) { packer.add(scene, ref_, extents[k]); });
    // The layers can change without any point.
    std::vector<GroundLayer> layers = ground_layers(*node()->as<Terrain>());
    const uint32_t look =
        store.number_of({.material = layers[0].material, .mapping = Mapping::terrain, .layers = std::move(layers)});
    for (Chunk* chunk : std::span(chunks).subspan(first))
        for (Run& run : chunk->layout.runs) run.look = look;
}

void TerrainChunks::forget_unseen() {
    // Enough for four views with all their passes.
    constexpr uint64_t recent_looks = 32;
    if (patches_.size() > most_patches)
        std::erase_if(patches_, [&](const auto& entry) { return entry.second.last_seen + recent_looks < looks_; });
}

}  // namespace trowel
