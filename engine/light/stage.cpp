#include "engine/light/stage.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/export/plain_scene.h"
#include "engine/geometry/brush.h"
#include "engine/light/skins.h"
#include "engine/project/model_library.h"

namespace trowel::baking {
namespace {

/// Metres. One probe cannot speak for anything larger, which is left to the grid.
constexpr double largest_probed = 6;

bool stays_put(Role role) {
    return is_drawn(role) && role != Role::mover;
}

bool is_see_through(const Material& material) {
    return material.transparency == Transparency::blended || material.blend_mode != BlendMode::mix;
}

/// How a material takes part in the bake.
struct Treatment {
    const Material* material = nullptr;
    bool drawn = true, lit = true, casts = true;
    double texel_scale = 1;
    Skin skin;
};

class StageMaker {
public:
    StageMaker(Level& level, StageDetail detail, Pace& pace)
        : level_(level), whole_(detail == StageDetail::whole), pace_(pace) {}

    Stage make(std::vector<Problem>& problems) {
        Box bounds;
        for_each_still_piece([&](uint32_t piece) { bounds.add(level_.pieces[piece].node->bounds); });
        stage_.middle = bounds.empty() ? Vec3(0) : glm::round(bounds.center());
        stage_.meter = static_cast<float>(std::clamp(level_.project.settings.units_per_meter, 1e-3, 1e5));
        stage_.environment = read_environment(level_.map.header().properties);
        treat(level_.materials, {});
        // Then what they cover is still there to block light.
        hidden_faces_cast_ = std::ranges::any_of(
            treatments_, [&](const auto& entry) { return !entry.second.casts && level_.is_opaque(entry.first); });
        for_each_still_piece([&](uint32_t piece) { add_piece(piece); });
        stage_.level_faces = static_cast<uint32_t>(stage_.faces.size());
        stage_.solid_tree.settle();

        std::ranges::stable_sort(stage_.lit, {}, [](const LitFace& lit) { return std::pair(lit.node->id, lit.part); });
        for (uint32_t chart = 0; chart < stage_.lit.size(); ++chart) {
            stage_.faces[stage_.lit[chart].face].chart = chart;
            stage_.bounds.add(stage_.lit[chart].node->bounds.moved(-stage_.middle));
        }
        if (whole_) {
            add_entities();
            add_models(problems);
        }
        return std::move(stage_);
    }

private:
    void for_each_still_piece(const std::function<void(uint32_t)>& visit) const {
        for (const LevelEntity& entity : level_.entities)
            if (stays_put(entity.role))
                for (const uint32_t piece : entity.pieces) visit(piece);
    }

    void treat(const std::unordered_map<Name, Material>& materials, const std::map<Path, std::string>& inner_images) {
        const MapHeader& header = level_.map.header();
        const bool is_quake = header.properties.contains("wad");
        std::vector<Treatment*> fresh;
        for (const auto& [name, material] : materials) {
            const auto [entry, is_new] = treatments_.try_emplace(name);
            if (!is_new) continue;
            const TextureSettings* own = header.settings_of(name);
            const TextureSettings settings = own ? *own : TextureSettings();
            // Quake tells its skies and liquids by name, and light passes through both.
            const std::string folded = fold_case(name.str());
            const bool is_sky = is_quake && folded.starts_with("sky"), is_liquid = is_quake && folded.starts_with('*');
            const bool drawn = material.tool == ToolMaterial::none;
            entry->second = {&material, drawn, settings.bake && !is_sky,
                             settings.casts && !is_see_through(material) && !is_sky && !is_liquid,
                             settings.texel_scale};
            if (drawn && whole_) fresh.push_back(&entry->second);
        }
        pace_.each(fresh.size(), 1, 0, [&](size_t k) { fresh[k]->skin = Skin(*fresh[k]->material, inner_images); });
    }

    void begin_face(const Treatment& treatment) {
        stage_.faces.push_back({.first_triangle = static_cast<uint32_t>(stage_.triangles.size()),
                                .casts = treatment.casts,
                                .two_sided = treatment.material->cull != Cull::back,
                                .stencil = treatment.skin.stencil()});
    }

