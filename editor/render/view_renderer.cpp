#include "editor/render/view_renderer.h"

#include <algorithm>

#include "editor/render/baked_light.h"
#include "editor/render/daylight.h"
#include "editor/render/draw_list.h"
#include "editor/render/gpu_geometry.h"
#include "editor/render/gpu_models.h"
#include "editor/render/kept_picture.h"
#include "editor/render/material_pool.h"
#include "editor/render/scene_lights.h"
#include "editor/render/sieve.h"
#include "editor/render/sun_shadows.h"
#include "editor/render/surface_styles.h"

namespace trowel {
namespace {

constexpr glm::vec3 paper(0.105f, 0.113f, 0.133f);
constexpr float edge_fade_distance = 2400;
/// What is see-through is drawn chunk by chunk up to here, and beyond that in bands each twice as far as the last.
constexpr double closely_sorted_distance = 2048;
constexpr const char* instanced = "#define INSTANCED\n";

/// Some of a chunk's clusters.
struct Sighting {
    const Chunk* chunk;
    ClusterSet clusters;
    double distance = 0;
};

using Sightings = std::vector<Sighting>;

size_t triangles_in(const Sighting& sighting) {
    size_t sum = 0;
    sighting.chunk->for_each(sighting.clusters, [&](const Cluster& cluster) { sum += cluster.triangle_count; });
    return sum;
}

/// With the clusters that `keep` gives for each, unless that is none.
Sightings narrowed(Sightings sightings, const auto& keep) {
    for (Sighting& sighting : sightings) sighting.clusters &= keep(sighting);
    std::erase_if(sightings, [](const Sighting& sighting) { return sighting.clusters == 0; });
    return sightings;
}

/// Visits how far chunks have slid, and those that have slid so far, in their order.
void for_each_slide(Sightings sightings, const auto& visit) {
    for (auto first = sightings.begin(); first != sightings.end();) {
        const Vec3 slid = first->chunk->slid;
        const auto end = std::stable_partition(first, sightings.end(),
                                               [&](const Sighting& other) { return other.chunk->slid == slid; });
        visit(slid, std::span(std::exchange(first, end), end));
    }
}

/// What to draw at one place, and which of its nodes.
struct Pass {
    Sightings in_view;                         ///< From near to far.
    Sightings unblocked;                       ///< Without what is known to be behind something.
    std::optional<std::vector<Plane>> volume;  ///< Nothing if it has no models.
    std::optional<glm::dmat4> clip_matrix;     ///< In place of the view's.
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
    Sieve sieve;
    std::array<KeptPicture, 4> kept;  ///< By kind of view.
    std::vector<DrawList> by_look;    ///< These two are empty between uses.
    DrawList list;
};

/// The drawing of one picture.
class ViewRenderer::Frame {
public:
    Frame(Kit& kit, const Picture& picture, const Chunks& chunks, GpuMaterials& materials, const MapHeader& header)
        : kit_(kit),
          picture_(picture),
          chunks_(chunks),
          materials_(materials),
          store_(chunks.geometry().store()),
          styles_{picture,
                  materials,
                  header,
                  picture.lit && picture.view.is_3d() && picture.mode == ViewMode::materials,
                  chunks.baked().shown() != nullptr,
                  chunks.flags().has_selected() || !chunks.geometry().selected_faces().empty()} {}

    DrawCounts draw();

private:
    using Passes = std::array<Pass, 2>;

    DrawCounts draw_area(const PixelArea& area, bool is_widespread);
    Program& program(const std::string& name, const std::string& defines = {});
    /// What stays where it is, and what is selected, wherever it is being dragged.
    Passes passes_in(const std::vector<Plane>& volume) const;
    /// Those of the two that have surfaces to draw.
    std::span<Pass> with_surfaces(Passes& passes) const;
    bool is_drawn_in(ModelPass::Stage stage, uint32_t look);
    void prepare_lighting();
    void set_placement(Program& program, const Pass& pass, const Vec3& slid);
    void set_up_surfaces(Program& program, const Pass& pass, const Vec3& slid);
    ModelPass model_pass(const Pass& pass, ModelPass::Stage stage);
    void draw_model_surfaces(const Pass& pass, ModelPass::Stage stage);
    void draw_surfaces(const Pass& pass, const Sightings& sightings, ModelPass::Stage stage, bool decals = false);
    /// How many triangles cost about as much as a look at the depth. Nothing if there are not that many to hide.
    std::optional<size_t> price_of_depth(std::span<const Pass> passes);
    void draw_opaque(std::span<Pass> passes);
    void draw_see_through(const Pass& pass);
    void draw_edges(const Pass& pass, Sightings sightings, const glm::vec4& color, bool with_wires,
                    float fade_distance);
    void draw_selection(const Pass& objects, bool is_widespread);
    void draw_backdrop();

