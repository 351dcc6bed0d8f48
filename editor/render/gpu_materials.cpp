#include "editor/render/gpu_materials.h"

#include <algorithm>

#include "editor/render/placeholder.h"

namespace trowel {
namespace {

/// The loader is given only a few at a time, so that those that have scrolled past are never read.
constexpr size_t most_thumbnails_under_way = 16;

Image waiting_image() {
    return {{1, 1}, {110, 113, 120, 255}};
}

bool uses_compatibility_renderer(const Project& project) {
    const Result<std::string> text = read_file(project.root / "project.godot");
    return text && text->find("\nrenderer/rendering_method=\"gl_compatibility\"") != std::string::npos;
}

}  // namespace

GpuMaterials::GpuMaterials(const Project& project, std::function<void()> wake)
    : units_per_meter(project.settings.units_per_meter),
      renders_linearly(!uses_compatibility_renderer(project)),
      loader_(project, std::move(wake)) {}

const GpuMaterial& GpuMaterials::get(Name name, ImageDetail detail) {
    if (detail == ImageDetail::thumbnail) return thumbnail(name);
    const auto [entry, is_new] = materials_.try_emplace(name);
    if (is_new) {
        entry->second.albedo = upload(waiting_image(), detail, false);
        loader_.request(name, detail);
    }
    return entry->second;
}

const GpuMaterial& GpuMaterials::thumbnail(Name name) {
    Thumbnail& entry = thumbnails_[name];
    if (!entry.albedo.exists()) entry.albedo = upload(waiting_image(), ImageDetail::thumbnail, false);
    entry.last_frame = frame_;
    if (!entry.requested && thumbnails_under_way_ < most_thumbnails_under_way) {
        entry.requested = true;
        ++thumbnails_under_way_;
        loader_.request(name, ImageDetail::thumbnail);
    }
    return entry;
}

void GpuMaterials::update() {
    for (LoadedMaterial& loaded : loader_.take_loaded()) {
        if (loaded.detail == ImageDetail::full) {
            store(loaded, materials_[loaded.name]);
            ++revision_;
        } else if (const auto found = thumbnails_.find(loaded.name);
                   found != thumbnails_.end() && found->second.requested) {
            thumbnails_under_way_ -= !found->second.loaded;
            store(loaded, found->second);
        }
    }
    drop_old_thumbnails();
    ++frame_;
}

void GpuMaterials::store(LoadedMaterial& loaded, GpuMaterial& stored) const {
    Material& material = loaded.material;
    const bool is_bare_tool = material.tool != ToolMaterial::none && loaded.albedo.empty();
    if (!material.problem.empty() || is_bare_tool) {
        loaded.albedo = placeholder_image(loaded.name, material.tool);
        material = {.tool = material.tool, .problem = material.problem, .texture_size = material.texture_size};
    } else if (loaded.albedo.empty()) {
        loaded.albedo = {{1, 1}, {255, 255, 255, 255}};
    }
    stored.albedo = upload(loaded.albedo, loaded.detail, material.nearest);
    stored.emission = loaded.emission.empty() ? Texture() : upload(loaded.emission, loaded.detail, material.nearest);
    stored.pixels = loaded.albedo.size;
    stored.material = std::move(material);
    stored.loaded = true;
}

void GpuMaterials::drop_old_thumbnails() {
    if (thumbnails_.size() <= most_thumbnails) return;
    std::vector<std::pair<uint64_t, Name>> idle;
    for (const auto& [name, entry] : thumbnails_)
        if (entry.last_frame != frame_ && entry.requested == entry.loaded) idle.emplace_back(entry.last_frame, name);
    std::ranges::sort(idle, {}, &std::pair<uint64_t, Name>::first);
    idle.resize(std::min(idle.size(), thumbnails_.size() - most_thumbnails));
    for (const auto& [frame, name] : idle)
        if (thumbnails_.extract(name).mapped().loaded) loader_.forget_thumbnail(name);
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
