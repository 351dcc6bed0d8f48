#include "engine/export/godot/entity_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "engine/export/godot/text_file.h"
#include "engine/map/entity_rules.h"
#include "engine/project/func_godot_class.h"

namespace trowel::godot {
namespace {

std::string class_label(Name classname) {
    return classname.str().starts_with("res://") ? Path(classname.str()).stem().string() : classname.str();
}

/// The ids, in order, of the layers, the groups and the omitted entities. FuncGodot numbers a .map's entities without
/// these, and an import gives ids in the order of the file, so leaving them out gives its numbers.
std::vector<NodeId> uncounted_ids(const Map& map) {
    std::vector<NodeId> ids;
    for (NodeRef layer = map.first_child(root); layer != root; layer = map.next_sibling(layer)) {
        const auto* own = map.node(layer).as<Layer>();
        map.for_each_within(layer, [&](NodeRef ref) {
            const NodeKind kind = map.kind(ref);
            if (kind == NodeKind::layer || kind == NodeKind::group ||
                (kind == NodeKind::entity && own && own->omit_from_export))
                ids.push_back(map.node(ref).id);
        });
    }
    std::ranges::sort(ids);
    return ids;
}

}  // namespace

std::string_view stated_name(const Level& level, const Entity& entity) {
    const EntityClass& definition = level.project.entity_class(entity.classname);
    const std::string& usual = level.project.settings.node_name_key;
    if (!definition.func_godot) return property(entity.properties, usual);
    const std::string& own = definition.func_godot->name_key;
    const std::string& key = entity.properties.contains(own) || definition.key(own) ? own : usual;
    return key == "classname" ? entity.classname.str() : key_value(entity.properties, definition, key);
}

std::vector<std::string> entity_names(const Level& level) {
    // An instance's entities have the ids of their own file, so the instance's id comes first.
    const auto ids = [&](size_t index) {
        const LevelEntity& entity = level.entities[index];
        return std::pair(entity.source == root ? 0 : level.map.node(entity.source).id, entity.node->id);
    };
    std::vector<size_t> by_age(level.entities.size() - 1);
    std::iota(by_age.begin(), by_age.end(), 1);
    std::ranges::stable_sort(by_age, {}, ids);
    const bool as_func_godot = level.project.settings.func_godot_names;
    const std::vector<NodeId> uncounted = as_func_godot ? uncounted_ids(level.map) : std::vector<NodeId>();

    std::vector<std::string> names(level.entities.size());
    std::unordered_set<std::string> taken = {"World",      "Wiring",   "Environment", "Sun",         "Surfaces",
                                             "Navigation", "LightMap", "FuncGodot",   "FuncGodotMap"};
    for (const std::string& path : level.groups) taken.insert(path.substr(path.rfind('/') + 1));
    std::unordered_map<std::string, int> repeats;
    for (const size_t index : by_age) {
        const Entity& entity = *level.entities[index].node->as<Entity>();
        const auto [id, inner_id] = ids(index);
        std::string number = std::to_string(id - (std::ranges::lower_bound(uncounted, id) - uncounted.begin()));
        if (const NodeRef source = level.entities[index].source;
            source != root && level.map.kind(source) == NodeKind::instance)
            number += fmt::format("_{}", inner_id);
        const std::string stated(stated_name(level, entity)), label = class_label(entity.classname);
        std::string name = stated;
        if (stated.empty()) {
            name = as_func_godot ? fmt::format("entity_{}_{}", number, label)
                                 : fmt::format("{}_{}", node_name(label), number);
        } else if (as_func_godot) {
            name = stated[0] == '%' ? stated.substr(1) : "entity_" + stated;
        }
        name = node_name(name);
        if (!stated.empty() && taken.contains(name)) name += "_" + number;
        names[index] = name;
        while (!taken.insert(names[index]).second) names[index] = fmt::format("{}_{}", name, ++repeats[name] + 1);
    }
    return names;
}

}  // namespace trowel::godot
