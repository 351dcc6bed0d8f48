#include "editor/ui/uv/uv_painter.h"

#include <imgui_internal.h>

#include "editor/ui/widgets.h"

namespace trowel {
namespace {

/// Further materials make do with their thumbnails.
constexpr size_t most_copies = 8;
constexpr int largest_copy = 2048;

Texture plain_copy(const GpuMaterial& source) {
    int level = 0;
    while ((std::max(source.pixels.x, source.pixels.y) >> level) > largest_copy) ++level;
    const glm::ivec2 size = glm::max(source.pixels >> level, 1);
    std::vector<uint8_t> pixels(4 * size.x * size.y);
    glBindTexture(GL_TEXTURE_2D, source.albedo.id());
    glGetTexImage(GL_TEXTURE_2D, level, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());

    Texture copy;
    glBindTexture(GL_TEXTURE_2D, copy.id());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);  // So that sides can be put between pixels.
    return copy;
}

}  // namespace

GLuint UvPainter::texture_of(Name material) {
    if (copies_.size() >= most_copies && !copies_.contains(material))
        return editor_.materials->get(material, ImageDetail::thumbnail).albedo.id();
    Copy& copy = copies_[material];
    const GpuMaterial& source = editor_.materials->get(material);
    const uint64_t revision = editor_.materials->revision();
    if (std::exchange(copy.revision, revision) != revision || !copy.texture.exists()) copy.texture = plain_copy(source);
    copy.in_use = true;
    return copy.texture.id();
}

void UvPainter::paint_patch(const UvPatch& patch, bool is_image, float brightness, const View& view, ImVec2 corner) {
    const Material& material = editor_.materials->get(patch.material).material;
    const Vec2 scale = is_image ? Vec2(1) : material.uv_scale, offset = is_image ? Vec2(0) : material.uv_offset;
    const Vec2 whole_repeats = glm::floor(patch.repeats[0] * scale);  // Left out, for single precision.
    const glm::vec3 tint = glm::vec3(material.albedo) * brightness;
    const ImU32 color = ImGui::GetColorU32({tint.r, tint.g, tint.b, 1});
    const Vec2 origin = canvas_point(view, Vec2(0));

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.PushTextureID(texture_id(texture_of(patch.material)));
    for (size_t k = 0; k < patch.triangles.size(); ++k) {
        if (k % 3 == 0) draw.PrimReserve(3, 3);
        const glm::vec2 at = (patch.corners[patch.triangles[k]] - origin) * view.camera.zoom;
        const glm::vec2 uv = patch.repeats[patch.triangles[k]] * scale + offset - whole_repeats;
        draw.PrimVtx(corner + ImVec2(at.x, at.y), {uv.x, uv.y}, color);
    }
    draw.PopTextureID();
}

void UvPainter::paint(const UvMode& mode, const View& view, ImVec2 corner) {
    std::erase_if(copies_, [](const auto& entry) { return !entry.second.in_use; });
    for (auto& [name, copy] : copies_) copy.in_use = false;
    const std::vector<UvPatch> patches = mode.patches();
    if (const std::optional<UvBackdrop> backdrop = mode.backdrop()) {
        const TexelBox seen{canvas_point(view, Vec2(0)), canvas_point(view, view.size)};
        UvPatch patch{.material = backdrop->material, .triangles = {0, 1, 2, 0, 2, 3}};
        for (const Vec2& point : corners_of(backdrop->is_image ? mode.extent() : seen)) {
            patch.corners.push_back(point);
            patch.repeats.push_back(backdrop->to_repeats(point));
        }
        paint_patch(patch, backdrop->is_image, backdrop->is_image ? 1 : patches.empty() ? 0.6f : 0.4f, view, corner);
    }
    for (const UvPatch& patch : patches) paint_patch(patch, false, 1, view, corner);
}

}  // namespace trowel
