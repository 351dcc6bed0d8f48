#pragma once

#include <bit>
#include <deque>

#include "editor/render/arena.h"
#include "editor/render/batches.h"

namespace trowel {

/// The nodes of one region, or a piece of one large node, on the GPU.
struct Chunk {
    std::vector<NodeRef> members;
    Parts parts;
    bool is_slice = false;  ///< Of its one member, for good.
    bool outdated = false;

    BatchLayout layout;      ///< Its looks have the ChunkStore's numbers.
    Arena::Block block;      ///< The vertices, and then the indices.
    size_t index_start = 0;  ///< In the arena, counted in indices.
    Vec3 slid{0};            ///< How far all its members have moved since they were meshed.

    std::vector<Name> pooled_materials;
    uint64_t pool_generation = 0;  ///< These two are of the pool as it was packed with it.
    size_t pool_size = 0;
    bool has_asked_for_materials = false;

    /// The clusters with a node that shows and is not selected, and those with one that shows and is.
    ClusterSet unselected = 0, selected = 0;
    bool flags_outdated = true;
    /// What each pass of each kind of view saw last time. It is only a guess at what to draw first.
    mutable std::array<ClusterSet, 8> last_seen{};

    Box bounds() const { return layout.tree.empty() ? Box() : layout.tree[0].box().moved(slid); }

    /// Visits these clusters, or if that is all of them, one that stands for all.
    template <class Visit>
    void for_each(ClusterSet clusters, const Visit& visit) const {
        if (clusters == layout.tree[0].clusters) return visit(layout.whole);
        for (; clusters != 0; clusters &= clusters - 1) visit(layout.clusters[std::countr_zero(clusters)]);
    }
};

/// What a scene's chunks share, which lets one call draw parts of many.
class ChunkStore {
public:
    /// Fills each chunk with what `pack` adds for its index. Unless there is little, it is packed on all cores.
    void rebuild(std::span<Chunk* const> chunks, const std::function<void(size_t, BatchPacker&)>& pack);

    /// Spares growing step by step. `room` is counted in vertices.
    void reserve(size_t room) { arena_.reserve(room); }
    uint32_t number_of(const Look& look);
    /// By number.
    const std::deque<Look>& looks() const { return looks_; }
    const Arena& arena() const { return arena_; }

    // What is packed from now on uses these, which may be null.
    std::shared_ptr<const PoolPlaces> pool;
    LightMapPtr charts;

private:
    void upload(Chunk& chunk, PackedBatches& packed);

    Arena arena_;
    std::deque<Look> looks_;
    std::unordered_map<Look, uint32_t, LookHash> numbers_;
};

}  // namespace trowel
