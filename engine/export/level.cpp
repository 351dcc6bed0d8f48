#include "engine/export/level.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/geometry/brush.h"
#include "engine/surfaces/mesher.h"
#include "engine/surfaces/prefabs.h"

namespace trowel {
namespace {

/// Metres. Squares of larger numbers overflow single precision.
constexpr double farthest = 1e18;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, text) != choices.end();
}

Role role_of(const Entity& entity, const Project& project) {
    const std::string& name = entity.classname.str();
    const std::string& node_class = project.entity_class(entity.classname).node_class;
    if (name.starts_with("trigger") || node_class == "Area3D") return Role::trigger;
    if (is_one_of(name, {"env_reflection_probe", "env_voxel_gi", "func_section_stream", "func_cutter"}))
        return Role::volume;
    if (is_one_of(name, {"func_illusionary", "func_detail_illusionary"}) ||
        property(entity.properties, "collision") == "none")
        return Role::scenery;
    if (is_one_of(name,
                  {"func_door", "func_door_rotating", "func_gate", "func_platform", "func_train", "func_button"}) ||
        is_one_of(node_class, {"AnimatableBody3D", "RigidBody3D", "CharacterBody3D", "VehicleBody3D"}))
        return Role::mover;
    // What has a name can be hidden or removed while the game runs.
    const bool stays = is_one_of(name, {"worldspawn", "func_geo", "func_detail", "func_group"}) &&
                       property(entity.properties, "targetname").empty();
    return stays ? Role::world : Role::solid;
}

class Gatherer {
public:
    Gatherer(Level& level, const Path& file, const MaterialCatalog& catalog)
        : level_(level), catalog_(catalog), prefabs_(level.project, file) {}

    /// Takes in everything below `top`, for the entity at `owner`. `instance` is `root` in the map itself.
    void gather(const Map& map, NodeRef top, size_t owner, NodeRef instance) {
        for (NodeRef ref = map.first_child(top); ref != root; ref = map.next_sibling(ref)) {
            const NodePtr& node = map.shared(ref);
            const NodeRef source = instance == root ? ref : instance;
            size_t inner_owner = owner;
            if (const auto* layer = node->as<Layer>()) {
                if (layer->omit_from_export) continue;
            } else if (const auto* entity = node->as<Entity>()) {
                inner_owner = level_.entities.size();
                level_.entities.push_back({node, source, role_of(*entity, level_.project)});
                check_reach({entity->origin, entity->origin}, source);
                if (entity->classname.str() == "func_cutter") warn(source, "func_cutter does not carve anything");
            } else if (const auto* placed = node->as<Instance>()) {
                add_instance(*placed, owner, source);
            } else if (node->kind() == NodeKind::scatter) {
                warn(source, "scattered models are left out");
            } else if (node->polygons() || node->kind() == NodeKind::terrain) {
                add_piece(node, owner, source);
            }
            if (map.has_children(ref)) gather(map, ref, inner_owner, instance);
        }
    }

    const Status& status() const { return status_; }

private:
    std::string about(NodeRef source, std::string_view what) const {
        const Node& node = level_.map.node(source);
        return fmt::format("node {} ({}): {}", node.id, type_name(node), what);
    }
    void warn(NodeRef source, std::string_view what) { level_.warnings.push_back({source, about(source, what)}); }

    void check_reach(const Box& box, NodeRef source) {
        const Vec3 reach = level_.in_meters(glm::max(glm::abs(box.min), glm::abs(box.max)));
        if (!box.empty() && !(reach[major_axis(reach)] < farthest))
            status_ = Error{about(source, "it is too far from the origin for single precision")};
    }

    void add_instance(const Instance& instance, size_t owner, NodeRef source) {
        const Expansion expansion = prefabs_.expand(instance);
        for (const std::string& problem : expansion.problems) warn(source, "prefab " + problem);
        if (expansion.has_cycle) status_ = Error{about(source, "its prefab contains itself")};
        gather(expansion.content, root, owner, source);
    }

    void add_piece(const NodePtr& node, size_t owner, NodeRef source) {
        if (const auto* brush = node->as<Brush>();
            brush && (brush->shape.vertices.size() < 4 || brush->shape.faces.size() < 4))
            return warn(source, fmt::format("a brush {}", describe(BrushFlaw::too_few_parts)));
        check_reach(node->bounds, source);
        const auto note_material = [&](Name name) {
            if (level_.materials.contains(name)) return;
            const Material& material = level_.materials[name] = catalog_.describe(name);
            if (!material.problem.empty())
                warn(source, fmt::format("material \"{}\": {}", name.str(), material.problem));
        };
        for_each_material(*node, std::ref(note_material));
        if (const auto* terrain = node->as<Terrain>(); terrain && terrain->layers.empty()) note_material({});
        level_.entities[owner].pieces.push_back(static_cast<uint32_t>(level_.pieces.size()));
        level_.pieces.push_back({node, source});
    }

    Level& level_;
    const MaterialCatalog& catalog_;
    Prefabs prefabs_;
    Status status_;
};

HiddenFaces find_hidden_faces(const Level& level) {
    std::vector<const Node*> nodes(level.pieces.size());
    for (const LevelEntity& entity : level.entities)
        if (entity.role == Role::world)
            for (const uint32_t piece : entity.pieces) nodes[piece] = level.pieces[piece].node.get();
    return {nodes, [&](Name name) {
                const Material& material = level.materials.at(name);
                // Nobody can tell what a custom shader lets through.
                return material.tool == ToolMaterial::none && material.transparency == Transparency::opaque &&
                       material.cull == Cull::back && !material.is_shader;
            }};
}

}  // namespace

Vec2 Level::texture_size_of(Name material) const {
    return texture_size(map.header(), material, materials.at(material).texture_size);
}

Result<Level> make_level(const Map& map, const Path& file, const MaterialCatalog& catalog, LevelOptions options) {
    // The default scale and folders would give a result that looks right and is not.
    if (!catalog.project().problem.empty()) return Error{catalog.project().problem};
    Level level{.map = map, .project = catalog.project(), .entities = {LevelEntity()}};
    Gatherer gatherer(level, file, catalog);
    gatherer.gather(map, root, 0, root);
    if (!gatherer.status()) return Error{fmt::format("{}: {}", file.string(), gatherer.status().error().message)};
    if (!options.keep_hidden_faces) level.hidden = find_hidden_faces(level);
    return level;
}

}  // namespace trowel