    Kit& kit_;
    const Picture& picture_;
    const Chunks& chunks_;
    GpuMaterials& materials_;
    const ChunkStore& store_;
    const SurfaceStyles styles_;
    std::optional<Daylight> daylight_;  ///< In the lit view.
    std::vector<uint8_t> stages_;       ///< By look: a bit for each stage that draws it, once that is known.
    const TargetState target_ = TargetState::now();
    const bool is_software_ = is_software_renderer();
    bool is_whole_ = true;  ///< Of the area that is being drawn.
    DrawCounts counts_;
};

Program& ViewRenderer::Frame::program(const std::string& name, const std::string& defines) {
    return kit_.programs.try_emplace(name + defines, name, defines).first->second;
}

bool ViewRenderer::Frame::is_drawn_in(ModelPass::Stage stage, uint32_t look) {
    constexpr uint8_t known = 128;
    if (look >= stages_.size()) stages_.resize(store_.looks().size());
    if (stages_[look] == 0) {
        const Material& material = styles_.material_of(store_.looks()[look]).material;
        stages_[look] = known;
        for (const ModelPass::Stage each : {ModelPass::opaque, ModelPass::see_through, ModelPass::shadow})
            stages_[look] |= styles_.is_drawn_in(each, store_.looks()[look], material) << each;
    }
    return stages_[look] >> stage & 1;
}

void ViewRenderer::Frame::set_placement(Program& program, const Pass& pass, const Vec3& slid) {
    program.use();
    program.set("clip_matrix", glm::mat4(pass.clip_matrix.value_or(picture_.view.clip_matrix())));
    program.set("origin", glm::vec3(picture_.view.origin()));
    program.set("shift", glm::vec3(pass.shift + slid));
    program.set("node_flags", flag_unit);
    program.set("layer_share", pass.by_layer ? 0.85f : 0);
    program.set("wanted_flags", glm::ivec2(pass.mask, pass.flags));
}

void ViewRenderer::Frame::set_up_surfaces(Program& program, const Pass& pass, const Vec3& slid) {
    set_placement(program, pass, slid);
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
    const LightMapPtr& charts = chunks_.baked().charts();
    program.set("atlas_size", glm::vec2(charts ? charts->size : glm::ivec2(0)));
    if (!daylight_ || pass.clip_matrix) return;
    daylight_->set_uniforms(program);
    kit_.shadows.set_uniforms(program, shadow_unit);
    kit_.lights.set_uniforms(program, light_unit);
    program.set("meters_a_unit", static_cast<float>(1 / materials_.units_per_meter));
    if (styles_.is_baked) chunks_.baked().set_uniforms(program, baked_unit);
}

ModelPass ViewRenderer::Frame::model_pass(const Pass& pass, ModelPass::Stage stage) {
    return {stage,           picture_,   *pass.volume, pass.shift, pass.flags == NodeFlags::selected,
            chunks_.flags(), materials_, counts_};
}

void ViewRenderer::Frame::draw_model_surfaces(const Pass& pass, ModelPass::Stage stage) {
    ModelPass models = model_pass(pass, stage);
    Program* in_use = nullptr;
    models.use = [&](const GpuMaterial& material) {
        const Look look{.mapping = Mapping::repeats};
        if (!styles_.is_drawn_in(stage, look, material.material)) return false;
        Program& shader = program("surface", styles_.defines(stage, look, material) + instanced);
        if (std::exchange(in_use, &shader) != &shader) set_up_surfaces(shader, pass, Vec3(0));
        styles_.set_look(shader, stage, look, material);
        shader.set("paint_is_srgb", 0);  // The build converts models' colours.
        return true;
    };
    if (stage != ModelPass::shadow && picture_.culling != Culling::none) models.sieve = &kit_.sieve;
    if (stage != ModelPass::shadow && daylight_ && styles_.is_baked)
        models.light_at = [&](const std::optional<Vec3>& point) { chunks_.baked().set_shared_probe(*in_use, point); };
    chunks_.models().draw(models);
}

void ViewRenderer::Frame::draw_surfaces(const Pass& pass, const Sightings& sightings, ModelPass::Stage stage,
                                        bool decals) {
    kit_.by_look.resize(std::max(kit_.by_look.size(), store_.looks().size()));
    for_each_slide(sightings, [&](const Vec3& slid, std::span<const Sighting> together) {
        std::vector<uint32_t> numbers;
        for (const Sighting& sighting : together) {
            const Chunk& chunk = *sighting.chunk;
            chunk.for_each(sighting.clusters, [&](const Cluster& cluster) {
                for (const Run& run : chunk.layout.runs_of(cluster)) {
                    if (!is_drawn_in(stage, run.look) || run.triangles.count == 0 ||
                        (stage == ModelPass::see_through && store_.looks()[run.look].decal != decals))
                        continue;
                    if (kit_.by_look[run.look].empty()) numbers.push_back(run.look);
                    kit_.by_look[run.look].add(chunk, run.triangles);
                }
            });
        }
        // An order that the camera has no part in, so that faces in one plane do not take turns.
        std::ranges::sort(numbers);
        const Program* in_use = nullptr;
        for (const uint32_t number : numbers) {
            const Look& look = store_.looks()[number];
            const GpuMaterial& material = styles_.material_of(look);
            Program& shader = program("surface", styles_.defines(stage, look, material));
            if (std::exchange(in_use, &shader) != &shader) set_up_surfaces(shader, pass, slid);
            styles_.set_look(shader, stage, look, material);
            kit_.by_look[number].draw(GL_TRIANGLES, store_.arena(), counts_);
        }
    });
}

std::optional<size_t> ViewRenderer::Frame::price_of_depth(std::span<const Pass> passes) {
    if (picture_.culling == Culling::none) return std::nullopt;
    const size_t price = picture_.culling == Culling::eager ? 1
                         : is_software_ ? size_t{1} * target_.size.x * target_.size.y * std::max(target_.samples, 1) / 8
                                        : 300000;
    size_t triangles = 0;
    for (const Pass& pass : passes) {
        for (const Sighting& sighting : pass.in_view) triangles += triangles_in(sighting);
        triangles += chunks_.models().triangles_in(model_pass(pass, ModelPass::opaque));
    }
    return triangles >= price ? std::optional(price) : std::nullopt;
}

void ViewRenderer::Frame::draw_opaque(std::span<Pass> passes) {
    const std::optional<size_t> price = price_of_depth(passes);
    const auto last_seen = [&](const Pass& pass, const Sighting& sighting) -> ClusterSet& {
        return sighting.chunk->last_seen[2 * static_cast<size_t>(picture_.view.kind) + (&pass != passes.data())];
    };
    // What showed last time most likely hides what it hid then. Everything is then held against its depth, and what
    // turns out to show as well is drawn too, in waves from near to far, each of which may hide more.
    for (const Pass& pass : passes) {
        const auto is_expected = [&](const Sighting& sighting) {
            return price ? last_seen(pass, sighting) : ~ClusterSet{0};
        };
        draw_surfaces(pass, narrowed(pass.in_view, is_expected), ModelPass::opaque);
    }
    const auto read_depth = [&] {
        kit_.sieve.read_depth([&](const std::string& defines) -> Program& { return program("farthest", defines); },
                              depth_unit);
        ++counts_.calls;
    };
    if (price) read_depth();
    for (Pass& pass : passes.first(price ? passes.size() : 0)) {
        Sightings wave;
        size_t triangles = 0, room = *price;
        pass.unblocked = narrowed(pass.in_view, [&](const Sighting& sighting) {
            if (triangles >= room) {
                draw_surfaces(pass, std::exchange(wave, {}), ModelPass::opaque);
                read_depth();
                room *= 4;
            }
            const ClusterSet shown = kit_.sieve.sift(*sighting.chunk, sighting.clusters, pass.shift);
            ClusterSet& seen = last_seen(pass, sighting);
            if (shown & ~seen) triangles += triangles_in(wave.emplace_back(Sighting{sighting.chunk, shown & ~seen}));
            seen = is_whole_ ? shown : seen | shown;
            return shown;
        });
        draw_surfaces(pass, wave, ModelPass::opaque);
    }
    for (const Pass& pass : passes) draw_model_surfaces(pass, ModelPass::opaque);
}

void ViewRenderer::Frame::draw_see_through(const Pass& pass) {
    Sightings sightings = pass.unblocked;
    std::erase_if(sightings, [&](const Sighting& sighting) {
        const BatchLayout& layout = sighting.chunk->layout;
        return std::ranges::none_of(layout.runs_of(layout.whole),
                                    [&](const Run& run) { return is_drawn_in(ModelPass::see_through, run.look); });
    });
    std::ranges::reverse(sightings);
    // Decals first, since they lie on what is opaque.
    draw_surfaces(pass, sightings, ModelPass::see_through, true);
    const auto band = [](const Sighting& sighting) { return std::ilogb(sighting.distance / closely_sorted_distance); };
    for (auto first = sightings.begin(); first != sightings.end();) {
        const auto end = std::find_if(first + 1, sightings.end(), [&](const Sighting& next) {
            return next.distance < closely_sorted_distance || band(next) != band(*first);
        });
        draw_surfaces(pass, {std::exchange(first, end), end}, ModelPass::see_through);
    }
    draw_model_surfaces(pass, ModelPass::see_through);
}

void ViewRenderer::Frame::draw_edges(const Pass& pass, Sightings sightings, const glm::vec4& color, bool with_wires,
                                     float fade_distance) {
    const auto use = [&](const char* defines, const glm::vec4& ink, const Vec3& slid) {
        Program& shader = program("edge", defines);
        set_placement(shader, pass, slid);
        shader.set("fade_distance", fade_distance);
        shader.set("layer_colors", chunks_.flags().layer_colors());
        shader.set("edge_color", ink);
    };
    if (fade_distance > 0 && picture_.culling != Culling::none)
        sightings = narrowed(std::move(sightings), [&](const Sighting& sighting) {
            return clusters_near(*sighting.chunk, sighting.clusters, picture_.view.eye() - pass.shift, fade_distance);
        });
    for (const bool wires : {false, true}) {
        if (wires && !with_wires) return;
        for_each_slide(sightings, [&](const Vec3& slid, std::span<const Sighting> together) {
            for (const Sighting& sighting : together)
                sighting.chunk->for_each(sighting.clusters, [&](const Cluster& cluster) {
                    kit_.list.add(*sighting.chunk, wires ? cluster.wires : cluster.outlines);
                });
            use("", wires ? pass.wire_color.value_or(color * glm::vec4(1, 1, 1, 0.3f)) : color, slid);
            kit_.list.draw(GL_LINES, store_.arena(), counts_);
        });
    }
    if (!pass.volume) return;
    ModelPass models =
        model_pass(pass, pass.flags == NodeFlags::selected ? ModelPass::selected_edges : ModelPass::edges);
    models.use = [&](const GpuMaterial&) { return use(instanced, color, Vec3(0)), true; };
    chunks_.models().draw(models);
}

void ViewRenderer::Frame::draw_selection(const Pass& objects, bool is_widespread) {
    const bool in_3d = picture_.view.is_3d();
    Pass faces;
    for (const Chunk* chunk : chunks_.geometry().selected_faces()) {
        faces.in_view.push_back({chunk, 1});
        kit_.list.add(*chunk, {0, chunk->layout.whole.outlines.first});
    }
    faces.unblocked = faces.in_view;
    if (in_3d) glEnable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glPolygonOffset(0, -6);
    Program& shader = program("edge");
    set_placement(shader, faces, Vec3(0));
    shader.set("fade_distance", 0.0f);
    shader.set("edge_color", glm::vec4(selection_color, 0.12f));
    kit_.list.draw(GL_TRIANGLES, store_.arena(), counts_);
    // The far edges of a selection that spans the map would merge into one haze. Its tint still marks it there.
    const float fade = in_3d && is_widespread ? edge_fade_distance : 0;
    for (const Pass* pass : {&objects, &std::as_const(faces)}) {
        if (in_3d) {
            glDisable(GL_DEPTH_TEST);
            draw_edges(*pass, pass->in_view, {selection_color, 0.28f}, false, fade / 2);
            glEnable(GL_DEPTH_TEST);
        }
        draw_edges(*pass, in_3d ? pass->unblocked : pass->in_view, {selection_color, 1}, true, fade);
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
    ++counts_.calls;
}

ViewRenderer::Frame::Passes ViewRenderer::Frame::passes_in(const std::vector<Plane>& volume) const {
    const View& view = picture_.view;
    const Shift& shift = picture_.shift;
    constexpr uint32_t state = NodeFlags::hidden | NodeFlags::selected;
    const bool is_carried = shift.by != Vec3(0) && !shift.copies;
    Passes passes = {Pass{.volume = volume, .mask = is_carried ? state : NodeFlags::hidden, .by_layer = !view.is_3d()},
                     Pass{.volume = volume, .shift = shift.by, .mask = state, .flags = NodeFlags::selected}};
    for (Pass& pass : passes) {
        const bool only_selected = pass.flags == NodeFlags::selected;
        for (const Chunk* chunk : chunks_.geometry().visible({view, volume, pass.shift, only_selected}))
            if (const ClusterSet clusters =
                    (only_selected ? 0 : chunk->unselected) | (only_selected || !is_carried ? chunk->selected : 0))
                pass.in_view.push_back({chunk, clusters, distance_to(chunk->bounds(), view.eye() - pass.shift)});
        std::ranges::stable_sort(pass.in_view, {}, &Sighting::distance);
    }
    return passes;
}

std::span<Pass> ViewRenderer::Frame::with_surfaces(Passes& passes) const {
    if (!picture_.view.is_3d() && !picture_.textured_2d) return {};
    return std::span(passes).first(picture_.shift.by == Vec3(0) ? 1 : 2);
}

void ViewRenderer::Frame::prepare_lighting() {
    daylight_.emplace(styles_.header.properties, styles_.is_baked || !chunks_.lights().by_node().empty(),
                      !materials_.renders_linearly);
    kit_.lights.update(picture_, chunks_, materials_.units_per_meter);
    const Shift& shift = picture_.shift;
    const auto gather = [&](const std::vector<Plane>& volume) {
        Passes passes = passes_in(volume);
        std::vector<uint64_t> state = {chunks_.revision(), materials_.revision(), shift.copies, 0};
        // Terrain's chunks change with the view.
        for (const Sighting& sighting : passes[0].in_view)
            state.back() += std::hash<double>()(static_cast<double>(std::bit_cast<uintptr_t>(sighting.chunk)));
        for (int axis = 0; axis < 3; ++axis) state.push_back(std::bit_cast<uint64_t>(shift.by[axis]));
        return SunShadows::Casters{state, [this, passes](const glm::dmat4& clip_matrix) mutable {
                                       for (Pass& pass : with_surfaces(passes)) {
                                           pass.clip_matrix = clip_matrix;
                                           draw_surfaces(pass, pass.in_view, ModelPass::shadow);
                                           draw_model_surfaces(pass, ModelPass::shadow);
                                       }
                                   }};
    };
    Box bounds = chunks_.geometry().bounds();
    bounds.add(bounds.moved(shift.by));
    kit_.shadows.update(daylight_->sun_basis(), picture_.view.eye(), bounds, materials_.units_per_meter, gather);
}

DrawCounts ViewRenderer::Frame::draw() {
    const View& view = picture_.view;
    const std::vector<Plane> volume = view.volume();
    chunks_.geometry().prepare(view, volume, materials_);
    materials_.pool().prepare(styles_.header, materials_);
    const bool is_widespread =
        view.is_3d() && chunks_.geometry().visible({view, volume, picture_.shift.by, true}).size() > 8;
    // Light and shadow reach far from an edit.
    if (styles_.is_lit || picture_.culling != Culling::automatic)
        return draw_area({{0, 0}, target_.size}, is_widespread);
    const KeptPicture::Key key{picture_,
                               {materials_.pool().places()->generation, materials_.revision(), is_widespread},
                               texture_sizes(styles_.header)};
    const size_t dear = is_software_ ? size_t{1} * target_.size.x * target_.size.y / 4 : 1000000;
    return kit_.kept[static_cast<size_t>(view.kind)].update(
        key, chunks_, dear, [&](const PixelArea& area) { return draw_area(area, is_widespread); });
}

DrawCounts ViewRenderer::Frame::draw_area(const PixelArea& area, bool is_widespread) {
    const View& view = picture_.view;
    is_whole_ = area == PixelArea{{0, 0}, target_.size};
    kit_.sieve.begin(view, area);
    const auto in_pane = [&](glm::ivec2 pixel) {
        return Vec2(pixel.x, target_.size.y - pixel.y) * view.size / Vec2(target_.size);
    };
    // A line may colour a pixel that it only passes near.
    Passes passes =
        passes_in(picture_.culling == Culling::none ? std::vector<Plane>()
                                                    : view.volume(in_pane(area.low - 1), in_pane(area.high + 1)));
    auto& [still, selected] = passes;
    for (Pass& pass : passes) {
        const auto is_in_view = [&](const Sighting& sighting) {
            return kit_.sieve.sift(*sighting.chunk, sighting.clusters, pass.shift);
        };
        if (picture_.culling != Culling::none) pass.in_view = narrowed(std::move(pass.in_view), is_in_view);
        pass.unblocked = pass.in_view;
    }

    bind(flag_unit, chunks_.flags().texture());
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    if (styles_.is_lit) prepare_lighting();
    glEnable(GL_SCISSOR_TEST);
    glScissor(area.low.x, area.low.y, area.high.x - area.low.x, area.high.y - area.low.y);
    glClear(GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT);
    draw_opaque(with_surfaces(passes));
    glDepthMask(GL_FALSE);
    draw_backdrop();

    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_SRC1_COLOR);
    for (const Pass& pass : with_surfaces(passes)) draw_see_through(pass);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    if (selected.shift == Vec3(0)) {
        selected.unblocked =
            narrowed(still.unblocked, [](const Sighting& sighting) { return sighting.chunk->selected; });
        still.mask |= NodeFlags::selected;  // Its own edges would lie over these.
    }
    const auto has_edges = [&](const Sighting& sighting) {
        return still.mask & NodeFlags::selected ? sighting.chunk->unselected : sighting.clusters;
    };
    if (!view.is_3d()) {
        glDisable(GL_DEPTH_TEST);
        draw_edges(still, narrowed(still.in_view, has_edges), {0.72f, 0.76f, 0.84f, 0.42f}, true, 0);
    } else if (picture_.edges) {
        draw_edges(still, narrowed(still.unblocked, has_edges), {0.03f, 0.03f, 0.05f, 0.42f}, false,
                   edge_fade_distance);
    }
    if (picture_.caged) selected.wire_color = glm::vec4(view.is_3d() ? glm::vec3(0.04f) : selection_color, 0.85f);
    draw_selection(selected, is_widespread);

    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDepthMask(GL_TRUE);
    glActiveTexture(GL_TEXTURE0);
    glBindVertexArray(0);
    return std::exchange(counts_, {});
}

ViewRenderer::ViewRenderer() : kit_(std::make_unique<Kit>()) {}

ViewRenderer::~ViewRenderer() = default;

DrawCounts ViewRenderer::draw(const Picture& picture, const Chunks& chunks, GpuMaterials& materials,
                              const MapHeader& header) {
    return Frame(*kit_, picture, chunks, materials, header).draw();
}

}  // namespace trowel
