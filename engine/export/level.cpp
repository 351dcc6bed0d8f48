#include "engine/export/level.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/export/godot/text_file.h"
#include "engine/geometry/brush.h"
#include "engine/map/entity_rules.h"
#include "engine/project/func_godot_class.h"
#include "engine/project/model_library.h"
#include "engine/surfaces/mesher.h"
#include "engine/surfaces/prefabs.h"

namespace trowel {
namespace {

/// Metres. Squares of larger numbers overflow single precision.
constexpr double farthest = 1e18;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, text) != choices.end();
}

bool moves(std::string_view node_class) {
    return is_one_of(node_class, {"AnimatableBody3D", "RigidBody3D", "CharacterBody3D", "VehicleBody3D"});
}

Role ruled_role(const BodyRules& rules, const Entity& entity, std::string_view node_class) {
    const bool collides = rules.shapes != BodyRules::Shapes::none;
    if (rules.spawn == BodyRules::Spawn::in_world) return Role::world;
    if (collides && node_class == "Area3D" && !rules.drawn) return Role::trigger;
    if (moves(node_class)) return rules.drawn ? Role::mover : Role::volume;
    if (!collides || node_class != "StaticBody3D") return rules.drawn ? Role::scenery : Role::volume;
    return !rules.drawn ? Role::barrier : entity.classname.str() == "worldspawn" ? Role::world : Role::solid;
}

/// Whether a class of FuncGodot's asks more of the world than its cells give.
bool world_needs_node(const Project& project) {
    const EntityClass& world = project.entity_class(Name("worldspawn"));
    if (!world.func_godot || world.form != EntityClass::Form::brush) return false;
    const BodyRules &rules = world.func_godot->body, usual;
    return !world.script.empty() || world.node_class != "StaticBody3D" || world.func_godot->auto_applies ||
           !world.node_groups.empty() || !project.settings.entity_groups.empty() || rules.lists_any() ||
           rules.shapes == BodyRules::Shapes::none || !rules.drawn || rules.gi_mode != usual.gi_mode ||
           rules.cast_shadow != usual.cast_shadow || rules.render_layers != usual.render_layers;
}

class Gatherer {
public:
    Gatherer(Level& level, const Path& file, const MaterialCatalog& catalog, std::vector<Problem>& problems)
        : level_(level), catalog_(catalog), prefabs_(level.project, file), problems_(problems) {}

    void gather_all() {
        std::string top = ".";
        if (!level_.project.settings.entity_definitions.empty()) level_.groups.push_back(top = "FuncGodotMap");
        if (world_needs_node(level_.project)) {
            const Entity world{.classname = Name("worldspawn"), .properties = level_.map.header().properties};
            level_.entities.push_back({seal({.content = world}), root, role_of(world, level_.project), {}, top});
            world_ = 1;
        }
        gather(level_.map, root, world_, root, top);
    }

private:
    /// Takes in everything below `top`, for the entity at `owner`. `instance` is `root` in the map itself. `parent` is
    /// the path of the node that entities go below.
    void gather(const Map& map, NodeRef top, size_t owner, NodeRef instance, const std::string& parent) {
        for (NodeRef ref = map.first_child(top); ref != root; ref = map.next_sibling(ref)) {
            const NodePtr& node = map.shared(ref);
            const NodeRef source = instance == root ? ref : instance;
            size_t inner_owner = owner;
            if (const auto* layer = node->as<Layer>()) {
                if (layer->omit_from_export) continue;
            } else if (const auto* entity = node->as<Entity>()) {
                const BodyRules* rules = body_rules(level_.project, *entity);
                const bool joins_world = rules && rules->spawn == BodyRules::Spawn::in_world;
                inner_owner = joins_world ? world_ : level_.entities.size();
                if (!joins_world)
                    level_.entities.push_back({node, source, role_of(*entity, level_.project), {}, parent});
                check_reach({entity->origin, entity->origin}, source);
                if (const Name decal = decal_material(*entity); !decal.empty()) note_material(decal, source);
                if (entity->classname.str() == "func_cutter") warn(source, "func_cutter does not carve anything");
            } else if (const auto* placed = node->as<Instance>()) {
                add_instance(*placed, owner, source, parent);
            } else if (node->kind() == NodeKind::scatter) {
                add_scatter_set(node, source);
            } else if (node->polygons() || node->kind() == NodeKind::terrain) {
                // Terrain is textured by its place in the world, so no entity can carry it.
                add_piece(node, node->polygons() ? owner : 0, source);
            }
            if (map.has_children(ref))
                gather(map, ref, inner_owner, instance, instance == root ? add_group(ref, parent) : parent);
        }
    }

