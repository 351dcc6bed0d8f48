#include "editor/render/surface_styles.h"

#include <fmt/format.h>
#include <glm/gtc/color_space.hpp>

#include <algorithm>

#include "editor/render/material_pool.h"

namespace trowel {
namespace {

bool glows(const GpuMaterial& material) {
    return material.emission.exists() || material.material.emission != glm::vec3(0);
}

bool is_ghost(const Material& material) {
    return material.tool != ToolMaterial::none && material.tool != ToolMaterial::sky;
}

bool is_see_through(const Look& look, const Material& material) {
    return look.decal || (look.has_own_alpha() && (material.transparency == Transparency::blended ||
                                                   material.blend_mode != BlendMode::mix || is_ghost(material)));
}

/// Where the pool has the images of this look: at one layer, or at each vertex's own.
std::optional<PoolPlace> place_in_pool(const Look& look, GpuMaterials& materials) {
    if (look.pool_page) return PoolPlace{*look.pool_page, 0};
    const PoolPlace* place = look.may_be_pooled() ? materials.pool().find(look.material) : nullptr;
    return place ? std::optional(*place) : std::nullopt;
}

}  // namespace

const GpuMaterial& SurfaceStyles::material_of(const Look& look) const {
    static const GpuMaterial plain;
    if (look.mapping == Mapping::marker || look.pool_page) return plain;
    return look.may_be_pooled() ? materials.get_pooled(look.material) : materials.get(look.material);
}

bool SurfaceStyles::is_drawn_in(ModelPass::Stage stage, const Look& look, const Material& material) const {
    // The game has nothing where a face is sky, and so shows the sky there.
    if (is_lit && material.tool == ToolMaterial::sky) return false;
    if (stage == ModelPass::shadow && look.mapping == Mapping::marker) return false;
    return is_see_through(look, material) == (stage == ModelPass::see_through);
}

std::string SurfaceStyles::defines(ModelPass::Stage stage, const Look& look, const GpuMaterial& material) const {
    if (stage == ModelPass::shadow)
        return look.has_own_alpha() && material.material.transparency == Transparency::cut
                   ? "#define SHADOW\n#define CUT\n"
                   : "#define SHADOW\n";
    std::string words = "#define PLAIN\n";
    if (look.mapping == Mapping::marker) {
        words = "#define MARKER\n";
    } else if (picture.mode != ViewMode::materials && !is_ghost(material.material)) {
        words = look.layers.empty() ? "#define INSPECT\n" : "#define INSPECT\n#define LAYERED\n";
        if (picture.mode == ViewMode::light_texels) words += "#define CHARTED\n";
    } else if (look.mapping == Mapping::terrain) {
        // A software renderer pays for a branch even where no pixel takes it.
        const bool is_detiled = std::ranges::any_of(look.layers, [](const auto& layer) { return layer.detile > 0; });
        words = fmt::format("#define TERRAIN {}\n{}", look.layers.size(), is_detiled ? "#define DETILED\n" : "");
    } else if (!look.blend.material.empty()) {
        words = glows(materials.get(look.blend.material)) || glows(material) ? "#define BLEND\n#define GLOW\n"
                                                                             : "#define BLEND\n";
    } else {
        if (glows(material)) words += "#define GLOW\n";
        if (material.material.transparency == Transparency::cut)
            words += material.material.dithered && !look.decal ? "#define CUT\n#define DITHER\n" : "#define CUT\n";
    }
    if (is_see_through(look, material.material)) words += "#define SEE_THROUGH\n";
    if (is_lit && look.mapping != Mapping::marker && !is_ghost(material.material))
        words += is_baked ? "#define LIT\n#define BAKED\n#define CHARTED\n" : "#define LIT\n";
    if (place_in_pool(look, materials)) words += "#define POOLED\n";
    return words;
}

void SurfaceStyles::set_look(Program& program, ModelPass::Stage stage, const Look& look, const GpuMaterial& own) const {
    const Material& material = own.material;
    std::array<glm::vec4, 4> tints{}, layers{};
    std::array<glm::vec3, 4> emissions{};
    const auto use_image = [&](int slot, const GpuMaterial& used) {
        bind(slot, used.albedo);
        tints[slot] = glm::convertSRGBToLinear(used.material.albedo);
    };
    const auto use_face_material = [&](int slot, const GpuMaterial& used) {
        use_image(slot, used);
        const glm::vec3 color = glm::convertSRGBToLinear(used.material.emission);
        const bool multiplies = used.material.emission_multiplies;
        if (used.emission.exists()) {
            bind(2 + slot, used.emission);
            emissions[2 * slot] = (multiplies ? color : glm::vec3(1)) * used.material.emission_energy;
        }
        if (!multiplies) emissions[2 * slot + 1] = color * used.material.emission_energy;
    };

    const auto size_of = [&](Name name) {
        return texture_size(header, name, materials.get(name).material.texture_size);
    };
    // Asking for a material may make a texture, which must not land on a unit that has been filled.
    glActiveTexture(GL_TEXTURE0 + depth_unit);
    for (const GroundLayer& layer : look.layers) materials.get(layer.material);
    if (!look.blend.material.empty()) materials.get(look.blend.material);

    const std::optional<PoolPlace> place = place_in_pool(look, materials);
    if (place) {
        materials.pool().set_uniforms(program, *place, pool_unit);
        program.set("uv_in_texels", look.mapping == Mapping::texels ? 1 : 0);
    } else if (!look.layers.empty()) {
        for (int k = 0; k < std::ssize(look.layers); ++k) {
            const GroundLayer& layer = look.layers[k];
            use_image(k, materials.get(layer.material));
            layers[k] = {layer.repeats_a_unit, layer.repeats_a_unit, layer.detile, layer.detile_sharpen};
        }
        program.set("layer_count", static_cast<int>(look.layers.size()));
        program.set("uv_transform", glm::vec4(glm::vec2(layers[0]), 0, 0));
    } else if (look.mapping != Mapping::marker) {
        const Blend& blend = look.blend;
        use_face_material(0, own);
        const Vec2 scale = look.mapping == Mapping::texels ? 1.0 / size_of(look.material) : Vec2(1);
        program.set("uv_transform", blend.material.empty() ? glm::vec4(scale * material.uv_scale, material.uv_offset)
                                                           : glm::vec4(scale, 0, 0));
        program.set("paint_strength", material.vertex_colors || !blend.material.empty() ? 1.0f : 0.0f);
        if (!blend.material.empty()) {
            use_face_material(1, materials.get(blend.material));
            layers[1] = glm::vec4(size_of(look.material) / size_of(blend.material) * double{blend.uv_scale},
                                  blend.detile, blend.detile_sharpen);
        }
    }
    const Vec2 pixels = place ? materials.pool().size_of(place->page) : own.pixels;
    program.set("texels_a_meter", glm::vec2(pixels * materials.units_per_meter));
    program.set("is_blend", look.blend.material.empty() ? 0 : 1);
    program.set("linear_blending", materials.renders_linearly && !is_ghost(material) ? 1 : 0);
    // Blends, terrain and decals are built with a shader of Trowel's, which takes none of this from the material.
    const bool is_own = look.has_own_alpha() && !look.decal && picture.mode == ViewMode::materials;
    const BlendMode blend_mode = is_own ? material.blend_mode : BlendMode::mix;
    const float roughness = !look.blend.material.empty() ? 0.9f : look.layers.empty() ? material.roughness : 1;
    program.set("own_finish", is_own ? finish_of(material) : glm::vec3(roughness, 0, 0));
    program.set("shading", (picture.shaded || is_lit) && !(is_own && material.unshaded) ? 1.0f : 0.0f);
    program.set("paint_is_srgb", is_own && !materials.renders_linearly ? 1 : 0);
    program.set("blend_mode", static_cast<int>(blend_mode));
    glBlendEquation(blend_mode == BlendMode::subtract ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD);
    program.set("tints", tints);
    program.set("layers", layers);
    program.set("emissions", emissions);
    program.set("alpha_threshold", material.alpha_threshold);
    const bool shows_alpha =
        material.transparency == Transparency::blended || (look.decal && material.transparency != Transparency::cut);
    program.set("opacity", is_ghost(material) ? glm::vec2(0, 0.4f) : glm::vec2(shows_alpha, !shows_alpha));
    const bool is_two_sided = look.decal || (material.cull == Cull::none && look.has_own_alpha());
    is_two_sided ? glDisable(GL_CULL_FACE) : glEnable(GL_CULL_FACE);
    glCullFace(material.cull == Cull::front && look.has_own_alpha() ? GL_FRONT : GL_BACK);
    // Faces give way to their edges, and to decals. One seen at a slant then lets the rim of a buried face through,
    // which shows as a streak in light and shade, so a lit picture with no edges does without.
    const bool is_bare = is_lit && !picture.edges && !has_selection && stage != ModelPass::shadow;
    glPolygonOffset(look.decal || is_bare ? 0 : 1, look.decal ? -4 : 2);
}

}  // namespace trowel
