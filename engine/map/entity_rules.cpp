#include "engine/map/entity_rules.h"

#include <algorithm>

#include "engine/core/text.h"

namespace trowel {

const EntityClass& class_named(const Map& map, Name classname) {
    static const EntityClass unknown;
    return map.rules ? map.rules->class_named(classname) : unknown;
}

const EntityClass& class_of(const Map& map, NodeRef entity) {
    return class_named(map, entity == root ? Name("worldspawn") : map.node(entity).as<Entity>()->classname);
}

const Properties& keys_of(const Map& map, NodeRef entity) {
    return entity == root ? map.header().properties : map.node(entity).as<Entity>()->properties;
}

std::string_view key_value(const Properties& keys, const EntityClass& definition, std::string_view key) {
    const EntityKey* declared = keys.contains(key) ? nullptr : definition.key(key);
    return declared ? declared->fallback : property(keys, key);
}

Vec3 key_value_numbers(const Properties& keys, const EntityClass& definition, std::string_view key) {
    std::vector<double> numbers = key_numbers({{"", std::string(key_value(keys, definition, key))}}, "");
    numbers.resize(3);
    return {numbers[0], numbers[1], numbers[2]};
}

void store_key(Properties& keys, const EntityClass& definition, const std::string& key, std::string value) {
    const std::string_view fallback = key_value({}, definition, key);
    const std::optional<double> number = parse_number(value);
    const bool is_default = value == fallback || (number && number == parse_number(fallback));
    is_default ? void(keys.erase(key)) : void(keys[key] = std::move(value));
}

int hinge_axis(const Properties& keys, const EntityClass& definition, const Gizmo& hinge) {
    const std::string axis = fold_case(trim(key_value(keys, definition, hinge.axis_key)));
    return axis == "x" ? 0 : axis == "z" ? 2 : up_axis;
}

NodeRef entity_around(const Map& map, NodeRef ref) {
    while (ref != root && map.kind(ref) != NodeKind::entity) ref = map.parent(ref);
    return ref;
}

Vec3 entity_pivot(const Map& map, NodeRef entity, const Transform& transform) {
    const auto marks_origin = [&](const Face& face) { return map.rules && map.rules->marks_origin(face.material); };
    Box all, origin_brushes;
    map.for_each_below(entity, [&](NodeRef ref) {
        const Node& node = map.node(ref);
        if (!node.polygons()) return;
        Box box;
        if (transform.only_moves()) {
            box = node.bounds.moved(transform.translation);
        } else {
            for (const Vec3& vertex : node.polygons()->vertices) box.add(transform(vertex));
        }
        all.add(box);
        if (node.as<Brush>() && std::ranges::all_of(node.polygons()->faces, marks_origin)) origin_brushes.add(box);
    });
    if (all.empty()) return transform(map.node(entity).as<Entity>()->origin);
    return (origin_brushes.empty() ? all : origin_brushes).center();
}

}  // namespace trowel