    /// Returns the path of the node for a layer or group, or else `parent`. The first layer is no more than the map.
    std::string add_group(NodeRef ref, const std::string& parent) {
        const Node& node = level_.map.node(ref);
        const auto* layer = node.as<Layer>();
        const auto* group = node.as<Group>();
        if (!level_.project.settings.group_hierarchy || !(layer || group) || ref == level_.map.first_child(root))
            return parent;
        std::string title = layer ? layer->name : group->name;
        std::ranges::replace(title, ' ', '_');
        const std::string name = fmt::format("{}_{}{}", layer ? "layer" : "group", node.id,
                                             title.empty() || title == "Unnamed" ? "" : "_" + title);
        return level_.groups.emplace_back(LevelEntity{.parent = parent}.path_to(godot::node_name(name)));
    }

    void warn(NodeRef source, std::string_view what) { problems_.push_back(problem_at(level_.map, source, what)); }

    void check_reach(const Box& box, NodeRef source) {
        const Vec3 reach = level_.in_meters(glm::max(glm::abs(box.min), glm::abs(box.max)));
        if (!box.empty() && !(reach[major_axis(reach)] < farthest))
            problems_.push_back(
                problem_at(level_.map, source, "it is too far from the origin for single precision", true));
    }

    void add_instance(const Instance& instance, size_t owner, NodeRef source, const std::string& parent) {
        const Expansion expansion = prefabs_.expand(instance);
        for (const std::string& problem : expansion.problems)
            problems_.push_back(problem_at(level_.map, source, "prefab " + problem, expansion.refused));
        gather(expansion.content, root, owner, source, parent);
    }

    void note_material(Name name, NodeRef source) {
        if (level_.materials.contains(name)) return;
        const Material& material = level_.materials[name] = catalog_.describe(name);
        std::string problem = material.problem;
        if (const Path image = missing_image(material); problem.empty() && !image.empty())
            problem = image.string() + ": there is no such image";
        if (!problem.empty()) warn(source, fmt::format("material \"{}\": {}", name.str(), problem));
    }

    void add_scatter_set(const NodePtr& node, NodeRef source) {
        check_reach(node->bounds, source);
        const Scatter& scatter = *node->as<Scatter>();
        for (const ScatterItem& item : scatter.items)
            if (const Name name = material_override(scatter, item, level_.project);
                !name.empty() && !name.str().starts_with("res://"))
                note_material(name, source);
        level_.scatter_sets.push_back({node, source});
    }

    void add_piece(const NodePtr& node, size_t owner, NodeRef source) {
        if (const auto* brush = node->as<Brush>();
            brush && (brush->shape.vertices.size() < 4 || brush->shape.faces.size() < 4))
            return warn(source, fmt::format("a brush {}", describe(BrushFlaw::too_few_parts)));
        check_reach(node->bounds, source);
        for_each_material(*node, [&](Name name) { note_material(name, source); });
        if (const auto* terrain = node->as<Terrain>(); terrain && terrain->layers.empty()) note_material({}, source);
        level_.entities[owner].pieces.push_back(static_cast<uint32_t>(level_.pieces.size()));
        level_.pieces.push_back({node, source});
    }

    Level& level_;
    const MaterialCatalog& catalog_;
    Prefabs prefabs_;
    std::vector<Problem>& problems_;
    size_t world_ = 0;  ///< The entity that has the world's brushes.
};

HiddenFaces find_hidden_faces(const Level& level) {
    std::vector<const Node*> nodes(level.pieces.size());
    for (const LevelEntity& entity : level.entities)
        if (entity.role == Role::world)
            for (const uint32_t piece : entity.pieces) nodes[piece] = level.pieces[piece].node.get();
    return {nodes, [&](Name material) { return level.is_opaque(material); }};
}

