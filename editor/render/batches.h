#pragma once

// Packs the mesher's output into arrays for the GPU. No OpenGL here, so it runs on any thread.

#include "engine/surfaces/scene.h"
#include "engine/surfaces/terrain_patch.h"

namespace trowel {

struct GpuVertex {
    glm::vec3 position;
    glm::vec<4, int8_t> normal;
    glm::vec2 uv;
    glm::vec<4, uint8_t> color;
    NodeRef node;  ///< Whose flags decide whether it is selected or hidden.
};

/// All that triangles must share to be drawn in one call.
struct Look {
    Name material;
    Blend blend;
    Mapping mapping = Mapping::texels;
    bool decal = false;
    NodePtr terrain;  ///< Holds the layers.

    bool operator==(const Look&) const = default;
};

struct IndexRange {
    uint32_t first = 0, count = 0;
};

struct Batch {
    Look look;
    IndexRange triangles;
};

/// Which indices draw what.
struct BatchLayout {
    std::vector<Batch> batches;
    IndexRange outlines;  ///< Lines along the edges of flat faces.
    IndexRange
        wires;  ///< Lines across smooth or flat surfaces, for 2D views and the selection. They follow the outlines.
    Box bounds;
};

struct PackedBatches {
    std::vector<GpuVertex> vertices;
    std::vector<uint32_t> indices;
    BatchLayout layout;
};

class BatchPacker {
public:
    /// Adds these parts of what `ref` draws. Unless they are smooth, no account is taken of what lies around them.
    void add(const Scene& scene, NodeRef ref, Parts parts = {});
    /// Adds a patch of the terrain `ref`.
    void add(const Scene& scene, NodeRef ref, const TerrainPatch& patch);
    /// Moves everything into `packed`, whose memory is reused, and starts afresh.
    void finish(PackedBatches& packed);

private:
    void add_mesh_edges(const Mesh& mesh, const Smoothing* smoothing, uint32_t face, uint32_t base);
    void add_surface(const NodePtr& piece, const Surface& surface, NodeRef ref, const Parts& parts);
    std::vector<uint32_t>& triangles_for(const Look& look);

    Surfaces meshed_;
    std::vector<GpuVertex> vertices_;
    std::vector<Look> looks_;
    std::vector<std::vector<uint32_t>> triangles_;  ///< By look. Kept past `finish` for its memory.
    size_t latest_look_ = 0;
    std::vector<uint32_t> outlines_, wires_;
    Box bounds_;
};

}  // namespace trowel
