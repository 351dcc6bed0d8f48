#include "editor/render/view_renderer.h"

#include <glm/gtc/color_space.hpp>

#include <algorithm>

#include "editor/render/daylight.h"
#include "editor/render/gpu_geometry.h"
#include "editor/render/gpu_models.h"
#include "editor/render/scene_lights.h"
#include "editor/render/sun_shadows.h"

namespace trowel {
namespace {

constexpr glm::vec3 paper(0.105f, 0.113f, 0.133f);
constexpr float edge_fade_distance = 2400;
constexpr int flag_unit = 4, shadow_unit = 5, light_unit = 6;
constexpr const char* instanced = "#define INSTANCED\n";

void draw_range(GLenum mode, IndexRange range) {
    glDrawElements(mode, static_cast<GLsizei>(range.count), GL_UNSIGNED_INT, buffer_offset(size_t{4} * range.first));
}

void enable(GLenum capability, bool on) {
    on ? glEnable(capability) : glDisable(capability);
}

bool glows(const GpuMaterial& material) {
    return material.emission.exists() || material.material.emission != glm::vec3(0);
}

/// Blends and terrain are opaque whatever their materials say.
bool has_own_alpha(const Look& look) {
    return look.blend.material.empty() && look.mapping != Mapping::terrain && look.mapping != Mapping::marker;
}

bool is_ghost(const Material& material) {
    return material.tool != ToolMaterial::none && material.tool != ToolMaterial::sky;
}

bool is_see_through(const Look& look, const Material& material) {
    return look.decal || (has_own_alpha(look) && (material.transparency == Transparency::blended ||
                                                  material.blend_mode != BlendMode::mix || is_ghost(material)));
}

/// The chunks to draw at one place, and which of their nodes.
struct Pass {
    std::vector<const Chunk*> chunks;
    std::vector<Plane> volume;
    std::optional<glm::dmat4> clip_matrix;  ///< In place of the view's.
    Vec3 shift{0};
    uint32_t mask = NodeFlags::hidden, flags = 0;
    std::optional<glm::vec4> wire_color;  ///< In place of a faint one of the outlines'.
    bool by_layer = false;                ///< Its edges take their layers' colours.
};

}  // namespace

/// What is kept from one picture to the next.
struct ViewRenderer::Kit {
    std::map<std::string, Program, std::less<>> programs;
    VertexArray no_vertices;
    SunShadows shadows;
    LightClusters lights;
};

/// The drawing of one picture.
class ViewRenderer::Frame {
public:
    Frame(Kit& kit, const Picture& picture, const Chunks& chunks, GpuMaterials& materials, const MapHeader& header)
        : kit_(kit), picture_(picture), chunks_(chunks), materials_(materials), header_(header) {}

    void draw();

private:
    const GpuMaterial& material_of(const Look& look) const {
        static const GpuMaterial none;
        return look.mapping == Mapping::marker ? none : materials_.get(look.material);
    }
    Vec2 size_of(Name name) const { return texture_size(header_, name, materials_.get(name).material.texture_size); }

    Program& program(const std::string& name, const std::string& defines = {});
    bool is_drawn_in(ModelPass::Stage stage, const Look& look, const Material& material) const;
    std::string surface_defines(ModelPass::Stage stage, const Look& look, const GpuMaterial& material) const;
    /// What stays where it is, and what is selected, wherever it is being dragged.
    std::array<Pass, 2> passes_in(const std::vector<Plane>& volume) const;
    void draw_both(const std::array<Pass, 2>& passes, ModelPass::Stage stage);
    void prepare_lighting();
    void set_placement(Program& program, const Pass& pass);
    void set_look(Program& program, const Look& look, const GpuMaterial& own);
    void set_up_surfaces(Program& program, const Pass& pass);
    void draw_models(const Pass& pass, ModelPass::Stage stage, std::function<bool(const GpuMaterial&)> use);
    void draw_surfaces(const Pass& pass, ModelPass::Stage stage);
    void draw_edges(const Pass& pass, const glm::vec4& color, bool with_wires, float fade_distance = 0);
    void draw_selection(const Pass& objects, const Pass& faces);
    void draw_backdrop();

