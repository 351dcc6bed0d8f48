#include "engine/project/func_godot_class.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/formats/import/quake_space.h"
#include "engine/geometry/transforms.h"
#include "engine/map/edit_builder.h"
#include "engine/map/entity_rules.h"
#include "engine/project/classes.h"
#include "engine/project/model_file.h"

namespace trowel {
namespace {

/// The first that an entity has decides.
constexpr const char* facing_keys[] = {"angles", "mangle", "angle"};

/// The text of the facing key `key` that gives the entity's angles.
std::string facing_text(const Entity& entity, std::string_view key) {
    const Vec3 turned = key_angles(entity.angles);
    if (key == "angle") return key_text({std::abs(turned.x) < 89.99 ? turned.y : turned.x < 0 ? -1 : -2});
    if (key == "mangle" && entity.classname.str().starts_with("light"))
        return key_text({turned.y, 0 - turned.x, turned.z});
    if (key == "mangle" && entity.classname.str() == "info_intermission")
        return key_text({0 - turned.x, turned.y, turned.z});
    return key_text(turned);
}

}  // namespace

const BodyRules* body_rules(const Project& project, const Entity& entity) {
    const EntityClass& definition = project.entity_class(entity.classname);
    return definition.func_godot && definition.form == EntityClass::Form::brush ? &definition.func_godot->body
                                                                                : nullptr;
}

Properties func_godot_keys(const Entity& entity, const EntityClass& definition) {
    Properties keys = entity.properties;
    std::erase_if(keys, [](const auto& key) { return key.first.starts_with("trowel_"); });
    keys["classname"] = entity.classname.str();
    if (definition.form == EntityClass::Form::point) {
        keys["origin"] = vector_key(to_z_up(entity.origin));
        // Turning an entity in the editor replaces its facing keys by angles of its own.
        if (std::ranges::none_of(facing_keys, [&](const char* key) { return keys.contains(key); })) {
            const size_t count = keys.size();
            for (const char* key : facing_keys)
                if (definition.key(key)) keys[key] = facing_text(entity, key);
            if (keys.size() == count && key_angles(entity.angles) != Vec3(0))
                keys["angles"] = facing_text(entity, "angles");
        }
    }
    if (const auto own = keys.find("angle_"); own != keys.end() && definition.func_godot->has_own_angle) {
        keys["angle"] = own->second;
        keys.erase(own);
    }
    return keys;
}

void adopt_func_godot_keys(Map& map, const Project& project) {
    if (project.settings.entity_definitions.empty()) return;
    EditBuilder builder(map);
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.kind(ref) != NodeKind::entity || map.has_children(ref)) return;
        const EntityClass& definition = project.entity_class(map.node(ref).as<Entity>()->classname);
        if (!definition.func_godot) return;
        Node node = map.node(ref);
        Entity& entity = std::get<Entity>(node.content);
        if (auto angle =
                definition.func_godot->has_own_angle ? entity.properties.extract("angle") : Properties::node_type())
            entity.properties.emplace("angle_", angle.mapped());
        entity.angles = node_angles(Vec3(0));
        for (const char* key : facing_keys) {
            if (entity.properties.contains(key)) break;
            if (!definition.key(key)) continue;
            const Vec3 before = effective_angles(entity);
            entity.properties[key] = definition.key(key)->fallback;
            if (effective_angles(entity) == before) entity.properties.erase(key);
            break;
        }
        entity.angles = effective_angles(entity);
        builder.replace(ref, std::move(node));
    });
    map.apply(builder.finish());
}

Vec3 func_godot_angles(const Entity& entity, const EntityClass& definition) {
    return definition.func_godot->rotates ? effective_angles(entity) : Vec3(0);
}

Vec3 func_godot_scale(const Entity& entity, const EntityClass& definition) {
    const FuncGodotClass& own = *definition.func_godot;
    if (!own.scales) return Vec3(1);
    const Vec3 scale =
        model_scale({.properties = {{"scale", std::string(key_value(entity.properties, definition, "scale"))}}});
    // Only text is taken to be in the map editor's axes.
    const auto typed = own.keys.find("scale");
    return typed == own.keys.end() || typed->second.type == "String" ? from_z_up(scale) : scale;
}

std::pair<std::string, Mat3> func_godot_model(const Entity& entity, const Project& project) {
    const EntityClass& definition = project.entity_class(entity.classname);
    const Mat3 placed =
        rotation_from_angles(func_godot_angles(entity, definition)) * scaling(func_godot_scale(entity, definition));
    const double meter = project.settings.units_per_meter;
    for (const DisplayModel& model : definition.func_godot->models) {
        if (!model.when.empty() && key_value(entity.properties, definition, model.when) != model.equals) continue;
        const std::string_view path =
            model.path.empty() ? key_value(entity.properties, definition, model.path_key) : model.path;
        if (!is_model_file(trim(path))) continue;
        // Made for an editor in which an entity faces its +X.
        return {project.resource_path(project.resolve(trim(path), project.root)),
                placed * rotation_from_angles({0, 90, 0}) * (model.scale > 0 ? model.scale : meter)};
    }
    return {is_model_file(definition.scene) ? definition.scene : "", placed * meter};
}

}  // namespace trowel
