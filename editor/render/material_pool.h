#pragma once

#include "editor/render/gpu_materials.h"
#include "editor/render/look.h"

namespace trowel {

/// The images of plain materials as layers of array textures, so that one call draws all the materials of a page.
class MaterialPool {
public:
    /// A vertex has a byte for its layer.
    static constexpr uint32_t page_layers = 256;

    MaterialPool();

    /// Whether a material's image and a row of numbers are all there is to drawing it.
    static bool takes(const GpuMaterial& material);

    /// Copies the material's `albedo`.
    void add(Name name, const GpuMaterial& material, bool anisotropic);
    void remove(Name name);
    std::shared_ptr<const PoolPlaces> places() const { return places_; }
    const PoolPlace* find(Name name) const { return places_->find(name); }
    glm::ivec2 size_of(uint32_t page) const { return pages_[page].size; }
    Image read(const PoolPlace& place) const;
    void set_anisotropic(bool on);

    /// Brings the rows up to date with the sizes that the map gives its materials.
    void prepare(const MapHeader& header, GpuMaterials& materials);
    /// The page's images take unit 0.
    void set_uniforms(Program& program, const PoolPlace& first, int row_unit) const;

    size_t bytes() const;

private:
    struct Page {
        glm::ivec2 size;
        bool nearest;
        uint32_t capacity, used = 0;
        Texture images;
    };

    uint32_t page_with_room(const GpuMaterial& material, bool anisotropic);

    std::vector<Page> pages_;
    const std::shared_ptr<PoolPlaces> places_ = std::make_shared<PoolPlaces>();
    BufferTexture rows_;
    std::optional<std::vector<std::pair<Name, Vec2>>> sizes_in_rows_;  ///< Nothing while the rows are outdated.
};

/// Of a texture of this size with its mipmaps.
inline size_t texture_bytes(glm::ivec2 size) {
    return size_t{16} * size.x * size.y / 3;
}

/// Those that the map gives materials in place of their own.
std::vector<std::pair<Name, Vec2>> texture_sizes(const MapHeader& header);

/// Roughness, how metallic, and 1 for Burley's diffuse or 0 for Lambert's, of a face with just this material.
glm::vec3 finish_of(const Material& material);

}  // namespace trowel
