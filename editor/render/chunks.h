#pragma once

#include "editor/render/gl.h"
#include "engine/document/document.h"

namespace trowel {

class GpuGeometry;
class GpuModels;
class SceneLights;

/// A document on the GPU. An edit re-meshes the chunks that it touches, and selecting or hiding only changes a byte for
/// each node concerned.
class Chunks {
public:
    // The bits of those bytes, as in place.glsl.
    static constexpr uint8_t selected = 1, hidden = 2, dimmed = 4, layer_shift = 3;

    Chunks();
    ~Chunks();

    /// Follows one document for life, which has to be as it was then whenever a view is drawn.
    void sync(Document& document);

    /// Rises whenever the picture may have changed. No other document has the same number.
    uint64_t revision() const { return revision_; }
    std::span<const uint8_t> flags() const { return flags_; }
    const Texture& flag_texture() const { return flag_texture_; }
    // These fill their caches as they are drawn.
    GpuGeometry& geometry() const { return *geometry_; }
    GpuModels& models() const { return *models_; }
    const SceneLights& lights() const { return *lights_; }

    /// Of all that is meshed, sorted. It costs what there are batches, not faces.
    std::vector<Name> materials() const;
    /// In sRGB, by the number that the high bits of a node's byte hold. 0 stands for no layer in particular.
    std::span<const glm::vec3> layer_colors() const { return layer_colors_; }

private:
    void refresh_flags(const Document& document, NodeRef top);
    uint8_t layer_number(const Map& map, NodeRef ref);
    void refresh_layer_colors(const Map& map);
    void refresh_selection(const Document& document);
    void set_flags(NodeRef ref, uint8_t flags);
    void upload_flags();

    std::unique_ptr<GpuGeometry> geometry_;
    std::unique_ptr<GpuModels> models_;
    std::unique_ptr<SceneLights> lights_;

    std::vector<uint8_t> flags_;
    std::vector<NodeRef> flagged_selected_;
    size_t first_changed_flag_ = SIZE_MAX, last_changed_flag_ = 0, uploaded_flags_ = 0;
    Texture flag_texture_;

    std::optional<uint64_t> surroundings_revision_, selection_revision_, map_revision_;
    std::vector<Name> world_projected_;
    bool shows_bases_ = false;
    NodeRef open_group_ = root;
    std::optional<Box> cordon_;
    std::array<NodeRef, 32> layers_{};  ///< By number.
    std::array<glm::vec3, 32> layer_colors_{};
    uint64_t revision_ = 0;
};

}  // namespace trowel
