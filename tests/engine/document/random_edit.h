#pragma once

#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "tests/support/support.h"

namespace trowel::test {

inline Edit flagged(const Map& map, NodeRef ref, bool Node::* flag) {
    Node node = map.node(ref);
    node.*flag = !(node.*flag);
    return {{{.ref = ref, .node = seal(std::move(node))}}};
}

inline Edit random_edit(const Map& map, Rng& rng) {
    std::vector<NodeRef> objects, containers;
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.parent(ref) != root) objects.push_back(ref);
        if (map.kind(ref) <= NodeKind::group) containers.push_back(ref);
    });
    const auto any = [&](const std::vector<NodeRef>& refs) {
        return refs[rng.between(0, static_cast<int>(refs.size()) - 1)];
    };
    const NodeRef parent = any(containers);
    const std::array object = {objects.empty() ? root : any(objects)};
    const Vec3 by(rng.uniform(-99, 99), 0.1, -0.0);
    EditBuilder builder(map);
    switch (objects.empty() ? 0 : rng.between(0, 7)) {
        case 0:
        case 1:
            builder.add({.content = Brush{box_brush({Vec3(0), Vec3(16)}, Name("m"))}},
                        builder.add({.content = Group{}}, parent));
            break;
        case 2: builder.transform(object, {rotation_from_angles(by), by}, Alignment::locked); break;
        case 3: builder.remove(object); break;
        case 4: builder.copy(map, object, by, Alignment::world, [&](NodeRef) { return parent; }); break;
        case 5: return flagged(map, object[0], &Node::hidden);
        case 6: return {.header = std::make_shared<MapHeader>(MapHeader{.properties = {{"k", std::to_string(by.x)}}})};
        default:
            if (map.is_within(parent, object[0]) || map.first_child(parent) == object[0]) return random_edit(map, rng);
            builder.reparent(object[0], parent, map.first_child(parent));
    }
    return builder.finish();
}

}  // namespace trowel::test
