#include "engine/export/godot/ruled_body.h"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include <algorithm>

#include "engine/formats/import/quake_space.h"
#include "engine/map/entity_rules.h"

namespace trowel::godot {
namespace {

/// More faces than this at one corner stay flat, since each is compared with every other.
constexpr size_t most_smoothed = 1024;

/// Gives each vertex the mean of the normals at its place that are within `degrees` of its own.
void smooth_normals(std::vector<GameBatch>& batches, double degrees) {
    std::map<std::array<int64_t, 3>, std::vector<std::pair<GameVertex*, glm::vec3>>> corners;
    for (GameBatch& batch : batches) {
        for (GameVertex& vertex : batch.vertices) {
            const glm::i64vec3 place = glm::round(glm::clamp(Vec3(vertex.position) * 1024.0, -1e18, 1e18));
            corners[{place.x, place.y, place.z}].emplace_back(&vertex, vertex.normal);
        }
    }
    const double least = std::cos(glm::radians(std::clamp(degrees, 0.0, 180.0))) - 1e-6;
    for (const auto& [place, shared] : corners) {
        if (shared.size() > most_smoothed) continue;
        for (const auto& [vertex, own] : shared) {
            glm::vec3 sum(0);
            for (const auto& other : shared) sum += glm::dot(own, other.second) >= least ? other.second : glm::vec3(0);
            const glm::vec3 normal = glm::normalize(sum), along(vertex->tangent),
                            across = along - normal * glm::dot(normal, along);
            if (!(glm::length(sum) > 1e-3 && glm::length(across) > 1e-3)) continue;
            vertex->normal = normal;
            vertex->tangent = {glm::normalize(across), vertex->tangent.w};
        }
    }
}

/// A triangle's own material, or the first of those that it mixes.
Name material_at(const SurfaceTable& table, size_t triangle) {
    const int32_t face = table.faces[triangle];
    return table.names[face >= 0 ? face : static_cast<size_t>(table.mixes[-1 - face][0].name)];
}

class RuledBuilder {
public:
    RuledBuilder(const Level& level, const LevelEntity& placed, std::span<const Portion> portions, const Vec3& origin)
        : level_(level),
          portions_(portions),
          origin_(origin),
          entity_(*placed.node->as<Entity>()),
          class_(level.project.entity_class(entity_.classname)),
          rules_(class_.func_godot->body) {}

    RuledBody build(std::string_view name) {
        if (name.ends_with(entity_.classname.str())) name.remove_suffix(entity_.classname.str().size());
        body_.prefix = name.substr(0, name.size() - name.ends_with('_'));
        body_.batches = make_batches(level_, portions_, origin_, Mixing::kept);
        for (const GameBatch& batch : body_.batches) ranks_.emplace(batch.look.material, ranks_.size());
        const auto number = [&](const std::string& key) {
            return key_value_numbers(entity_.properties, class_, key).x;
        };
        if (const std::string& angle = class_.func_godot->smoothing_angle_key;
            number(class_.func_godot->smoothing_key) != 0)
            smooth_normals(body_.batches, key_value(entity_.properties, class_, angle).empty() ? 89 : number(angle));
        if (rules_.shapes != BodyRules::Shapes::none &&
            (class_.node_class.ends_with("Body3D") || class_.node_class == "Area3D")) {
            body_.fields = {{"collision_layer", integer_value(rules_.collision_layer)},
                            {"collision_mask", integer_value(rules_.collision_mask)},
                            {"collision_priority", number_value(rules_.collision_priority)}};
            add_shapes();
        }
        if (rules_.lists_any()) body_.fields.emplace_back("metadata/func_godot_mesh_data", mesh_data());
        if (!rules_.drawn) body_.batches.clear();
        return std::move(body_);
    }

private:
    /// The place of a material among the mesh's surfaces. Tool materials come last.
    size_t rank_of(Name material) const {
        const auto found = ranks_.find(material);
        return found != ranks_.end() ? found->second : ranks_.size() + !is_drawn_as(material);
    }

    bool is_drawn_as(Name material) const { return level_.materials.at(material).tool == ToolMaterial::none; }

    /// Without skip faces, and in the order of the mesh: scripts look a ray's `face_index` up in the mesh data.
    CollisionShape triangles_of(std::span<const Portion> portions) const {
        const CollisionShape all = make_collision(level_, portions, origin_, BrushShape::triangles).mesh;
        std::vector<std::pair<size_t, size_t>> order;
        for (size_t at = 0; at < all.surfaces.faces.size(); ++at) {
            const Name material = material_at(all.surfaces, at);
            if (const ToolMaterial tool = level_.materials.at(material).tool;
                tool != ToolMaterial::absent && tool != ToolMaterial::origin)
                order.emplace_back(rank_of(material), at);
        }
        std::ranges::sort(order);
        CollisionShape kept{.surfaces = {.names = all.surfaces.names, .mixes = all.surfaces.mixes}};
        for (const auto& [rank, at] : order) {
            for (size_t corner = 0; corner < 3; ++corner) kept.triangles.push_back(all.triangles[at * 3 + corner]);
            kept.surfaces.faces.push_back(all.surfaces.faces[at]);
        }
        return kept;
    }

    void add_shapes() {
        std::vector<Portion> uneven;
        for (const Portion& portion : portions_)
            if (rules_.shapes == BodyRules::Shapes::triangles || !add_hull(portion)) uneven.push_back(portion);
        if (CollisionShape rest = triangles_of(uneven); !rest.triangles.empty())
            body_.shapes.emplace_back(body_.prefix + "_collision_shape", std::move(rest));
    }