/// FuncGodot's key for faces that lie against others of their material in the same entity, such as inside water.
void hide_interior_faces(Level& level, const LevelEntity& entity) {
    const auto* own = entity.node ? entity.node->as<Entity>() : nullptr;
    const EntityClass& definition = level.project.entity_class(own ? own->classname : Name("worldspawn"));
    const Properties& keys = own ? own->properties : level.map.header().properties;
    if (!definition.func_godot || key_value_numbers(keys, definition, definition.func_godot->culling_key).x == 0)
        return;
    std::unordered_map<Name, std::vector<uint32_t>> users;
    for (const uint32_t piece : entity.pieces) {
        if (!level.pieces[piece].node->polygons()) continue;
        for (const Face& face : level.pieces[piece].node->polygons()->faces)
            if (auto& pieces = users[face.material]; pieces.empty() || pieces.back() != piece) pieces.push_back(piece);
    }
    for (const auto& [material, pieces] : users) {
        if (level.materials.at(material).tool != ToolMaterial::none) continue;
        std::vector<const Node*> nodes(pieces.size());
        std::ranges::transform(pieces, nodes.begin(), [&](uint32_t piece) { return level.pieces[piece].node.get(); });
        const HiddenFaces inner(nodes, [wanted = material](Name name) { return name == wanted; });
        for (size_t at = 0; at < nodes.size(); ++at)
            for (uint32_t face = 0; face < nodes[at]->polygons()->faces.size(); ++face)
                if (inner.contains(at, face)) level.hidden.hide(pieces[at], face);
    }
}

}  // namespace

Role role_of(const Entity& entity, const Project& project) {
    const std::string& name = entity.classname.str();
    const std::string& node_class = project.entity_class(entity.classname).node_class;
    if (const BodyRules* rules = body_rules(project, entity)) return ruled_role(*rules, entity, node_class);
    if (name.starts_with("trigger") || node_class == "Area3D") return Role::trigger;
    if (is_one_of(name, {"env_reflection_probe", "env_voxel_gi", "func_section_stream", "func_cutter"}))
        return Role::volume;
    if (is_one_of(name, {"func_illusionary", "func_detail_illusionary"}) ||
        property(entity.properties, "collision") == "none")
        return Role::scenery;
    if (moves(node_class)) return Role::mover;
    // What has a name can be hidden or removed while the game runs, and what has its own layers can be entered.
    const bool stays = is_one_of(name, {"worldspawn", "func_geo", "func_detail", "func_group"}) &&
                       property(entity.properties, "targetname").empty() &&
                       !entity.properties.contains("collision_layer");
    return stays ? Role::world : Role::solid;
}

Name decal_material(const Entity& entity) {
    if (entity.classname.str() != "infodecal") return {};
    const std::string_view material = property(entity.properties, "material");
    const std::string_view texture = property(entity.properties, "texture");
    // Hammer's decals name a material as their texture.
    return Name(material.empty() && extension_of(texture).empty() ? texture : material);
}

Path missing_image(const Material& material) {
    for (const Path& image : {material.albedo_image, material.normal_image, material.roughness_image,
                              material.metallic_image, material.emission_image})
        if (std::error_code error; !image.empty() && !std::filesystem::exists(image, error)) return image;
    return {};
}

bool Level::is_opaque(Name name) const {
    const Material& material = materials.at(name);
    // Nobody can tell what a custom shader lets through.
    return material.tool == ToolMaterial::none && material.transparency == Transparency::opaque &&
           material.blend_mode == BlendMode::mix && material.cull == Cull::back && !material.is_shader;
}

Vec2 Level::texture_size_of(Name material) const {
    return texture_size(map.header(), material, materials.at(material).texture_size);
}

std::optional<Level> make_level(const Map& map, const Path& file, const MaterialCatalog& catalog, LevelOptions options,
                                std::vector<Problem>& problems) {
    // The default scale and folders would give a result that looks right and is not.
    if (!catalog.project().problem.empty()) {
        problems.push_back({true, root, catalog.project().problem});
        return std::nullopt;
    }
    for (const std::string& warning : catalog.project().warnings) problems.push_back({false, root, warning});
    Level level{.map = map, .project = catalog.project(), .entities = {LevelEntity()}};
    Gatherer(level, file, catalog, problems).gather_all();
    if (has_error(problems)) return std::nullopt;
    for (const Piece& piece : level.pieces) level.sheets.add(piece.node);
    level.sheets.settle();
    if (options.keep_hidden_faces) return level;
    level.hidden = find_hidden_faces(level);
    for (const LevelEntity& entity : level.entities)
        if (!entity.pieces.empty()) hide_interior_faces(level, entity);
    return level;
}

}  // namespace trowel