    void add_vertex(const vec3& position, const vec3& normal, const Vec2& repeats, const Material& material) {
        stage_.vertices.push_back({position, normal, repeats * material.uv_scale + material.uv_offset});
    }

    Skin::Tone tone_of(const glm::uvec3& corners, const Treatment& treatment, const Color& paint) const {
        const std::vector<StageVertex>& all = stage_.vertices;
        Skin::Tone tone = treatment.skin.over({all[corners.x].uv, all[corners.y].uv, all[corners.z].uv});
        if (treatment.material->vertex_colors) tone.albedo *= glm::clamp(vec3(paint), 0.0f, 1.0f);
        return tone;
    }

    void add_triangle(const glm::uvec3& corners, const Skin::Tone& tone) {
        const vec3 first = stage_.vertices[corners.x].position;
        const float area = glm::length(glm::cross(stage_.vertices[corners.y].position - first,
                                                  stage_.vertices[corners.z].position - first)) /
                           2;
        if (!(area > 0)) return;
        StageTriangle triangle{corners, static_cast<uint32_t>(stage_.faces.size() - 1), tone.albedo};
        if (tone.glow != vec3(0)) {
            triangle.glow = static_cast<uint32_t>(stage_.glows.size());
            stage_.glows.push_back(tone.glow);
        }
        stage_.triangles.push_back(triangle);
        stage_.faces.back().area += area;
        ++stage_.faces.back().triangle_count;
    }

    Skin::Tone ground_tone(const Terrain& terrain, Color weights) const {
        const int layers = std::min(static_cast<int>(terrain.layers.size()), 4);
        if (layers == 0) return {treatments_.at({}).skin.mean().albedo};
        weights.x += 1e-6f;
        vec3 sum(0);
        float total = 0;
        for (int k = 0; k < layers; ++k) {
            sum += weights[k] * treatments_.at(terrain.layers[k].material).skin.mean().albedo;
            total += weights[k];
        }
        return {sum / total};
    }

    /// To the face that was begun last.
    void add_surface(const Surface& surface, const Treatment& treatment, const Terrain* terrain) {
        const auto base = static_cast<uint32_t>(stage_.vertices.size()) - surface.first_vertex;
        const Vec2 repeat = surface.mapping == Mapping::texels ? level_.texture_size_of(surface.material) : Vec2(1);
        for (const SurfaceVertex& vertex : meshed_.vertices_of(surface))
            add_vertex(vertex.position - stage_.middle, vertex.normal, vertex.uv / repeat, *treatment.material);
        const std::span<const uint32_t> indices = meshed_.indices_of(surface);
        for (size_t at = 0; at < indices.size(); at += 3) {
            const glm::uvec3 own(indices[at], indices[at + 1], indices[at + 2]);
            const Color paint =
                (meshed_.vertices[own.x].color + meshed_.vertices[own.y].color + meshed_.vertices[own.z].color) / 3.0f;
            Skin::Tone tone = terrain ? ground_tone(*terrain, paint) : tone_of(own + base, treatment, paint);
            if (!surface.blend.material.empty()) {
                const Skin::Tone& second = treatments_.at(surface.blend.material).skin.mean();
                const float share = std::clamp(paint.a, 0.0f, 1.0f);
                tone = {glm::mix(tone.albedo, second.albedo, share), glm::mix(tone.glow, second.glow, share)};
            }
            add_triangle(own + base, tone);
        }
    }

    void light_last_face(const NodePtr& node, uint32_t part, std::vector<Vec3> outline, const Vec3& normal, bool flat,
                         const Treatment& treatment) {
        stage_.lit.push_back({node, part, static_cast<uint32_t>(stage_.faces.size() - 1), std::move(outline), normal,
                              flat, treatment.texel_scale});
    }

    void add_terrain(const NodePtr& node, bool is_own) {
        const Terrain& terrain = *node->as<Terrain>();
        const Treatment& treatment = treatments_.at(terrain.layers.empty() ? Name() : terrain.layers[0].material);
        if (!treatment.drawn) return;
        begin_face(treatment);
        stage_.faces.back().stencil = nullptr;
        constexpr uint32_t tiles_at_once = 256;
        for (uint32_t tile = 0; whole_ && tile < part_count(*node); tile += tiles_at_once) {
            mesh(*node, {.first = tile, .count = tiles_at_once});
            for (const Surface& surface : meshed_.surfaces) add_surface(surface, treatment, &terrain);
        }
        const glm::ivec2 last = terrain.resolution - 1;
        if (is_own && treatment.lit)
            light_last_face(node, 0,
                            {terrain.point(0, 0), terrain.point(0, last.y), terrain.point(last.x, last.y),
                             terrain.point(last.x, 0)},
                            unit_axis(up_axis), false, treatment);
    }

