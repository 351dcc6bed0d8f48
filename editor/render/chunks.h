#pragma once

#include "editor/render/batches.h"
#include "editor/render/gl.h"
#include "engine/document/document.h"

namespace trowel {

/// The nodes of one region, or a slice of one large node, on the GPU.
struct Chunk {
    std::vector<NodeRef> members;
    Parts parts;
    bool outdated = false;
    bool has_selection = false;
    BatchLayout layout;
    VertexArray vertex_array;
    Buffer vertices, indices;

    void upload(PackedBatches& packed);
};

/// A document's geometry on the GPU. An edit re-meshes the chunks that it touches, and selecting or hiding only changes
/// a byte for each node concerned.
class Chunks {
public:
    // The bits of those bytes, as in place.glsl.
    static constexpr uint8_t selected = 1, hidden = 2, dimmed = 4, layer_shift = 3;

    /// Follows one document for life.
    void sync(Document& document);

    /// Rises whenever the picture may have changed.
    uint64_t revision() const { return revision_; }
    const Texture& flag_texture() const { return flag_texture_; }
    /// Holds the selected faces a second time, to be drawn over the rest.
    const Chunk& selected_faces() const { return selected_faces_; }

    /// Of all that is meshed, sorted. It costs what there are batches, not faces.
    std::vector<Name> materials() const;
    /// In sRGB, by the number that the high bits of a node's byte hold. 0 stands for no layer in particular.
    std::span<const glm::vec3> layer_colors() const { return layer_colors_; }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const auto& [cell, chunk] : cells_) visit(chunk);
        for (const auto& [ref, slices] : large_nodes_)
            for (const Chunk& chunk : slices) visit(chunk);
    }

private:
    void place(const Scene& scene, NodeRef ref);
    void mark_outdated(Chunk& chunk);
    void rebuild_outdated(const Scene& scene);
    void refresh_flags(const Document& document, NodeRef top);
    uint8_t layer_number(const Map& map, NodeRef ref);
    void refresh_layer_colors(const Map& map);
    void refresh_selection(const Document& document);
    void set_flags(NodeRef ref, uint8_t flags);
    void upload_flags();

    std::unordered_map<uint64_t, Chunk> cells_;
    std::map<NodeRef, std::vector<Chunk>> large_nodes_;
    std::vector<Chunk*> cell_of_;  ///< By node.
    std::vector<NodePtr> meshed_;  ///< By node: the brush or mesh that its chunk shows.
    std::vector<Chunk*> outdated_;
    Chunk selected_faces_;
    BatchPacker packer_;
    std::array<PackedBatches, 16> packed_;

    std::vector<uint8_t> flags_;
    std::vector<NodeRef> flagged_selected_;
    size_t first_changed_flag_ = SIZE_MAX, last_changed_flag_ = 0, uploaded_flags_ = 0;
    Texture flag_texture_;

    std::optional<uint64_t> surroundings_revision_, selection_revision_, map_revision_;
    std::vector<Name> world_projected_;
    NodeRef open_group_ = root;
    std::optional<Box> cordon_;
    std::array<NodeRef, 32> layers_{};  ///< By number.
    std::array<glm::vec3, 32> layer_colors_{};
    uint64_t revision_ = 0;
};

}  // namespace trowel
