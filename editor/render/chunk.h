#pragma once

#include "editor/render/batches.h"
#include "editor/render/gl.h"

namespace trowel {

/// The nodes of one region, or a piece of one large node, on the GPU.
struct Chunk {
    std::vector<NodeRef> members;
    Parts parts;
    bool is_slice = false;  ///< Of its one member, for good.
    bool outdated = false;
    bool has_selection = false;
    BatchLayout layout;
    VertexArray vertex_array;
    Buffer vertices, indices;

    void upload(PackedBatches& packed);
};

/// Fills each chunk with what `pack` adds for its index. Unless there is little, it is packed on all cores.
void rebuild(std::span<Chunk* const> chunks, const std::function<void(size_t, BatchPacker&)>& pack);

}  // namespace trowel
