#pragma once

#include "editor/render/chunk.h"
#include "editor/tools/view.h"
#include "engine/surfaces/part_follower.h"

namespace trowel {

/// What a pass looks for.
struct TerrainSight {
    const View& view;  ///< Decides how fine terrain has to be.
    const std::vector<Plane>& volume;
    Vec3 shift{0};  ///< By which the pass moves what it draws.
    bool only_selected = false;
};

/// A terrain on the GPU, as a quadtree of patches whose cells are a few pixels wide or else the terrain's own. A patch
/// is meshed when a view first needs it.
class TerrainChunks {
public:
    explicit TerrainChunks(NodeRef ref) : ref_(ref) {}

    void follow(const NodePtr& node);
    /// Meshes the patches over this box again, for the sake of their seams.
    void outdate(const Box& box);
    /// What it adds stays valid until the terrain changes or `forget_unseen` is called.
    void collect(const Scene& scene, ChunkStore& store, const TerrainSight& sight, std::vector<Chunk*>& chunks);
    /// Keeps the GPU's memory in bounds. Call between frames.
    void forget_unseen();

    const NodePtr& node() const { return follower_.node(); }

private:
    struct Patch {
        Chunk chunk;
        uint64_t last_seen = 0;
    };
    /// Level 0 has every point, and each level above every other point of the one below.
    struct Square {
        int level, x, z;

        auto operator<=>(const Square&) const = default;
    };

    glm::ivec2 counts(int level) const;
    TerrainPatch extent(Square square) const;
    Box& bounds(Square square) { return bounds_[square.level][square.z * counts(square.level).x + square.x]; }
    void refit(Square square);
    void outdate(Square square);
    bool is_too_coarse(Square square, const TerrainSight& sight);
    /// The stride at which the place of this square is drawn, or its own if that is no coarser.
    int stride_at(Square square, const TerrainSight& sight);

    NodeRef ref_;
    PartFollower follower_;
    std::vector<std::vector<Box>> bounds_;                            ///< By level, then square.
    std::map<std::pair<Square, std::array<int, 4>>, Patch> patches_;  ///< By square and the strides around it.
    uint64_t looks_ = 0;                                              ///< Calls of `collect`.
};

double distance_to(const Box& box, const Vec3& point);

}  // namespace trowel
