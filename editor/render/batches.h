#pragma once

// Packs the mesher's output into arrays for the GPU. No OpenGL here, so it runs on any thread.

#include "editor/render/look.h"
#include "engine/map/light_map.h"
#include "engine/surfaces/scene.h"
#include "engine/surfaces/terrain_patch.h"

namespace trowel {

struct GpuVertex {
    static constexpr uint16_t uncharted = 0xffff;

    glm::vec3 position;
    glm::vec<3, int8_t> normal;
    uint8_t pool_layer;
    glm::vec2 uv;
    glm::vec<4, uint8_t> color;
    NodeRef node;                    ///< Whose flags decide whether it is selected or hidden.
    glm::vec<2, uint16_t> in_atlas;  ///< Of the light map, in 65,535ths.
};

struct IndexRange {
    uint32_t first = 0, count = 0;
};

/// Triangles with one look.
struct Run {
    uint32_t look = 0;
    IndexRange triangles;
};

/// Which indices draw a part of a chunk, or all of it.
struct Cluster {
    IndexRange runs, members;
    IndexRange outlines;  ///< Lines along the edges of flat faces.
    IndexRange wires;     ///< Lines across smooth or flat surfaces, for 2D views and the selection.
    uint32_t triangle_count = 0;
};

/// A bit for each of a chunk's clusters.
using ClusterSet = uint64_t;

/// A box in a tree of clusters. Those inside it follow it, up to `end`.
struct Branch {
    glm::vec3 min{std::numeric_limits<float>::max()}, max{std::numeric_limits<float>::lowest()};
    ClusterSet clusters = 0;
    uint32_t end = 0;

    Box box() const { return min.x > max.x ? Box() : Box{min, max}; }
};

/// The indices go by look and within that by cluster, then come the outlines, then the wires.
struct BatchLayout {
    std::vector<Run> runs;
    Cluster whole;
    std::vector<Cluster> clusters;
    std::vector<Branch> tree;

    std::span<const Run> runs_of(const Cluster& cluster) const {
        return std::span(runs).subspan(cluster.runs.first, cluster.runs.count);
    }
};

struct PackedBatches {
    std::vector<GpuVertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<Look> looks;  ///< What the runs' numbers stand for.
    std::vector<Name> pooled_materials;
    BatchLayout layout;
};

class BatchPacker {
public:
    /// Adds these parts of what `ref` draws. Unless they are smooth, no account is taken of what lies around them.
    void add(const Scene& scene, NodeRef ref, Parts parts = {});
    /// Adds a patch of the terrain `ref`.
    void add(const Scene& scene, NodeRef ref, const TerrainPatch& patch);
    /// In place of those, adds all of `members` in clusters, and puts them in the clusters' order.
    void add_clustered(const Scene& scene, std::span<NodeRef> members, Parts parts);
    /// Moves everything into `packed`, whose memory is reused, and starts afresh.
    void finish(PackedBatches& packed);

    // These may be null.
    const PoolPlaces* pool = nullptr;
    const LightMap* charts = nullptr;

private:
    struct Member {
        NodeRef ref;
        glm::vec3 min, max;
    };
    struct Batch {
        std::vector<uint32_t> indices;
        size_t clustered = 0;  ///< How many of them the clusters so far have.
    };

    void add_branch(const Scene& scene, std::span<Member> members, size_t most_clusters, Parts parts);
    void end_cluster(size_t member_count);
    void add_mesh_edges(const Mesh& mesh, const Smoothing* smoothing, uint32_t face, uint32_t base);
    void add_surface(const Node& piece, const Surface& surface, NodeRef ref, const Parts& parts, const Chart* chart);
    void choose_look(const Node& piece, const Surface& surface);

    Surfaces meshed_;
    PackedBatches packed_;
    std::unordered_map<Look, uint32_t, LookHash> numbers_;
    std::vector<Batch> batches_;  ///< By look. Kept past `finish` for their memory.
    std::optional<Look> latest_look_;
    uint32_t batch_ = 0;  ///< These two are for that look.
    uint8_t pool_layer_ = 0;
    std::vector<uint32_t> open_batches_;  ///< Those that the cluster in the making has added to.
    std::vector<uint32_t> outlines_, wires_;
    Branch bounds_;
};

}  // namespace trowel
