#include "editor/render/material_pool.h"

#include <glm/gtc/color_space.hpp>

namespace trowel {
namespace {

constexpr size_t most_page_bytes = size_t{256} << 20;

uint64_t new_pool_generation() {
    static uint64_t latest = 0;
    return ++latest;
}

/// Visits each level and its size.
template <class Visit>
void for_each_mipmap(glm::ivec2 size, const Visit& visit) {
    for (int level = 0; std::max(size.x, size.y) >> level > 0; ++level) visit(level, glm::max(size >> level, 1));
}

}  // namespace

std::vector<std::pair<Name, Vec2>> texture_sizes(const MapHeader& header) {
    std::vector<std::pair<Name, Vec2>> sizes;
    for (const auto& [name, settings] : header.textures)
        if (settings.size) sizes.emplace_back(name, *settings.size);
    return sizes;
}

glm::vec3 finish_of(const Material& material) {
    return {material.roughness, !material.is_shader && material.metallic_image.empty() ? material.metallic : 0,
            !material.is_shader};
}

MaterialPool::MaterialPool() {
    places_->generation = new_pool_generation();
}

bool MaterialPool::takes(const GpuMaterial& candidate) {
    const Material& material = candidate.material;
    return material.tool == ToolMaterial::none && material.transparency == Transparency::opaque &&
           material.blend_mode == BlendMode::mix && material.cull == Cull::back && !material.unshaded &&
           material.emission == glm::vec3(0) && !candidate.emission.exists() &&
           8 * texture_bytes(candidate.pixels) <= most_page_bytes;
}

uint32_t MaterialPool::page_with_room(const GpuMaterial& material, bool anisotropic) {
    // Each page of a kind is as large as all before it, which keeps both their number and their waste small.
    size_t capacity = 0;
    for (uint32_t index = 0; index < pages_.size(); ++index) {
        const Page& page = pages_[index];
        if (page.size != material.pixels || page.nearest != material.material.nearest) continue;
        if (page.used < page.capacity) return index;
        capacity += page.capacity;
    }
    const size_t each = texture_bytes(material.pixels);
    capacity = std::min(
        {std::max({capacity, most_page_bytes / 64 / each, size_t{2}}), size_t{page_layers}, most_page_bytes / each});
    const Page& page =
        pages_.emplace_back(Page{material.pixels, material.material.nearest, static_cast<uint32_t>(capacity)});
    glBindTexture(GL_TEXTURE_2D_ARRAY, page.images.id());
    for_each_mipmap(page.size, [&](int level, glm::ivec2 size) {
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_SRGB8_ALPHA8, size.x, size.y, static_cast<GLsizei>(capacity), 0,
                     GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    });
    set_filters(GL_TEXTURE_2D_ARRAY, page.nearest, anisotropic);
    return static_cast<uint32_t>(pages_.size() - 1);
}

void MaterialPool::add(Name name, const GpuMaterial& material, bool anisotropic) {
    const uint32_t index = page_with_room(material, anisotropic);
    Page& page = pages_[index];
    const PoolPlace place = places_->by_name[name] = {index, page.used++};
    // Through a buffer the copy stays on the GPU. Making mipmaps in the array would make every layer's again.
    const Buffer between;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, between.id());
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, between.id());
    glBufferData(GL_PIXEL_PACK_BUFFER, GLsizeiptr{4} * page.size.x * page.size.y, nullptr, GL_STREAM_COPY);
    glBindTexture(GL_TEXTURE_2D, material.albedo.id());
    glBindTexture(GL_TEXTURE_2D_ARRAY, page.images.id());
    for_each_mipmap(page.size, [&](int level, glm::ivec2 size) {
        glGetTexImage(GL_TEXTURE_2D, level, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, static_cast<GLint>(place.layer), size.x, size.y, 1, GL_RGBA,
                        GL_UNSIGNED_BYTE, nullptr);
    });
    sizes_in_rows_.reset();
}

void MaterialPool::remove(Name name) {
    if (places_->by_name.erase(name) > 0) places_->generation = new_pool_generation();
}

Image MaterialPool::read(const PoolPlace& place) const {
    const Page& page = pages_[place.page];
    GLint bound = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &bound);
    const Framebuffer reader;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, reader.id());
    glFramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, page.images.id(), 0,
                              static_cast<GLint>(place.layer));
    Image image{page.size, std::vector<uint8_t>(size_t{4} * page.size.x * page.size.y)};
    glReadPixels(0, 0, page.size.x, page.size.y, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    glBindFramebuffer(GL_READ_FRAMEBUFFER, bound);
    return image;
}

void MaterialPool::set_anisotropic(bool on) {
    for (const Page& page : pages_) {
        glBindTexture(GL_TEXTURE_2D_ARRAY, page.images.id());
        set_filters(GL_TEXTURE_2D_ARRAY, page.nearest, on);
    }
}

void MaterialPool::prepare(const MapHeader& header, GpuMaterials& materials) {
    if (pages_.empty()) return;
    const std::vector<std::pair<Name, Vec2>> sizes = texture_sizes(header);
    if (std::exchange(sizes_in_rows_, sizes) == sizes) return;
    // As in surface.vert.
    std::vector<std::array<glm::vec4, 3>> rows(pages_.size() * page_layers);
    for (const auto& [name, place] : places_->by_name) {
        const Material& material = materials.get_pooled(name).material;
        const glm::vec3 finish = finish_of(material);
        const float switches = (material.vertex_colors ? 1 : 0) + 2 * finish.z;
        rows[place.page * page_layers + place.layer] = {
            glm::vec4(material.uv_scale, material.uv_offset),
            glm::vec4(glm::convertSRGBToLinear(glm::vec3(material.albedo)), switches),
            glm::vec4(finish.x, finish.y, 1.0 / texture_size(header, name, material.texture_size))};
    }
    rows_.fill(GL_RGBA32F, rows);
}

void MaterialPool::set_uniforms(Program& program, const PoolPlace& first, int row_unit) const {
    bind(0, pages_[first.page].images, GL_TEXTURE_2D_ARRAY);
    rows_.bind(row_unit);
    program.set("pool_rows", row_unit);
    program.set("pool_start", glm::ivec2(first.page * page_layers, first.layer));
}

size_t MaterialPool::bytes() const {
    size_t sum = 0;
    for (const Page& page : pages_) sum += page.capacity * texture_bytes(page.size);
    return sum;
}

}  // namespace trowel
