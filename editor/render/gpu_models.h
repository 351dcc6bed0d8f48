#pragma once

#include "editor/render/model_pass.h"
#include "engine/surfaces/scene.h"

namespace trowel {

/// The models of a document's entities and scatter sets on the GPU.
class GpuModels {
public:
    /// `changed` is sorted, and may be empty or name nodes that are gone. With `afresh` it names all, and the project
    /// may have been read again. Returns whether the picture has changed.
    bool sync(const Scene& scene, std::span<const NodeRef> changed, bool afresh);
    void draw(ModelPass& pass);
};

}  // namespace trowel