    Kit& kit_;
    const Picture& picture_;
    const Chunks& chunks_;
    GpuMaterials& materials_;
    const MapHeader& header_;
    std::optional<Daylight> daylight_;  ///< In the lit view.
};

Program& ViewRenderer::Frame::program(const std::string& name, const std::string& defines) {
    return kit_.programs.try_emplace(name + defines, name, defines).first->second;
}

bool ViewRenderer::Frame::is_drawn_in(ModelPass::Stage stage, const Look& look, const Material& material) const {
    // The game has nothing where a face is sky, and so shows the sky there.
    if (daylight_ && material.tool == ToolMaterial::sky) return false;
    if (stage == ModelPass::shadow && look.mapping == Mapping::marker) return false;
    return is_see_through(look, material) == (stage == ModelPass::see_through);
}

std::string ViewRenderer::Frame::surface_defines(ModelPass::Stage stage, const Look& look,
                                                 const GpuMaterial& material) const {
    if (stage == ModelPass::shadow)
        return has_own_alpha(look) && material.material.transparency == Transparency::cut
                   ? "#define SHADOW\n#define CUT\n"
                   : "#define SHADOW\n";
    std::string defines = "#define PLAIN\n";
    if (look.mapping == Mapping::marker) {
        defines = "#define MARKER\n";
    } else if (picture_.mode != ViewMode::materials && !is_ghost(material.material)) {
        defines = look.terrain ? "#define INSPECT\n#define LAYERED\n" : "#define INSPECT\n";
    } else if (look.mapping == Mapping::terrain) {
        defines = "#define TERRAIN\n";
    } else if (!look.blend.material.empty()) {
        defines = glows(materials_.get(look.blend.material)) || glows(material) ? "#define BLEND\n#define GLOW\n"
                                                                                : "#define BLEND\n";
    } else {
        if (glows(material)) defines += "#define GLOW\n";
        if (material.material.transparency == Transparency::cut)
            defines += material.material.dithered && !look.decal ? "#define CUT\n#define DITHER\n" : "#define CUT\n";
    }
    if (is_see_through(look, material.material)) defines += "#define SEE_THROUGH\n";
    if (daylight_ && look.mapping != Mapping::marker && !is_ghost(material.material)) defines += "#define LIT\n";
    return defines;
}

void ViewRenderer::Frame::set_placement(Program& program, const Pass& pass) {
    program.use();
    program.set("clip_matrix", glm::mat4(pass.clip_matrix.value_or(picture_.view.clip_matrix())));
    program.set("origin", glm::vec3(picture_.view.origin()));
    program.set("shift", glm::vec3(pass.shift));
    program.set("node_flags", flag_unit);
    program.set("layer_share", pass.by_layer ? 0.85f : 0);
    program.set("wanted_flags", glm::ivec2(pass.mask, pass.flags));
}

void ViewRenderer::Frame::set_look(Program& program, const Look& look, const GpuMaterial& own) {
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

    if (look.terrain) {
        const std::vector<TerrainLayer>& painted = look.terrain->as<Terrain>()->layers;
        const int count = std::clamp(static_cast<int>(painted.size()), 1, 4);
        for (int k = 0; k < count; ++k) {
            const TerrainLayer layer = painted.empty() ? TerrainLayer() : painted[k];
            use_image(k, materials_.get(layer.material));
            layers[k] = glm::vec4(Vec2(1 / std::max(layer.tile, 0.001)),
                                  glm::clamp(Vec2(layer.detile, layer.detile_sharpen), 0.0, 1.0));
        }
        program.set("layer_count", count);
        program.set("uv_transform", glm::vec4(glm::vec2(layers[0]), 0, 0));
    } else if (look.mapping != Mapping::marker) {
        const Blend& blend = look.blend;
        use_face_material(0, own);
        const Vec2 scale = look.mapping == Mapping::texels ? 1.0 / size_of(look.material) : Vec2(1);
        program.set("uv_transform", blend.material.empty() ? glm::vec4(scale * material.uv_scale, material.uv_offset)
                                                           : glm::vec4(scale, 0, 0));
        program.set("paint_strength", material.vertex_colors || !blend.material.empty() ? 1.0f : 0.0f);
        if (!blend.material.empty()) {
            use_face_material(1, materials_.get(blend.material));
            layers[1] = glm::vec4(size_of(look.material) / size_of(blend.material) * double{blend.uv_scale},
                                  blend.detile, blend.detile_sharpen);
        }
    }
    program.set("texels_a_meter", glm::vec2(Vec2(own.pixels) * materials_.units_per_meter));
    program.set("is_blend", look.blend.material.empty() ? 0 : 1);
    program.set("linear_blending", materials_.renders_linearly && !is_ghost(material) ? 1 : 0);
    // Blends, terrain and decals are built with a shader of Trowel's, which takes none of this from the material.
    const bool is_own = has_own_alpha(look) && !look.decal && picture_.mode == ViewMode::materials;
    const BlendMode blend_mode = is_own ? material.blend_mode : BlendMode::mix;
    const bool has_finish = is_own && !material.is_shader;
    program.set("finish", glm::vec3(look.blend.material.empty() ? (look.terrain ? 1 : material.roughness) : 0.9f,
                                    has_finish && material.metallic_image.empty() ? material.metallic : 0, has_finish));
    program.set("shading", (picture_.shaded || daylight_) && !(is_own && material.unshaded) ? 1.0f : 0.0f);
    program.set("paint_is_srgb", is_own && !materials_.renders_linearly ? 1 : 0);
    program.set("blend_mode", static_cast<int>(blend_mode));
    glBlendEquation(blend_mode == BlendMode::subtract ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD);
    program.set("tints", tints);
    program.set("layers", layers);
    program.set("emissions", emissions);
    program.set("alpha_threshold", material.alpha_threshold);
    const bool shows_alpha =
        material.transparency == Transparency::blended || (look.decal && material.transparency != Transparency::cut);
    program.set("opacity", is_ghost(material) ? glm::vec2(0, 0.4f) : glm::vec2(shows_alpha, !shows_alpha));
    enable(GL_CULL_FACE, !look.decal && (material.cull != Cull::none || !has_own_alpha(look)));
    glCullFace(material.cull == Cull::front && has_own_alpha(look) ? GL_FRONT : GL_BACK);
    glPolygonOffset(look.decal ? 0 : 1, look.decal ? -4 : 2);  // Faces give way to their edges, and to decals.
}

void ViewRenderer::Frame::set_up_surfaces(Program& program, const Pass& pass) {
    set_placement(program, pass);
    program.set("image1", 1);
    program.set("image2", 2);
    program.set("image3", 3);
    program.set("grid_step", static_cast<float>(picture_.grid_step));
    program.set("grid_origin", glm::vec3(picture_.view.camera.workplane.origin));
    program.set("grid_axes", glm::mat3(picture_.view.camera.workplane.axes));
    program.set("selection_tint", glm::vec4(selection_color, picture_.caged ? 0.04f : 0.12f));
    program.set("veil", glm::vec4(paper, picture_.view.is_3d() ? 0 : 0.55f));
    program.set("view_mode", static_cast<int>(picture_.mode));
    program.set("lowest_density", float{lowest_density});
    program.set("density_colors", density_colors);
    if (!daylight_ || pass.clip_matrix) return;
    daylight_->set_uniforms(program);
    kit_.shadows.set_uniforms(program, shadow_unit);
    kit_.lights.set_uniforms(program, light_unit);
    program.set("meters_a_unit", static_cast<float>(1 / materials_.units_per_meter));
}

void ViewRenderer::Frame::draw_models(const Pass& pass, ModelPass::Stage stage,
                                      std::function<bool(const GpuMaterial&)> use) {
    ModelPass models{stage,           picture_,   pass.volume,   pass.shift, pass.flags == NodeFlags::selected,
                     chunks_.flags(), materials_, std::move(use)};
    if (!pass.volume.empty()) chunks_.models().draw(models);
}

void ViewRenderer::Frame::draw_surfaces(const Pass& pass, ModelPass::Stage stage) {
    const bool see_through = stage == ModelPass::see_through;
    struct Call {
        const Chunk* chunk;
        const Batch* batch;
        size_t order;
    };
    // Opaque batches go by look, to spare state changes, and within a look from near to far. The rest go far to near,
    // and decals first, since they lie on what is opaque.
    std::vector<Call> calls;
    std::unordered_map<Name, size_t> ranks;
    for (const Chunk* chunk : pass.chunks)
        for (const Batch& batch : chunk->layout.batches)
            if (is_drawn_in(stage, batch.look, material_of(batch.look).material))
                calls.push_back(
                    {chunk, &batch,
                     see_through ? ~calls.size() : ranks.try_emplace(batch.look.material, ranks.size()).first->second});
    std::ranges::stable_sort(calls, {},
                             [](const Call& call) { return std::pair(!call.batch->look.decal, call.order); });

    const Program* in_use = nullptr;
    const auto use = [&](const Look& look, const GpuMaterial& material, const char* more_defines) {
        Program& shader = program("surface", surface_defines(stage, look, material) + more_defines);
        if (std::exchange(in_use, &shader) != &shader) set_up_surfaces(shader, pass);
        set_look(shader, look, material);
        if (more_defines == instanced) shader.set("paint_is_srgb", 0);  // The build converts models' colours.
    };
    const Look* look = nullptr;
    for (const Call& call : calls) {
        if (!look || *look != call.batch->look) {
            look = &call.batch->look;
            use(*look, material_of(*look), "");
        }
        glBindVertexArray(call.chunk->vertex_array.id());
        draw_range(GL_TRIANGLES, call.batch->triangles);
    }
    draw_models(pass, stage, [&](const GpuMaterial& material) {
        const Look of_model{.mapping = Mapping::repeats};
        if (!is_drawn_in(stage, of_model, material.material)) return false;
        use(of_model, material, instanced);
        return true;
    });
}

void ViewRenderer::Frame::draw_edges(const Pass& pass, const glm::vec4& color, bool with_wires, float fade_distance) {
    const auto use = [&](const char* defines, const glm::vec4& ink) {
        Program& shader = program("edge", defines);
        set_placement(shader, pass);
        shader.set("fade_distance", fade_distance);
        shader.set("layer_colors", chunks_.flags().layer_colors());
        shader.set("edge_color", ink);
    };
    for (const bool wires : {false, true}) {
        if (wires && !with_wires) return;
        use("", wires ? pass.wire_color.value_or(color * glm::vec4(1, 1, 1, 0.3f)) : color);
        for (const Chunk* chunk : pass.chunks) {
            const IndexRange lines = wires ? chunk->layout.wires : chunk->layout.outlines;
            if (lines.count == 0 ||
                (fade_distance > 0 &&
                 distance_to(chunk->layout.bounds, picture_.view.eye() - pass.shift) > fade_distance))
                continue;
            glBindVertexArray(chunk->vertex_array.id());
            draw_range(GL_LINES, lines);
        }
    }
    draw_models(pass, pass.flags == NodeFlags::selected ? ModelPass::selected_edges : ModelPass::edges,
                [&](const GpuMaterial&) { return use(instanced, color), true; });
}

void ViewRenderer::Frame::draw_selection(const Pass& objects, const Pass& faces) {
    const bool in_3d = picture_.view.is_3d();
    enable(GL_DEPTH_TEST, in_3d);
    glDisable(GL_CULL_FACE);
    glPolygonOffset(0, -6);
    Program& shader = program("edge");
    set_placement(shader, faces);
    shader.set("fade_distance", 0.0f);
    shader.set("edge_color", glm::vec4(selection_color, 0.12f));
    for (const Chunk* chunk : faces.chunks) {
        glBindVertexArray(chunk->vertex_array.id());
        draw_range(GL_TRIANGLES, {0, chunk->layout.outlines.first});
    }
    // The far edges of a selection that spans the map would merge into one haze. Its tint still marks it there.
    const float fade = in_3d && objects.chunks.size() > 8 ? edge_fade_distance : 0;
    for (const Pass* pass : {&objects, &faces}) {
        glDisable(GL_DEPTH_TEST);
        if (in_3d) draw_edges(*pass, {selection_color, 0.28f}, false, fade / 2);
        enable(GL_DEPTH_TEST, in_3d);
        draw_edges(*pass, {selection_color, 1}, true, fade);
    }
}

void ViewRenderer::Frame::draw_backdrop() {
    const View& view = picture_.view;
    Program& shader = program("backdrop", daylight_      ? "#define SKY\n#define LIT\n"
                                          : view.is_3d() ? "#define SKY\n"
                                                         : "");
    const Vec2 half = view.size / 2.0 / (view.is_3d() ? view.focal_length() : view.camera.zoom);
    shader.use();
    const Workplane& plane = view.camera.workplane;
    const Vec3 right = view.right() * plane.axes, up = view.up() * plane.axes;
    shader.set("origin", glm::vec3(plane.local(view.origin())));
    shader.set("forward", glm::vec3(view.forward() * plane.axes));
    shader.set("half_width", glm::vec3(right * half.x));
    shader.set("half_height", glm::vec3(up * half.y));
    shader.set("zenith", glm::vec3(unit_axis(up_axis) * plane.axes));
    shader.set("across_color", axis_colors[view.is_3d() ? 0 : major_axis(right)]);
    shader.set("along_color", axis_colors[view.is_3d() ? 2 : major_axis(up)]);
    shader.set("paper", paper);
    shader.set("workplane_axes", glm::mat3(plane.axes));
    if (daylight_) daylight_->set_uniforms(shader);
    shader.set("grid_step", static_cast<float>(picture_.grid_step));
    glDisable(GL_CULL_FACE);
    glPolygonOffset(0, 0);
    glBindVertexArray(kit_.no_vertices.id());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

std::array<Pass, 2> ViewRenderer::Frame::passes_in(const std::vector<Plane>& volume) const {
    const View& view = picture_.view;
    const Shift& shift = picture_.shift;
    constexpr uint32_t state = NodeFlags::hidden | NodeFlags::selected;
    return {Pass{.chunks = chunks_.geometry().visible({view, volume}),
                 .volume = volume,
                 .mask = shift.by != Vec3(0) && !shift.copies ? state : NodeFlags::hidden,
                 .by_layer = !view.is_3d()},
            Pass{.chunks = chunks_.geometry().visible({view, volume, shift.by, true}),
                 .volume = volume,
                 .shift = shift.by,
                 .mask = state,
                 .flags = NodeFlags::selected}};
}

void ViewRenderer::Frame::draw_both(const std::array<Pass, 2>& passes, ModelPass::Stage stage) {
    if (!picture_.view.is_3d() && !picture_.textured_2d) return;
    draw_surfaces(passes[0], stage);
    if (passes[1].shift != Vec3(0)) draw_surfaces(passes[1], stage);
}

void ViewRenderer::Frame::prepare_lighting() {
    daylight_.emplace(header_.properties, !chunks_.lights().by_node().empty(), !materials_.renders_linearly);
    kit_.lights.update(picture_, chunks_, materials_.units_per_meter);
    const Shift& shift = picture_.shift;
    const auto gather = [&](const std::vector<Plane>& volume) {
        std::array<Pass, 2> passes = passes_in(volume);
        std::vector<uint64_t> state = {chunks_.revision(), materials_.revision(), shift.copies};
        for (int axis = 0; axis < 3; ++axis) state.push_back(std::bit_cast<uint64_t>(shift.by[axis]));
        // Terrain's chunks change with the view.
        for (const Chunk* chunk : passes[0].chunks) state.push_back(std::bit_cast<uintptr_t>(chunk));
        return SunShadows::Casters{state, [this, passes](const glm::dmat4& clip_matrix) mutable {
                                       for (Pass& pass : passes) pass.clip_matrix = clip_matrix;
                                       draw_both(passes, ModelPass::shadow);
                                   }};
    };
    Box bounds = chunks_.geometry().bounds();
    bounds.add(bounds.moved(shift.by));
    kit_.shadows.update(daylight_->sun_basis(), picture_.view.eye(), bounds, materials_.units_per_meter, gather);
}

void ViewRenderer::Frame::draw() {
    const View& view = picture_.view;
    std::array<Pass, 2> passes = passes_in(view.volume());
    auto& [still, selected] = passes;
    std::ranges::sort(still.chunks, {},
                      [&](const Chunk* chunk) { return distance_to(chunk->layout.bounds, view.eye()); });
    const Pass faces{.chunks = chunks_.geometry().selected_faces()};

    bind(flag_unit, chunks_.flags().texture());
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    if (picture_.lit && view.is_3d() && picture_.mode == ViewMode::materials) prepare_lighting();
    glClear(GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT);
    draw_both(passes, ModelPass::opaque);
    glDepthMask(GL_FALSE);
    draw_backdrop();

    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_SRC1_COLOR);
    draw_both(passes, ModelPass::see_through);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    if (!view.is_3d()) {
        glDisable(GL_DEPTH_TEST);
        draw_edges(still, {0.72f, 0.76f, 0.84f, 0.42f}, true);
    } else if (picture_.edges) {
        draw_edges(still, {0.03f, 0.03f, 0.05f, 0.42f}, false, edge_fade_distance);
    }
    if (picture_.caged) selected.wire_color = glm::vec4(view.is_3d() ? glm::vec3(0.04f) : selection_color, 0.85f);
    draw_selection(selected, faces);

    glDisable(GL_POLYGON_OFFSET_FILL);
    glDepthMask(GL_TRUE);
    glActiveTexture(GL_TEXTURE0);
    glBindVertexArray(0);
}

ViewRenderer::ViewRenderer() : kit_(std::make_unique<Kit>()) {}

ViewRenderer::~ViewRenderer() = default;

DrawCounts ViewRenderer::draw(const Picture& picture, const Chunks& chunks, GpuMaterials& materials,
                              const MapHeader& header) {
    Frame(*kit_, picture, chunks, materials, header).draw();
    return {};
}

}  // namespace trowel
