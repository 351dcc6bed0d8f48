#include "engine/export/lightmap_uvs.h"

#include <stb/stb_rect_pack.h>

#include <algorithm>

namespace trowel {
namespace {

/// Texels around each patch, so that filtering and denoising do not reach its neighbours.
constexpr int margin = 2;
constexpr double preferred_side = 2048;

struct FlatPatch {
    std::span<glm::vec2> uvs;
    glm::vec2 size{0};
};

/// Lays the patch flat, in metres from its own corner, with its first edge along u.
FlatPatch flatten(const GameBatch& batch, const Patch& patch, std::span<glm::vec2> batch_uvs) {
    const std::span vertices = std::span(batch.vertices).subspan(patch.first, patch.count);
    const std::span uvs = batch_uvs.subspan(patch.first, patch.count);
    const glm::vec3 normal = patch.normal;
    glm::vec3 across = glm::cross(normal, vertices[1].position - vertices[0].position);
    if (!has_area(across)) across = glm::cross(normal, glm::vec3(unit_axis((major_axis(normal) + 1) % 3)));
    across = glm::normalize(across);
    const glm::vec3 along = glm::cross(across, normal);
    glm::vec2 low(0), high(0);
    for (size_t at = 0; at < uvs.size(); ++at) {
        const glm::vec3 offset = vertices[at].position - vertices[0].position;
        uvs[at] = {glm::dot(offset, along), glm::dot(offset, across)};
        low = glm::min(low, uvs[at]);
        high = glm::max(high, uvs[at]);
    }
    for (glm::vec2& uv : uvs) uv -= low;
    return {uvs, high - low};
}

}  // namespace

LightmapUvs unwrap(std::span<const GameBatch> batches, double texel_size) {
    LightmapUvs result{.uvs = std::vector<std::vector<glm::vec2>>(batches.size())};
    std::vector<FlatPatch> charts;
    double area = 0;
    for (size_t at = 0; at < batches.size(); ++at) {
        result.uvs[at].resize(batches[at].vertices.size());
        for (const Patch& patch : batches[at].patches) {
            charts.push_back(flatten(batches[at], patch, result.uvs[at]));
            const Vec2 size = charts.back().size;
            area += size.x * size.y;
            texel_size = std::max({texel_size, size.x / preferred_side, size.y / preferred_side});
        }
    }
    const auto texel = static_cast<float>(std::max(texel_size, std::sqrt(area) / preferred_side));

    std::vector<stbrp_rect> places(charts.size());
    double texels = 0;
    for (size_t at = 0; at < charts.size(); ++at) {
        const glm::ivec2 size = glm::ivec2(glm::ceil(charts[at].size / texel)) + 2 * margin;
        places[at].w = size.x;
        places[at].h = size.y;
        texels += size.x * size.y;
        result.size.x = std::max(result.size.x, size.x);
    }
    result.size.x = std::max(result.size.x, static_cast<int>(std::sqrt(texels) * 1.05));
    stbrp_context packer;
    std::vector<stbrp_node> skyline(result.size.x);
    constexpr int any_height = 1 << 29;
    stbrp_init_target(&packer, result.size.x, any_height, skyline.data(), result.size.x);
    stbrp_pack_rects(&packer, places.data(), static_cast<int>(places.size()));
    for (const stbrp_rect& place : places) result.size.y = std::max(result.size.y, place.y + place.h);

    for (size_t at = 0; at < charts.size(); ++at)
        for (glm::vec2& uv : charts[at].uvs)
            uv = (uv / texel + glm::vec2(places[at].x + margin, places[at].y + margin)) / glm::vec2(result.size);
    return result;
}

}  // namespace trowel
