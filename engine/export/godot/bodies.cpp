#include "engine/export/godot/bodies.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/export/godot/array_mesh.h"
#include "engine/export/godot/ruled_body.h"
#include "engine/export/godot/shapes.h"

namespace trowel::godot {
namespace {

// GeometryInstance3D.GIMode.
constexpr int gi_disabled = 0, gi_static = 1, gi_dynamic = 2;

std::string_view body_type(const Level& level, const LevelEntity& entity) {
    // A script needs the node that it extends, with or without shapes.
    if (entity.node) {
        const EntityClass& definition = level.project.entity_class(entity.node->as<Entity>()->classname);
        const bool needs_it = !definition.script.empty() || entity.role == Role::mover;
        if (needs_it && definition.form != EntityClass::Form::point && definition.node_class.ends_with("3D") &&
            definition.node_class != "Node3D")
            return definition.node_class;
    }
    switch (entity.role) {
        case Role::world:
        case Role::solid: return "StaticBody3D";
        case Role::trigger: return "Area3D";
        case Role::mover: return "AnimatableBody3D";
        default: return "Node3D";
    }
}

BrushShape brush_shape(const Level& level, const LevelEntity& entity) {
    if (!entity.node) return level.project.settings.convex_collision ? BrushShape::hull : BrushShape::triangles;
    const bool asks_for_triangles = property(entity.node->as<Entity>()->properties, "collision") == "trimesh";
    return asks_for_triangles ? BrushShape::triangles : BrushShape::hull;
}

std::string numbered(std::string_view name, size_t index) {
    return index == 0 ? std::string(name) : fmt::format("{}{}", name, index + 1);
}

bool states_layers(const LevelEntity& entity) {
    return entity.node && !property(entity.node->as<Entity>()->properties, "collision_layer").empty();
}

/// Such as "Layers_2_5".
std::string layers_name(uint32_t bits) {
    std::string name = "Layers";
    for (int layer = 0; layer < 32; ++layer)
        if (bits >> layer & 1) name += fmt::format("_{}", layer + 1);
    return name;
}

Fields body_fields(std::string_view type, uint32_t layers) {
    Fields fields;
    // A body that is synchronised stays behind when a node above it moves.
    if (type == "AnimatableBody3D") fields.emplace_back("sync_to_physics", boolean_value(false));
    if (layers == 1) return fields;
    if (type.ends_with("Body3D")) fields.emplace_back("collision_layer", integer_value(layers));
    // A trigger has to notice the player, on the first layer, and props, on the world's.
    if (type.ends_with("Body3D") || type == "Area3D") fields.emplace_back("collision_mask", integer_value(layers | 1));
    return fields;
}

const BodyRules* rules_of(const Level& level, const LevelEntity& entity) {
    return entity.node ? body_rules(level.project, *entity.node->as<Entity>()) : nullptr;
}

class BodyWriter {
public:
    BodyWriter(const Level& level, const Body& body, Materials& materials, const BakedLight& light)
        : level_(level), body_(body), materials_(materials), light_(light) {}

