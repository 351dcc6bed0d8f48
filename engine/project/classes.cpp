#include "engine/project/classes.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

#include "engine/core/text.h"
#include "engine/map/keys.h"
#include "engine/project/scene_classes.h"
#include "engine/project/script_keys.h"

namespace trowel {
namespace {

using Json = nlohmann::ordered_json;
using Type = EntityKey::Type;

/// As a gizmo's scale, until the project's units are known.
constexpr double in_meters = 0;

template <class T>
void read(const Json& json, const char* name, T& value) {
    if (json.contains(name) && !json[name].is_null()) json[name].get_to(value);
}

const Json& items(const Json& json, const char* name) {
    static const Json none = Json::array();
    return json.contains(name) ? json[name] : none;
}

void read_key(const Json& json, EntityKey& key) {
    constexpr std::pair<std::string_view, Type> types[] = {
        {"string", Type::text},         {"int", Type::integer},       {"float", Type::number},
        {"bool", Type::boolean},        {"vector2", Type::vector2},   {"vector3", Type::vector},
        {"color", Type::color255},      {"choices", Type::choices},   {"flags", Type::flags},
        {"target_source", Type::name},  {"resource", Type::resource}, {"target_destination", Type::target},
        {"node_path", Type::node_path}, {"model", Type::model},       {"material", Type::material}};
    for (const auto& [word, type] : types)
        if (json.value("type", "") == word) key.type = type;
    const std::string before = key.fallback;
    read(json, "default", key.fallback);
    read(json, "description", key.help);
    read(json, "label", key.label);
    read(json, "min", key.min);
    read(json, "max", key.max);
    read(json, "step", key.step);
    read(json, "node_type", key.node_type);
    if (key.type == Type::color255 && key.fallback.find('.') != std::string::npos) key.type = Type::color1;
    if (json.contains("options")) key.choices.clear();
    for (const Json& option : items(json, "options")) key.choices.push_back({option.at(1), option.at(0)});
    if (json.contains("default_flags") && key.type == Type::flags) {
        int64_t sum = 0;
        for (const Json& bit : json["default_flags"]) sum |= bit.get<int64_t>();
        key.fallback = std::to_string(sum);
    }
    key.node_has_fallback &= key.fallback == before;
    if (!json.contains("node_type")) return;
    key.node_property = json.value("sets", key.name);
    key.node_has_fallback = !json.value("always", false);
}

Gizmo read_gizmo(const Json& json) {
    constexpr std::string_view types[] = {"hinge", "travel", "radius", "cone", "box", "point"};
    return {static_cast<Gizmo::Type>(std::ranges::find(types, json.value("type", "")) - types),
            json.value("property", json.value("range", "")),
            json.value("angle", ""),
            json.value("axis", ""),
            json.value("meters", false) ? in_meters : json.value("scale", 1.0),
            json.value("half", false),
            json.value("world", false)};
}

/// Changes only what `json` states.
void read_class(const Json& json, EntityClass& to) {
    if (json.contains("type")) to.form = json["type"] == "solid" ? EntityClass::Form::brush : EntityClass::Form::point;
    for (const auto& [name, text] : {std::pair("description", &to.description),
                                     {"node_class", &to.node_class},
                                     {"model", &to.model},
                                     {"group", &to.group}})
        if (!json.value(name, "").empty()) read(json, name, *text);
    read(json, "node_groups", to.node_groups);
    const std::string color = json.value("color", "");
    if (uint32_t rgb = 0; color.size() >= 7 && std::from_chars(&color[1], &color[7], rgb, 16).ptr == &color[7])
        to.color = Color(rgb >> 16, rgb >> 8 & 255, rgb & 255, 255) / 255.0f;
    if (json.contains("size")) {
        to.box = {};
        for (const size_t corner : {0, 1}) {
            const Json& place = json["size"].at(corner);
            to.box.add(Vec3(place.at(0).get<double>(), place.at(1).get<double>(), place.at(2).get<double>()));
        }
    }
    for (const Json& key : items(json, "properties")) read_key(key, member(to.keys, key.at("name")));
    for (const auto& [list, signals] : {std::pair("inputs", &to.inputs), {"outputs", &to.outputs}}) {
        for (const Json& item : items(json, list)) {
            EntitySignal& signal = member(*signals, item.at("name"));
            read(item, "type", signal.parameter_type);
            read(item, "description", signal.help);
        }
    }
    if (!items(json, "gizmos").empty()) to.gizmos.clear();
    for (const Json& item : items(json, "gizmos"))
        if (const Gizmo gizmo = read_gizmo(item); gizmo.type <= Gizmo::Type::point) to.gizmos.push_back(gizmo);
}

struct BuiltIn {
    std::unordered_map<Name, EntityClass> classes;
    EntityClass any, scene, area;  ///< What every class has, every scene, and every Area3D.
};

/// The name comes first, wherever the class lists it.
void add_name_key(EntityClass& definition, const EntityClass& any) {
    if (!definition.key(any.keys.at(0).name)) definition.keys.insert(definition.keys.begin(), any.keys[0]);
}

BuiltIn read_built_in() {
    const Result<std::string> text = read_file(data_folder() / "godot/classes.json");
    if (!text) throw std::runtime_error(text.error().message);
    const Json json = Json::parse(*text, nullptr, true, true);
    SceneClasses scripts(built_in_scripts());
    BuiltIn result;
    read_class(json["shared"]["any"], result.any);
    read_class(json["shared"]["scene"], result.scene);
    read_class(json["shared"]["area"], result.area);
    for (const Json& entity : json["entities"]) {
        std::vector<const Json*> parts = {&entity};
        for (size_t at = 0; at < parts.size(); ++at)
            for (const Json& name : items(*parts[at], "with"))
                parts.push_back(&json["shared"].at(name.get<std::string>()));
        std::string script;
        for (const Json* part : parts) read(*part, "script", script);
        EntityClass definition = script.empty() ? EntityClass() : scripts.script("res://" + script).value();
        std::ranges::reverse(parts);
        for (const Json* part : parts) read_class(*part, definition);
        definition.script = script;
        definition.built_in = true;
        // What most mappers look for comes first.
        std::ranges::stable_sort(definition.keys, {}, [](const EntityKey& key) {
            if (key.name == "model" || key.name == "travel" || key.name.ends_with("_range")) return 0;
            return key.name.starts_with("collision") || key.name.starts_with("fixture") ? 2 : 1;
        });
        const Name name(entity["classname"].get<std::string>());
        if (name.str() != "worldspawn") add_name_key(definition, result.any);
        result.classes[name] = std::move(definition);
    }
    return result;
}

const BuiltIn& built_in() {
    static const BuiltIn once = read_built_in();
    return once;
}

void assume_gizmos(EntityClass& definition) {
    const auto has = [&](const std::string& name, bool vector) {
        const EntityKey* key = definition.key(name);
        // An FGD file often calls either of them text.
        return key && (key->type == Type::text || (key->type == Type::vector) == vector);
    };
    const auto assume = [&](Gizmo gizmo, std::initializer_list<const char*> names) {
        for (const char* name : names)
            if (gizmo.key = name; has(name, gizmo.type != Gizmo::Type::radius && gizmo.type != Gizmo::Type::cone))
                definition.gizmos.push_back(gizmo);
    };
    // Nobody can tell which units and axes such a class's script expects.
    if (definition.func_godot) return assume({.type = Gizmo::Type::radius, .scale = in_meters}, {"omni_range"});
    // A scene's script knows nothing of map units.
    const double scale = definition.scene.empty() ? 1 : in_meters;
    assume({.type = Gizmo::Type::hinge, .angle_key = "open_angle", .axis_key = "axis", .scale = scale}, {"hinge"});
    assume({.type = Gizmo::Type::travel, .scale = scale}, {"travel", "move_offset"});
    assume({.type = Gizmo::Type::radius, .scale = scale}, {"radius", "spawn_radius", "trigger_radius"});
    assume({.type = Gizmo::Type::radius, .scale = in_meters}, {"omni_range"});
    assume({.type = Gizmo::Type::point, .scale = scale}, {"target_offset", "look_at", "exit_offset"});
    if (has("spot_angle", false))
        assume({.type = Gizmo::Type::cone, .angle_key = "spot_angle", .scale = in_meters}, {"spot_range"});
    if (const EntityKey* size = definition.key("size");
        size && size->type == Type::vector && definition.form == EntityClass::Form::point)
        assume({.type = Gizmo::Type::box, .scale = scale}, {"size"});
}

}  // namespace

Vec3 model_scale(const Entity& entity) {
    const std::vector<double> factors = key_numbers(entity.properties, "scale");
    const Vec3 scale = key_vector(entity.properties, "scale", Vec3(factors.empty() ? 1 : factors[0])),
               size = glm::abs(scale);
    return std::min({size.x, size.y, size.z}) < 1e-6 || std::max({size.x, size.y, size.z}) > 1e6 ? Vec3(1) : scale;
}

Path built_in_scripts() {
    return data_folder() / "godot/entities";
}

const std::unordered_map<Name, EntityClass>& built_in_classes() {
    return built_in().classes;
}

void add_configured_class(Project& project, const Json& json) {
    const Name name(json.at("classname").get<std::string>());
    const auto own = built_in_classes().find(name);
    // The format's add-on lists its own scripts for the classes that Trowel has too, and those need that add-on.
    const auto path = [&](const char* key) {
        const std::string written = json.value(key, "");
        const bool is_stock = own != built_in_classes().end() && written.starts_with("res://addons/");
        return written.empty() || is_stock ? "" : project.resource_path(project.resolve(written, project.root));
    };
    EntityClass definition;
    bool keeps_node = false;
    if (const EntityClass* scene = path("scene").empty() ? nullptr : project.scenes->scene(Name(path("scene")))) {
        definition = *scene;
        definition.gizmos.clear(), definition.group.clear();
    } else if (auto script = path("script").empty() ? std::nullopt : project.scenes->script(path("script"))) {
        definition = std::move(*script);
        definition.script = path("script");
    } else if (own != built_in_classes().end()) {
        keeps_node = true;
        definition = own->second;
    } else {
        definition.scene = path("scene");
    }
    read_class(json, definition);
    if (keeps_node) definition.node_class = own->second.node_class;
    definition.built_in = false;
    project.entity_classes[name] = std::move(definition);
}

void add_described_class(Project& project, Name name, EntityClass definition) {
    const auto [found, is_new] = project.entity_classes.try_emplace(name);
    EntityClass& earlier = found->second;
    // The file was exported from these resources, and may be out of date.
    if (earlier.func_godot) return;
    if (!is_new && (earlier.form == definition.form || earlier.form == EntityClass::Form::unstated)) {
        for (const auto text : {&EntityClass::node_class, &EntityClass::scene, &EntityClass::script,
                                &EntityClass::group, &EntityClass::model, &EntityClass::description})
            if ((definition.*text).empty()) definition.*text = earlier.*text;
        definition.node_groups = earlier.node_groups;
        definition.gizmos = earlier.gizmos;
        for (const EntityKey& key : earlier.keys) {
            const bool is_stated = definition.key(key.name) != nullptr;
            EntityKey& merged = member(definition.keys, key.name);
            if (!is_stated) merged = key;
            if (merged.fallback.empty()) merged.fallback = key.fallback;
            if (key.type == Type::name || key.type == Type::target) merged.type = key.type;
            merged.node_property = key.node_property;
            merged.node_type = key.node_type;
            merged.node_has_fallback = key.node_has_fallback && merged.fallback == key.fallback;
        }
        for (const EntitySignal& input : earlier.inputs) member(definition.inputs, input.name) = input;
        for (const EntitySignal& output : earlier.outputs) member(definition.outputs, output.name) = output;
    }
    earlier = std::move(definition);
}

void complete_class(EntityClass& definition, const ProjectSettings& settings) {
    if (definition.gizmos.empty()) assume_gizmos(definition);
    for (Gizmo& gizmo : definition.gizmos)
        if (gizmo.scale == in_meters) gizmo.scale = settings.units_per_meter;
    definition.name_keys.clear();
    for (EntityKey& key : definition.keys) {
        if (key.label.empty()) key.label = label_of(key.name);
        if (key.type == Type::name || key.type == Type::target) definition.name_keys.push_back(key.name);
        if (key.type != Type::flags) continue;
        const auto bits = [](const std::string& text) {
            return static_cast<uint64_t>(std::clamp(parse_number(text).value_or(0), 0.0, 1e18));
        };
        for (KeyChoice& choice : key.choices)
            choice.on = bits(choice.value) != 0 && (bits(key.fallback) & bits(choice.value)) == bits(choice.value);
    }
    for (const EntitySignal& common : built_in().any.inputs)
        if (std::ranges::count(definition.inputs, common.name, &EntitySignal::name) == 0)
            definition.inputs.push_back(common);
}

void complete_scene_class(EntityClass& definition, const ProjectSettings& settings) {
    definition.color = built_in().scene.color;
    add_name_key(definition, built_in().any);
    for (const EntityKey& key : built_in().scene.keys)
        if (!definition.key(key.name)) definition.keys.push_back(key);
    if (definition.node_class == "Area3D")
        for (const EntitySignal& output : built_in().area.outputs) member(definition.outputs, output.name) = output;
    complete_class(definition, settings);
}

}  // namespace trowel
