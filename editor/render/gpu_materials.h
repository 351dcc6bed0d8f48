#pragma once

#include "editor/render/gl.h"
#include "engine/project/material_loader.h"

namespace trowel {

struct GpuMaterial {
    Material material;
    Texture albedo;    ///< Always there: plain until the image has loaded, a placeholder if it is missing.
    Texture emission;  ///< Only if the material has such an image.
    bool loaded = false;
};

/// A project's materials as textures. Asking for one starts loading it.
class GpuMaterials {
public:
    /// `wake` is called on another thread when `update` has something to do.
    GpuMaterials(const Project& project, std::function<void()> wake);

    /// The reference stays valid, and its content changes as images arrive.
    const GpuMaterial& get(Name name, ImageDetail detail = ImageDetail::full);
    /// Uploads what has been loaded.
    void update();
    void set_anisotropic(bool on);

    MaterialLoader& loader() { return loader_; }
    /// Rises when what the views draw has changed.
    uint64_t revision() const { return revision_; }

private:
    Texture upload(const Image& image, ImageDetail detail, bool nearest) const;
    void apply_anisotropy(const Texture& texture) const;

    MaterialLoader loader_;
    std::unordered_map<Name, GpuMaterial> materials_, thumbnails_;
    bool anisotropic_ = true;
    uint64_t revision_ = 0;
};

}  // namespace trowel