    BodyScene write() {
        if (const BodyRules* rules = rules_of(level_, *body_.entity)) return write_ruled(*rules);
        const Role role = body_.entity->role;
        const std::string_view type = body_type(level_, *body_.entity);
        const bool has_layers = type == "StaticBody3D" || type == "AnimatableBody3D";
        const uint32_t world = layer_bits(level_.project.settings.world_layers);
        scene_.add_node(type, "Body", body_fields(type, world));
        if (is_drawn(role)) add_visuals(role == Role::mover || type == "AnimatableBody3D");
        if (has_shapes(role) && has_layers && !states_layers(*body_.entity)) {
            // Only a body has layers, so tool brushes with their own get another.
            for (const auto& [bits, portions] : by_layers(level_, body_.portions)) {
                if (bits == 0 && bits != world) continue;
                add_collision(portions,
                              bits == world ? 0 : scene_.add_node(type, layers_name(bits), body_fields(type, bits)));
            }
        } else if (has_shapes(role)) {
            add_collision(body_.portions, 0);
        }
        if (role == Role::world && level_.project.settings.occluders) add_occluder("Occluder");
        if ((!body_.cell.empty() || role == Role::volume) && scene_.node_count() == 1) return {};
        scene_.add_to(file_);
        return {file_.finish(), light_mapped_};
    }

private:
    BodyScene write_ruled(const BodyRules& rules) {
        const uint32_t world = layer_bits(level_.project.settings.world_layers);
        const bool is_world = body_.entity->source == root && body_.entity->role == Role::world;
        std::map<uint32_t, std::vector<Portion>> layered = {{world, body_.portions}};
        if (is_world) layered = by_layers(level_, body_.portions);
        RuledBody ruled = ruled_body(level_, *body_.entity, layered[world], body_.origin, body_.name);
        // The setting starts as the class's, and may have been changed since.
        if (is_world && level_.project.func_godot) ruled.fields.emplace_back("collision_layer", integer_value(world));
        scene_.add_node(level_.project.entity_class(body_.entity->node->as<Entity>()->classname).node_class, "Body",
                        std::move(ruled.fields));
        const auto asked = static_cast<int>(rules.gi_mode);
        const std::string mesh = ruled.prefix + "_mesh_instance";
        add_batches(mesh, std::move(ruled.batches),
                    light_ && asked == gi_static && !light_.maps(*body_.entity) ? gi_dynamic : asked, rules);
        if (rules.drawn && rules.occludes) add_occluder(ruled.prefix + "_occluder_instance");
        for (const auto& [name, shape] : ruled.shapes)
            scene_.add_node("CollisionShape3D", name,
                            {{"shape", add_shape(file_, shape, {{"margin", number_value(rules.shape_margin)}})}});
        for (const auto& [bits, portions] : layered)
            if (bits != 0 && bits != world)
                add_collision(portions,
                              scene_.add_node("StaticBody3D", layers_name(bits), body_fields("StaticBody3D", bits)));
        scene_.add_to(file_);
        return {file_.finish(), light_mapped_};
    }

    void add_visuals(bool moves) {
        if (!light_) return add_meshes(body_.portions, moves ? gi_dynamic : gi_static);
        // Probes are read at one place for a whole mesh, so each decal and each instance has its own.
        std::map<NodeId, std::vector<Portion>> apart;
        std::vector<Portion> rest;
        for (const Portion& portion : body_.portions) {
            const Piece& piece = level_.pieces[portion.piece];
            const auto* mesh = piece.node->as<Mesh>();
            const bool has_no_charts = (mesh && mesh->decal) || level_.map.kind(piece.source) == NodeKind::instance;
            (has_no_charts ? apart[level_.map.node(piece.source).id] : rest).push_back(portion);
        }
        add_meshes(rest, light_.maps(*body_.entity) ? gi_static : gi_dynamic);
        for (const auto& [id, portions] : apart) add_meshes(portions, gi_dynamic);
    }

    void add_meshes(std::span<const Portion> portions, int gi_mode) {
        add_batches("Mesh", make_batches(level_, portions, body_.origin, Mixing::kept), gi_mode, {});
    }

    void add_batches(std::string_view name, std::vector<GameBatch> batches, int gi_mode, const BodyRules& rules) {
        const auto decals =
            std::ranges::stable_partition(batches, [](const GameBatch& batch) { return !batch.look.decal; });
        add_mesh_nodes(name, {batches.begin(), decals.begin()}, gi_mode, rules);
        add_mesh_nodes("Decals", decals, light_ ? gi_dynamic : gi_disabled, rules);
    }

    void add_mesh_nodes(std::string_view kind, std::span<const GameBatch> batches, int gi_mode,
                        const BodyRules& rules) {
        const ProjectSettings& settings = level_.project.settings;
        for (size_t first = 0; first < batches.size(); first += max_surfaces) {
            const auto some = batches.subspan(first, std::min(max_surfaces, batches.size() - first));
            const std::string name = numbered(kind, meshes_[kind]++);
            LightmapUvs second;
            if (light_ && gi_mode == gi_static) {
                second = light_.uvs(some, body_.origin);
                light_mapped_.push_back(name);
            } else if (!light_ && settings.lightmap_uv2) {
                second = unwrap(some, settings.lightmap_texel_size / settings.units_per_meter);
            }
            scene_.add_node("MeshInstance3D", name,
                            {{"mesh", add_array_mesh(file_, some, std::move(second), level_, materials_)},
                             {"gi_mode", integer_value(gi_mode)},
                             {"layers", integer_value(rules.render_layers)},
                             {"cast_shadow", integer_value(some[0].look.decal ? 0 : rules.cast_shadow)}});
        }
    }

