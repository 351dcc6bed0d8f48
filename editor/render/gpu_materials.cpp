#include "editor/render/gpu_materials.h"

#include "editor/render/placeholder.h"

namespace trowel {

GpuMaterials::GpuMaterials(const Project& project, std::function<void()> wake) : loader_(project, std::move(wake)) {}

const GpuMaterial& GpuMaterials::get(Name name, ImageDetail detail) {
    const auto [entry, is_new] = (detail == ImageDetail::full ? materials_ : thumbnails_).try_emplace(name);
    if (is_new) {
        entry->second.albedo = upload({{1, 1}, {110, 113, 120, 255}}, detail, false);
        loader_.request(name, detail);
    }
    return entry->second;
}

void GpuMaterials::update() {
    for (LoadedMaterial& loaded : loader_.take_loaded()) {
        Material& material = loaded.material;
        const bool is_bare_tool = material.tool != ToolMaterial::none && loaded.albedo.empty();
        if (!material.problem.empty() || is_bare_tool) {
            loaded.albedo = placeholder_image(loaded.name, material.tool);
            material = {.tool = material.tool, .problem = material.problem, .texture_size = material.texture_size};
        } else if (loaded.albedo.empty()) {
            loaded.albedo = {{1, 1}, {255, 255, 255, 255}};
        }
        GpuMaterial& stored = (loaded.detail == ImageDetail::full ? materials_ : thumbnails_)[loaded.name];
        stored.albedo = upload(loaded.albedo, loaded.detail, material.nearest);
        stored.emission =
            loaded.emission.empty() ? Texture() : upload(loaded.emission, loaded.detail, material.nearest);
        stored.material = std::move(material);
        stored.loaded = true;
        revision_ += loaded.detail == ImageDetail::full;
    }
}

void GpuMaterials::set_anisotropic(bool on) {
    if (std::exchange(anisotropic_, on) == on) return;
    for (const auto& [name, material] : materials_) apply_anisotropy(material.albedo);
    ++revision_;
}

void GpuMaterials::apply_anisotropy(const Texture& texture) const {
    if (!GLAD_GL_EXT_texture_filter_anisotropic) return;
    float most = 1;
    if (anisotropic_) glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &most);
    glBindTexture(GL_TEXTURE_2D, texture.id());
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, most);
}

Texture GpuMaterials::upload(const Image& image, ImageDetail detail, bool nearest) const {
    Texture texture;
    glBindTexture(GL_TEXTURE_2D, texture.id());
    // The views filter and blend in linear light, as Godot does. The interface shows thumbnails as they are.
    const GLint format = detail == ImageDetail::full ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    glTexImage2D(GL_TEXTURE_2D, 0, format, image.size.x, image.size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image.pixels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    if (detail == ImageDetail::full) apply_anisotropy(texture);
    return texture;
}

}  // namespace trowel
