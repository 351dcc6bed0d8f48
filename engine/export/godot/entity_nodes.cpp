#include "engine/export/godot/entity_nodes.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "engine/export/godot/environment.h"
#include "engine/map/keys.h"

namespace trowel::godot {
namespace {

std::string outputs_text(const std::vector<Output>& outputs) {
    std::vector<std::string> items;
    items.reserve(outputs.size());
    for (const Output& output : outputs)
        items.push_back(dictionary_text({{"output", string_text(output.output)},
                                         {"target", string_text(output.target)},
                                         {"input", string_text(output.input)},
                                         {"parameter", string_text(output.parameter)},
                                         {"delay", number_text(output.delay)},
                                         {"times", std::to_string(output.times)}}));
    return fmt::format("[{}]", fmt::join(items, ", "));
}

TextNode placed_node(const Entity& entity, const Mat3& basis, const Vec3& meters) {
    TextNode node{.group = entity.classname.str(),
                  .properties = {{"transform", transform_text(basis, meters)},
                                 {"metadata/classname", string_text(entity.classname.str())},
                                 {"metadata/properties", properties_text(entity.properties)}}};
    if (!entity.outputs.empty()) node.properties.emplace_back("metadata/outputs", outputs_text(entity.outputs));
    return node;
}

void add_light_fields(TextFields& fields, const Properties& keys, bool is_spot) {
    const auto copy = [&](const char* key, std::optional<double> fallback = {}) {
        if (const double value = key_number(keys, key, fallback.value_or(infinity)); value != infinity)
            fields.emplace_back(key, number_text(value));
    };
    if (is_spot) {
        copy("light_energy", 1.5);
        copy("spot_range", 15);
        copy("spot_angle", 35);
        copy("spot_attenuation");
        copy("spot_angle_attenuation");
    } else {
        copy("light_energy");
        copy("omni_range", 10);
        copy("omni_attenuation");
    }
    copy("light_indirect_energy");
    copy("light_size");
    if (keys.contains("light_color"))
        fields.emplace_back("light_color", color_text(key_color(keys, "light_color", {1, 1, 1})));
    if (key_flag(keys, "shadows", false)) fields.emplace_back("shadow_enabled", "true");
    const bool starts_on = key_flag(keys, "start_on", true);
    if (!starts_on) fields.emplace_back("visible", "false");
    const bool switchable = !starts_on || !property(keys, "targetname").empty();
    fields.emplace_back("light_bake_mode", std::to_string(light_bake_mode(property(keys, "bake_mode"), switchable)));
}

}  // namespace

std::string properties_text(const Properties& properties) {
    TextFields fields;
    for (const auto& [key, value] : properties) fields.emplace_back(key, string_text(value));
    return dictionary_text(fields);
}

std::vector<std::string> entity_names(const Level& level) {
    // An instance's entities have the ids of their own file, so the instance's id comes first.
    const auto ids = [&](size_t index) {
        const LevelEntity& entity = level.entities[index];
        return std::pair(level.map.node(entity.source).id, entity.node->id);
    };
    std::vector<size_t> by_age(level.entities.size() - 1);
    std::iota(by_age.begin(), by_age.end(), 1);
    std::ranges::stable_sort(by_age, {}, ids);

    std::vector<std::string> names(level.entities.size());
    std::unordered_set<std::string> taken = {"World", "Environment", "Sun"};
    std::unordered_map<std::string, int> repeats;
    for (const size_t index : by_age) {
        const Entity& entity = *level.entities[index].node->as<Entity>();
        const std::string_view targetname = property(entity.properties, "targetname");
        std::string name = node_name(targetname.empty() ? entity.classname.str() : targetname);
        if (targetname.empty() || taken.contains(name)) {
            name += fmt::format("_{}", ids(index).first);
            if (level.map.kind(level.entities[index].source) == NodeKind::instance)
                name += fmt::format("_{}", ids(index).second);
        }
        names[index] = name;
        while (!taken.insert(names[index]).second) names[index] = fmt::format("{}_{}", name, ++repeats[name] + 1);
    }
    return names;
}

TextNode point_entity_node(const Level& level, const Entity& entity) {
    TextNode node = placed_node(entity, rotation_from_angles(effective_angles(entity)), level.in_meters(entity.origin));
    const std::string& classname = entity.classname.str();
    node.type = classname == "light" ? "OmniLight3D" : classname == "light_spot" ? "SpotLight3D" : "Marker3D";
    if (node.type != "Marker3D") add_light_fields(node.properties, entity.properties, classname == "light_spot");
    return node;
}

TextNode brush_entity_node(const Level& level, const LevelEntity& entity, std::string scene, const Vec3& origin) {
    const Entity& content = *entity.node->as<Entity>();
    TextNode node = placed_node(content, Mat3(1), level.in_meters(origin));
    node.scene = std::move(scene);
    for (const char* key : {"collision_layer", "collision_mask"}) {
        if (!has_shapes(entity.role) || property(content.properties, key).empty()) continue;
        uint32_t bits = 0;
        for (const double layer : key_numbers(content.properties, key))
            if (layer >= 1 && layer <= 32) bits |= 1u << (static_cast<int>(layer) - 1);
        node.properties.emplace_back(key, std::to_string(bits));
    }
    return node;
}

}  // namespace trowel::godot