    /// False if it is no convex brush. Even a brush of skip has a hull, and only an origin brush has none.
    bool add_hull(const Portion& portion) {
        Collision own = make_collision(level_, {&portion, 1}, origin_, BrushShape::hull);
        const auto* brush = level_.pieces[portion.piece].node->as<Brush>();
        if (!brush || !own.mesh.triangles.empty()) return false;
        if (own.hulls.empty()) {
            const auto skipped = std::ranges::find(brush->shape.faces, ToolMaterial::absent, [&](const Face& face) {
                return level_.materials.at(face.material).tool;
            });
            if (skipped == brush->shape.faces.end()) return true;
            CollisionShape& hull = own.hulls.emplace_back(CollisionShape{.surfaces = {.names = {skipped->material}}});
            for (const Vec3& vertex : brush->shape.vertices)
                hull.points.emplace_back(level_.in_meters(vertex - origin_));
        }
        body_.shapes.emplace_back(fmt::format("{}_brush_{}_collision_shape", body_.prefix, hulls_.size()),
                                  std::move(own.hulls[0]));
        hulls_.push_back(portion.piece);
        return true;
    }

    /// For each shape, the numbers of the mesh's triangles that belong to it. `next` is each rank's first triangle.
    Value faces_by_shape(std::vector<int32_t> next) const {
        std::vector<std::vector<int32_t>> faces(hulls_.size() + 1);
        size_t hull = 0;
        for (const Portion& portion : portions_) {
            std::vector<int32_t>& own =
                faces[hull < hulls_.size() && hulls_[hull] == portion.piece ? hull++ : hulls_.size()];
            const SurfaceTable table = triangles_of({&portion, 1}).surfaces;
            for (size_t at = 0; at < table.faces.size() && is_drawn_as(material_at(table, at)); ++at)
                own.push_back(next[rank_of(material_at(table, at))]++);
        }
        std::ranges::sort(faces.back());
        Fields fields;
        for (size_t at = 0; at < body_.shapes.size(); ++at)
            fields.emplace_back(body_.shapes[at].first, packed_value(faces[at]));
        return dictionary_value(fields);
    }

    Value mesh_data() const {
        CollisionShape mesh = triangles_of(portions_);
        NameTable names;
        std::vector<int32_t> textures, starts(ranks_.size() + 1, INT32_MAX);
        std::vector<glm::vec3> centers, normals;
        for (size_t at = 0; at < mesh.surfaces.faces.size() && is_drawn_as(material_at(mesh.surfaces, at)); ++at) {
            const Name material = material_at(mesh.surfaces, at);
            const glm::vec3 *corner = &mesh.triangles[at * 3],
                            across = glm::cross(corner[2] - corner[0], corner[1] - corner[0]);
            starts[rank_of(material)] = std::min(starts[rank_of(material)], static_cast<int32_t>(at));
            textures.push_back(names.index_of(material.str()));
            centers.push_back((corner[0] + corner[1] + corner[2]) / 3.0f);
            normals.push_back(glm::length(across) > 0 ? glm::normalize(across) : across);
        }
        mesh.triangles.resize(textures.size() * 3);
        std::vector<Value> listed(names.names().size());
        std::ranges::transform(names.names(), listed.begin(), string_value);
        Fields fields;
        if (rules_.lists_textures)
            fields = {{"texture_names", array_value(listed)}, {"textures", packed_value(textures)}};
        if (rules_.lists_vertices) fields.emplace_back("vertices", packed_value(mesh.triangles));
        if (rules_.lists_normals) fields.emplace_back("normals", packed_value(normals));
        if (rules_.lists_centers) fields.emplace_back("positions", packed_value(centers));
        if (rules_.lists_shapes)
            fields.emplace_back("collision_shape_to_face_indices_map", faces_by_shape(std::move(starts)));
        return dictionary_value(fields);
    }

    const Level& level_;
    const std::span<const Portion> portions_;
    const Vec3 origin_;
    const Entity& entity_;
    const EntityClass& class_;
    const BodyRules& rules_;
    std::unordered_map<Name, size_t> ranks_;
    std::vector<uint32_t> hulls_;  ///< The pieces that have one.
    RuledBody body_;
};

}  // namespace

Vec3 ruled_origin(const Level& level, const LevelEntity& entity, const BodyRules& rules, const Vec3& usual) {
    using Pivot = BodyRules::Pivot;
    if (entity.source == root || rules.spawn == BodyRules::Spawn::at_zero) return Vec3(0);
    Box bounds;
    Vec3 sum(0);
    double count = 0;
    for (const uint32_t piece : entity.pieces) {
        const Node& node = *level.pieces[piece].node;
        bounds.add(node.bounds);
        for (const Face& face : node.polygons()->faces)
            for (const uint32_t index : node.polygons()->indices_of(face))
                sum += node.polygons()->vertices[index], ++count;
    }
    if (bounds.empty() || count == 0) return usual;
    const std::optional<Vec3> stated = vector_of(entity.node->as<Entity>()->properties, "origin");
    switch (rules.pivot) {
        case Pivot::average: return sum / count;
        case Pivot::absolute: return stated ? from_z_up(*stated) : bounds.center();
        case Pivot::relative: return bounds.center() + from_z_up(stated.value_or(Vec3(0)));
        case Pivot::center: return bounds.center();
        case Pivot::lowest: return bounds.min;
        case Pivot::highest: return bounds.max;
        default: return usual;
    }
}

RuledBody ruled_body(const Level& level, const LevelEntity& entity, std::span<const Portion> portions,
                     const Vec3& origin, std::string_view name) {
    return RuledBuilder(level, entity, portions, origin).build(name);
}

}  // namespace trowel::godot
