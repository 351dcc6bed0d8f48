#pragma once

#include "editor/render/gl.h"
#include "engine/project/material_loader.h"

namespace trowel {

class MaterialPool;

struct GpuMaterial {
    Material material;
    Texture albedo;        ///< Plain until the image has loaded, a placeholder if it is missing.
    Texture emission;      ///< Only if the material has such an image.
    glm::ivec2 pixels{1};  ///< Of the albedo texture.
    bool loaded = false;
};

/// A project's materials as textures. Asking for one starts loading it.
class GpuMaterials {
public:
    /// Past this many, the thumbnails that have been out of sight longest are dropped.
    static constexpr size_t most_thumbnails = 512;

    /// `wake` is called on another thread when `update` has something to do.
    GpuMaterials(const Project& project, std::function<void()> wake);
    ~GpuMaterials();

    /// Its content changes as images arrive. A thumbnail is only loaded and kept while it is asked for in every frame,
    /// and is only valid until the next `update`.
    const GpuMaterial& get(Name name, ImageDetail detail = ImageDetail::full);
    /// The same in full, but one that is in the pool may have no `albedo`.
    const GpuMaterial& get_pooled(Name name);
    /// Uploads what has been loaded. Call at the start of a frame.
    void update();
    void set_anisotropic(bool on);
    Texture upload(const Image& image, ImageDetail detail, bool nearest) const;

    MaterialPool& pool() { return *pool_; }
    /// About how much of the GPU's memory the full images take.
    size_t bytes() const;
    MaterialLoader& loader() { return loader_; }
    /// Rises when what the views draw has changed.
    uint64_t revision() const { return revision_; }
    size_t thumbnail_count() const { return thumbnails_.size(); }

    const double units_per_meter;
    /// Whether the project's renderer mixes glass and vertex colours in linear light. Compatibility uses sRGB.
    const bool renders_linearly;

private:
    struct Thumbnail : GpuMaterial {
        bool requested = false;
        uint64_t last_frame = 0;
    };

    const GpuMaterial& thumbnail(Name name);
    void store(LoadedMaterial& loaded, GpuMaterial& stored);
    void drop_old_thumbnails();

    MaterialLoader loader_;
    std::unique_ptr<MaterialPool> pool_;
    std::unordered_map<Name, GpuMaterial> materials_;
    std::unordered_map<Name, Thumbnail> thumbnails_;
    size_t thumbnails_under_way_ = 0;
    uint64_t frame_ = 0;
    bool anisotropic_ = true;
    uint64_t revision_ = 0;
};

}  // namespace trowel