    void mesh(const Node& node, const Parts& parts) {
        pace_.check();
        meshed_.clear();
        mesh_node(node, level_.map.header(), meshed_, parts);
        join_seams(node, sheets_, meshed_);
    }

    void add_piece(uint32_t piece) {
        const NodePtr& node = level_.pieces[piece].node;
        const NodeRef source = level_.pieces[piece].source;
        const bool is_own = level_.map.shared(source) == node;
        if (!is_own) instance_bounds_[source].add(node->bounds);
        const Polygons* shape = node->polygons();
        if (!shape) return add_terrain(node, is_own);
        mesh(*node, {});
        bool has_wall = false, has_opening = node->kind() != NodeKind::brush;
        for (const Surface& surface : meshed_.surfaces) {
            const Treatment& treatment = treatments_.at(surface.material);
            has_opening |= !surface.is_polygon || treatment.material->tool == ToolMaterial::sky;
            if (!treatment.drawn || surface.decal || surface.index_count == 0) continue;
            (treatment.casts && level_.is_opaque(surface.material) ? has_wall : has_opening) = true;
            const bool hidden = level_.hidden.contains(piece, surface.part);
            if (hidden && !(hidden_faces_cast_ && treatment.casts)) continue;
            begin_face(treatment);
            if (whole_) add_surface(surface, treatment, nullptr);
            if (hidden || !is_own || !treatment.lit) continue;
            const Face& face = shape->faces[surface.part];
            const Plane plane = Plane::through(shape->corner(face, 0), glm::normalize(shape->area_normal(face)));
            const bool flat = std::ranges::all_of(meshed_.vertices_of(surface), [&](const SurfaceVertex& vertex) {
                return std::abs(plane.distance(vertex.position)) < 0.02 &&
                       glm::dot(Vec3(vertex.normal), plane.normal) > 0.9999;
            });
            light_last_face(node, surface.part, shape->corners(face), plane.normal, flat, treatment);
        }
        if (has_wall && !has_opening) add_solid(*node);
    }

    void add_solid(const Node& brush) {
        StageSolid solid{brush.bounds.moved(-stage_.middle).grown(solid_skin)};
        for (const Plane& plane : planes_of(*brush.polygons()))
            solid.planes.emplace_back(plane.normal, plane.distance(stage_.middle));
        stage_.solid_tree.set(static_cast<uint32_t>(stage_.solids.size()), solid.bounds);
        stage_.solids.push_back(std::move(solid));
    }

    void add_probe_for(const Box& object) {
        const Vec3 size = object.size();
        if (!object.empty() && size[major_axis(size)] <= largest_probed * stage_.meter)
            stage_.probe_spots.push_back({object.center() - stage_.middle, object.moved(-stage_.middle).grown(0.5)});
    }

    void add_entities() {
        for (const LevelEntity& placed : std::span(level_.entities).subspan(1)) {
            const Entity& entity = *placed.node->as<Entity>();
            const vec3 position = entity.origin - stage_.middle;
            if (!(glm::length(entity.origin) < farthest_baked)) continue;
            Box object;
            if (!placed.pieces.empty()) {
                if (placed.role == Role::mover)
                    for (const uint32_t piece : placed.pieces) object.add(level_.pieces[piece].node->bounds);
            } else if (const std::optional<Light> light = read_light(entity)) {
                if (light->mode != BakeMode::realtime && light->energy != 0 && light->range > 0)
                    stage_.lights.push_back(
                        {*light, position, -rotation_from_angles(effective_angles(entity))[2], placed.source});
            } else if (entity.classname.str() == "light_probe") {
                stage_.probe_spots.push_back({position});
            } else if (const std::optional<ShownModel> shown = shown_model(entity, level_.project);
                       shown && shown->loaded->draws()) {
                for (int k = 0; k < 8; ++k) object.add(shown->transform(shown->loaded->model.bounds.corner(k)));
            }
            add_probe_for(object);
        }
        for (const auto& [source, bounds] : instance_bounds_) add_probe_for(bounds);
    }

