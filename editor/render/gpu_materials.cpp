#include "editor/render/gpu_materials.h"

#include <algorithm>

#include "editor/render/material_pool.h"
#include "editor/render/placeholder.h"

namespace trowel {
namespace {

/// The loader is given only a few at a time, so that those that have scrolled past are never read.
constexpr size_t most_thumbnails_under_way = 16;
/// Up to this many materials are drawn with a call each, which is a little quicker than the pool.
constexpr size_t most_unpooled = 100;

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
      loader_(project, std::move(wake)),
      pool_(std::make_unique<MaterialPool>()) {}

GpuMaterials::~GpuMaterials() = default;

const GpuMaterial& GpuMaterials::get(Name name, ImageDetail detail) {
    if (detail == ImageDetail::thumbnail) return thumbnail(name);
    const GpuMaterial& found = get_pooled(name);
    if (!found.albedo.exists())
        materials_[name].albedo = upload(pool_->read(*pool_->find(name)), detail, found.material.nearest);
    return found;
}

const GpuMaterial& GpuMaterials::get_pooled(Name name) {
    const auto [entry, is_new] = materials_.try_emplace(name);
    if (is_new) {
        entry->second.albedo = upload(waiting_image(), ImageDetail::full, false);
        loader_.request(name, ImageDetail::full);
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

void GpuMaterials::store(LoadedMaterial& loaded, GpuMaterial& stored) {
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
    // One whose files have changed is being worked on, and gets a texture of its own.
    const bool is_reloaded = std::exchange(stored.loaded, true);
    if (loaded.detail != ImageDetail::full) return;
    pool_->remove(loaded.name);
    if (is_reloaded || materials_.size() <= most_unpooled || !MaterialPool::takes(stored)) return;
    pool_->add(loaded.name, stored, anisotropic_);
    stored.albedo = {};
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
    for (const auto& [name, entry] : materials_) {
        if (!entry.albedo.exists()) continue;
        glBindTexture(GL_TEXTURE_2D, entry.albedo.id());
        set_filters(GL_TEXTURE_2D, entry.material.nearest, on);
    }
    pool_->set_anisotropic(on);
    ++revision_;
}

size_t GpuMaterials::bytes() const {
    size_t sum = pool_->bytes();
    for (const auto& [name, entry] : materials_)
        sum += texture_bytes(entry.pixels) * (entry.albedo.exists() + entry.emission.exists());
    return sum;
}

Texture GpuMaterials::upload(const Image& image, ImageDetail detail, bool nearest) const {
    Texture texture;
    glBindTexture(GL_TEXTURE_2D, texture.id());
    // The views filter and blend in linear light, as Godot does. The interface shows thumbnails as they are.
    const GLint format = detail == ImageDetail::full ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    glTexImage2D(GL_TEXTURE_2D, 0, format, image.size.x, image.size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image.pixels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    set_filters(GL_TEXTURE_2D, nearest, anisotropic_ && detail == ImageDetail::full);
    return texture;
}

}  // namespace trowel
