#pragma once

#include "editor/render/model_pass.h"
#include "engine/surfaces/scene.h"

namespace trowel {

/// The models of a document's entities and scatter sets on the GPU, drawn instanced in batches of one model in one
/// cell. An edit uploads only the instances that it changes.
class GpuModels {
public:
    GpuModels();
    ~GpuModels();

    /// `changed` is sorted, and may be empty or name nodes that are gone. With `afresh` it names all, and the project
    /// may have been read again. Returns whether the picture has changed.
    bool sync(const Scene& scene, std::span<const NodeRef> changed, bool afresh);
    void draw(ModelPass& pass);
    /// How many `draw` would have for all materials.
    size_t triangles_in(const ModelPass& pass) const;
    /// Whether images are still being read, which a later `sync` takes in.
    bool is_loading() const;

private:
    class Batches;
    std::unique_ptr<Batches> batches_;
};

}  // namespace trowel
