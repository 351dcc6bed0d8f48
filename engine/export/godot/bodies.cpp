#include "engine/export/godot/bodies.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/export/collision.h"
#include "engine/export/godot/array_mesh.h"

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

class BodyWriter {
public:
    BodyWriter(const Level& level, const Body& body, Materials& materials)
        : level_(level), body_(body), materials_(materials) {}

    std::string write() {
        const Role role = body_.entity->role;
        const std::string_view type = body_type(level_, *body_.entity);
        // A body that is synchronised stays behind when a node above it moves.
        scene_.add_node(type, "Body",
                        type == "AnimatableBody3D" ? Fields{{"sync_to_physics", boolean_value(false)}} : Fields());
        if (is_drawn(role)) {
            std::vector<GameBatch> batches = make_batches(level_, body_.portions, body_.origin, Mixing::kept);
            const auto decals =
                std::ranges::stable_partition(batches, [](const GameBatch& batch) { return !batch.look.decal; });
            add_meshes("Mesh", {batches.begin(), decals.begin()},
                       role == Role::mover || type == "AnimatableBody3D" ? gi_dynamic : gi_static);
            add_meshes("Decals", decals, gi_disabled);
        }
        if (has_shapes(role)) add_collision();
        if (role == Role::world && level_.project.settings.occluders) add_occluder();
        if ((!body_.cell.empty() || role == Role::volume) && scene_.node_count() == 1) return {};
        scene_.add_to(file_);
        return file_.finish();
    }

private:
    void add_meshes(std::string_view name, std::span<const GameBatch> batches, int gi_mode) {
        for (size_t first = 0; first < batches.size(); first += max_surfaces) {
            const auto some = batches.subspan(first, std::min(max_surfaces, batches.size() - first));
            scene_.add_node("MeshInstance3D", numbered(name, first / max_surfaces),
                            {{"mesh", add_array_mesh(file_, some, level_, materials_)},
                             {"gi_mode", integer_value(gi_mode)},
                             {"cast_shadow", integer_value(!some[0].look.decal)}});
        }
    }

    void add_collision() {
        Collision collision = make_collision(level_, body_.portions, body_.origin, brush_shape(level_, *body_.entity));
        for (size_t at = 0; at < collision.hulls.size(); ++at)
            scene_.add_node(
                "CollisionShape3D", numbered("Hull", at),
                {{"shape", file_.add("ConvexPolygonShape3D", {{"points", packed_value(collision.hulls[at])}})}});
        if (collision.triangles.empty()) return;
        std::ranges::reverse(collision.triangles);  // Godot's front faces are clockwise.
        scene_.add_node("CollisionShape3D", "Collision",
                        {{"shape", file_.add("ConcavePolygonShape3D", {{"data", packed_value(collision.triangles)}})}});
    }

    void add_occluder() {
        const Occluder occluder = make_occluder(level_, body_.portions, body_.origin);
        if (occluder.indices.empty()) return;
        const Value resource = file_.add("ArrayOccluder3D", {{"vertices", packed_value(occluder.vertices)},
                                                             {"indices", packed_value(occluder.indices)}});
        scene_.add_node("OccluderInstance3D", "Occluder", {{"occluder", resource}});
    }

    const Level& level_;
    const Body& body_;
    Materials& materials_;
    BinaryResource file_;
    PackedScene scene_;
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

Body entity_body(const Level& level, const LevelEntity& entity) {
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
    return {&entity, "", whole_pieces(entity), pivot.empty() ? Vec3(0) : pivot.center()};
}

std::string body_scene(const Level& level, const Body& body, Materials& materials) {
    return BodyWriter(level, body, materials).write();
}

}  // namespace trowel::godot
