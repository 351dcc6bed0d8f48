#pragma once

#include "editor/render/gl.h"
#include "engine/document/document.h"

namespace trowel {

/// The state of each node, in a texture, so that selecting or hiding meshes nothing.
class NodeFlags {
public:
    // As in place.glsl. Above `layer_shift` is a layer's number, and above `probe_shift` a row of BakedLight's probes.
    static constexpr uint32_t selected = 1, hidden = 2, dimmed = 4, layer_shift = 3, stale = 256, probe_shift = 9;

    /// Makes room for the map's nodes.
    void reserve(const Map& map);
    void follow(const Document& document, std::span<const NodeRef> changed);
    /// Changes only the bits in `mask`.
    void set(NodeRef ref, uint32_t mask, uint32_t bits);
    /// Returns the nodes whose flags have changed since the last call.
    std::vector<NodeRef> upload();

    uint32_t operator[](NodeRef ref) const { return flags_[ref]; }
    bool has_selected() const { return !selected_.empty(); }
    const Texture& texture() const { return texture_; }
    /// In sRGB, by number. 0 stands for no layer in particular.
    std::span<const glm::vec3> layer_colors() const { return layer_colors_; }

private:
    void refresh(const Map& map, NodeRef top);
    uint32_t layer_number(const Map& map, NodeRef ref);
    void refresh_layer_colors(const Map& map);
    void refresh_selection(const Document& document);

    std::vector<uint32_t> flags_;
    std::vector<NodeRef> selected_, changed_;
    size_t uploaded_ = 0;
    Texture texture_;
    NodeRef open_group_ = root;
    std::optional<Box> cordon_;
    std::array<NodeRef, 32> layers_{};  ///< By number.
    std::array<glm::vec3, 32> layer_colors_{};
};

}  // namespace trowel
