#pragma once

#include "editor/render/gl.h"
#include "engine/document/document.h"

namespace trowel {

class BakedLight;
class GpuGeometry;
class GpuModels;
struct LightMap;
class NodeFlags;
class SceneLights;

/// What a bake no longer lights.
struct StaleNodes {
    std::vector<NodeRef> nodes;  ///< Reshaped, moved or added since. Sorted.
    size_t removed = 0;
};

/// A document on the GPU. An edit re-meshes the chunks that it touches, and selecting or hiding only changes the flags
/// of the nodes concerned.
class Chunks {
public:
    Chunks();
    ~Chunks();

    /// Follows one document for life, which has to be as it was then whenever a view is drawn.
    void sync(Document& document);

    /// Rises whenever the picture may have changed. No other document has the same number.
    uint64_t revision() const { return revision_; }
    const NodeFlags& flags() const { return *flags_; }
    // These fill their caches as they are drawn.
    GpuGeometry& geometry() const { return *geometry_; }
    GpuModels& models() const { return *models_; }
    const SceneLights& lights() const { return *lights_; }
    const BakedLight& baked() const { return *baked_; }

    /// Of all that is meshed, sorted. It costs what there are batches, not faces.
    std::vector<Name> materials() const;
    /// By the bake that is shown. Empty without one.
    const StaleNodes& stale() const;

    /// From the next `sync`, shown in place of the map's own light map. One with the same charts meshes nothing again.
    std::shared_ptr<const LightMap> bake_in_progress;
    /// The charts for ViewMode::light_texels. While they are here, no bake is shown.
    std::shared_ptr<const LightMap> texel_layout;

private:
    struct Seen;

    std::unique_ptr<NodeFlags> flags_;
    std::unique_ptr<BakedLight> baked_;
    std::unique_ptr<GpuGeometry> geometry_;
    std::unique_ptr<GpuModels> models_;
    std::unique_ptr<SceneLights> lights_;
    std::unique_ptr<Seen> seen_;
    uint64_t revision_ = 0;
};

}  // namespace trowel