    void add_collision(std::span<const Portion> portions, int32_t parent) {
        const Collision collision = make_collision(level_, portions, body_.origin, brush_shape(level_, *body_.entity));
        for (size_t at = 0; at < collision.hulls.size(); ++at)
            scene_.add_node("CollisionShape3D", numbered("Hull", at),
                            {{"shape", add_shape(file_, collision.hulls[at])}}, parent);
        if (!collision.mesh.triangles.empty())
            scene_.add_node("CollisionShape3D", "Collision", {{"shape", add_shape(file_, collision.mesh)}}, parent);
    }

    void add_occluder(std::string_view name) {
        const Occluder occluder = make_occluder(level_, body_.portions, body_.origin);
        if (occluder.indices.empty()) return;
        const Value resource = file_.add("ArrayOccluder3D", {{"vertices", packed_value(occluder.vertices)},
                                                             {"indices", packed_value(occluder.indices)}});
        scene_.add_node("OccluderInstance3D", name, {{"occluder", resource}});
    }

    const Level& level_;
    const Body& body_;
    Materials& materials_;
    const BakedLight& light_;
    BinaryResource file_;
    PackedScene scene_;
    std::map<std::string_view, size_t> meshes_;  ///< How many there are of each kind.
    std::vector<std::string> light_mapped_;
};

}  // namespace

std::vector<Body> world_cells(const Level& level) {
    const LevelEntity& world = level.entities[0];
    std::map<std::array<int64_t, 3>, std::vector<Portion>> cells;
    const auto place = [&](const Box& bounds, const Portion& portion) {
        const glm::i64vec3 cell =
            glm::clamp(glm::floor(bounds.center() / level.project.settings.cell_size + 0.5), -1e15, 1e15);
        cells[{cell.x, cell.y, cell.z}].push_back(portion);
    };
    Surfaces tile;
    for (const uint32_t piece : world.pieces) {
        const Node& node = *level.pieces[piece].node;
        if (node.polygons()) {
            place(node.bounds, {piece, {}});
            continue;
        }
        for (uint32_t part = 0; part < part_count(node); ++part) {
            tile.clear();
            mesh_node(node, level.map.header(), tile, {part, 1});
            Box bounds;
            for (const SurfaceVertex& vertex : tile.vertices) bounds.add(vertex.position);
            place(bounds, {piece, {part, 1}});
        }
    }
    std::vector<Body> bodies;
    bodies.reserve(cells.size());
    for (auto& [cell, portions] : cells)
        bodies.push_back({&world, fmt::format("cell_{}_{}_{}", cell[0], cell[1], cell[2]), std::move(portions)});
    return bodies;
}

Body entity_body(const Level& level, const LevelEntity& entity, std::string name) {
    const auto marks_origin = [&](const Face& face) {
        return level.materials.at(face.material).tool == ToolMaterial::origin;
    };
    Box all, origin_brushes;
    for (const uint32_t piece : entity.pieces) {
        const Node& node = *level.pieces[piece].node;
        all.add(node.bounds);
        if (node.as<Brush>() && std::ranges::all_of(node.polygons()->faces, marks_origin))
            origin_brushes.add(node.bounds);
    }
    const Box& pivot = origin_brushes.empty() ? all : origin_brushes;
    Vec3 origin = pivot.empty() ? Vec3(0) : pivot.center();
    if (const BodyRules* rules = rules_of(level, entity)) origin = ruled_origin(level, entity, *rules, origin);
    return {&entity, "", whole_pieces(entity), origin, std::move(name)};
}

BodyScene body_scene(const Level& level, const Body& body, Materials& materials, const BakedLight& light) {
    return BodyWriter(level, body, materials, light).write();
}

}  // namespace trowel::godot