    /// A scene with a script may move or vanish, and would leave its shadow behind.
    bool is_still_model(const LevelEntity& placed) const {
        if (!placed.pieces.empty() || !stays_put(placed.role)) return false;
        const Entity& entity = *placed.node->as<Entity>();
        const std::optional<ShownModel> shown = shown_model(entity, level_.project);
        return shown && (entity.classname.str() == "prop_model" || !shown->loaded->model.scripted);
    }

    /// Leaves nothing else in the level, so that the plain scene holds only these.
    void add_models(std::vector<Problem>& problems) {
        level_.entities[0].pieces.clear();
        std::erase_if(level_.entities,
                      [&](const LevelEntity& placed) { return placed.node && !is_still_model(placed); });
        std::erase_if(level_.scatter_sets, [](const Piece& set) { return !set.node->as<Scatter>()->cast_shadows; });
        const PlainScene scene = plain_scene(level_, problems);
        treat(scene.materials, scene.inner_images);
        for (const PlainObject& model : scene.models) {
            stage_.models.push_back(
                {static_cast<uint32_t>(stage_.faces.size()), static_cast<uint32_t>(model.batches.size())});
            for (const GameBatch& batch : model.batches) add_batch(batch);
        }
        for (const PlainScene::Placed& placed : scene.placed)
            for (const PlainScene::Copy& copy : placed.copies)
                stage_.copies.push_back({static_cast<uint32_t>(copy.model), copy.transform.linear,
                                         copy.transform.translation * double{stage_.meter} - stage_.middle});
    }

    void add_batch(const GameBatch& batch) {
        const Treatment& treatment = treatments_.at(batch.look.material);
        begin_face(treatment);
        if (!treatment.drawn) return;
        const auto base = static_cast<uint32_t>(stage_.vertices.size());
        for (const GameVertex& vertex : batch.vertices)
            add_vertex(vertex.position * stage_.meter, vertex.normal, vertex.uv, *treatment.material);
        for (size_t at = 0; at < batch.indices.size(); at += 3) {
            const glm::uvec3 own(batch.indices[at], batch.indices[at + 1], batch.indices[at + 2]);
            add_triangle(own + base, tone_of(own + base, treatment, batch.vertices[own.x].color));
        }
    }

    Level& level_;
    const bool whole_;
    Pace& pace_;
    const NodesNear sheets_ = level_.sheets.nodes();
    std::unordered_map<Name, Treatment> treatments_;
    std::map<NodeRef, Box> instance_bounds_;
    bool hidden_faces_cast_ = false;
    Surfaces meshed_;
    Stage stage_;
};

}  // namespace

bool is_inside(const StageSolid& solid, const vec3& point) {
    for (const glm::vec4& plane : solid.planes)
        if (glm::dot(vec3(plane), point) + plane.w > solid_skin) return false;
    return solid.bounds.touches({point, point});
}

vec2 stretch_inside(const StageSolid& solid, const vec3& a, const vec3& b) {
    vec2 stretch(0, 1);
    for (const glm::vec4& plane : solid.planes) {
        const float start = glm::dot(vec3(plane), a) + plane.w - solid_skin;
        const float end = glm::dot(vec3(plane), b) + plane.w - solid_skin;
        if (start > 0 && end > 0) return {1, 0};
        if (start > 0) stretch.x = std::max(stretch.x, start / (start - end));
        if (end > 0) stretch.y = std::min(stretch.y, start / (start - end));
    }
    return stretch;
}

bool Stage::is_buried(const vec3& point) const {
    bool buried = false;
    const Box place{point, point};
    solid_tree.search([&](const Box& box) { return !buried && box.touches(place); },
                      [&](uint32_t solid) { buried |= is_inside(solids[solid], point); });
    return buried;
}

Stage make_stage(Level level, StageDetail detail, Pace& pace, std::vector<Problem>& problems) {
    return StageMaker(level, detail, pace).make(problems);
}

}  // namespace trowel::baking
