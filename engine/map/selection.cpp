#include "engine/map/selection.h"

#include <algorithm>

#include "engine/core/sorted_set.h"
#include "engine/geometry/places.h"

namespace trowel {
namespace {

/// Whether the cordon has left nothing of a group to see.
bool is_wholly_cordoned_off(const Map& map, NodeRef ref) {
    if (!map.has_children(ref)) return map.cordoned_off(ref);
    for (NodeRef child = map.first_child(ref); child != root; child = map.next_sibling(child))
        if (!is_wholly_cordoned_off(map, child)) return false;
    return true;
}

}  // namespace

bool Selection::has(NodeRef object) const {
    return std::ranges::binary_search(objects, object);
}

bool Selection::has(FaceRef face) const {
    return std::ranges::binary_search(faces, face);
}

bool Selection::covers(const Map& map, NodeRef ref) const {
    while (ref != root && !has(ref)) ref = map.parent(ref);
    return ref != root;
}

Selection Selection::of_objects(std::vector<NodeRef> refs) const {
    return {.objects = sorted_set(std::move(refs)), .open_group = open_group};
}

Selection Selection::of_faces(std::vector<FaceRef> refs) const {
    return {.faces = sorted_set(std::move(refs)), .open_group = open_group};
}

bool is_visible(const Map& map, NodeRef ref) {
    while (ref != root && !map.hidden(ref)) ref = map.parent(ref);
    return ref == root;
}

bool is_editable(const Map& map, NodeRef ref, NodeRef open_group) {
    bool inside = open_group == root;
    for (; ref != root; ref = map.parent(ref)) {
        if (map.hidden(ref) || map.locked(ref)) return false;
        inside |= map.parent(ref) == open_group;
    }
    return inside;
}

NodeRef object_of(const Map& map, NodeRef ref, NodeRef open_group) {
    if (map.header().model) return ref;  // The groups of a model are its bones, which are never closed.
    NodeRef object = ref;
    for (; ref != root && ref != open_group; ref = map.parent(ref))
        if (map.kind(ref) == NodeKind::group) object = ref;
    return object;
}

NodeRef group_around(const Map& map, NodeRef ref) {
    do {
        ref = map.parent(ref);
    } while (ref != root && map.kind(ref) != NodeKind::group);
    return ref;
}

std::vector<NodeRef> selectable_objects(const Map& map, NodeRef open_group) {
    std::vector<NodeRef> objects;
    if (open_group == root) objects.reserve(map.node_count());
    map.for_each_below(open_group, [&](NodeRef ref) {
        const NodeKind kind = map.kind(ref);
        if (map.hidden(ref) || map.locked(ref) || kind == NodeKind::foreign) return false;
        if (kind == NodeKind::layer || (kind == NodeKind::entity && map.has_children(ref))) return true;
        if (kind != NodeKind::group || !is_wholly_cordoned_off(map, ref)) objects.push_back(ref);
        return false;
    });
    return objects;
}

std::vector<FaceRef> affected_faces(const Map& map, const Selection& selection) {
    std::vector<FaceRef> faces = selection.faces;
    for (const NodeRef object : selection.objects) {
        map.for_each_within(object, [&](NodeRef ref) {
            if (map.hidden(ref) || map.locked(ref)) return false;
            if (const Polygons* shape = map.node(ref).polygons())
                for (uint32_t face = 0; face < shape->faces.size(); ++face) faces.push_back({ref, face});
            return true;
        });
    }
    if (selection.middles.empty()) return faces;
    const Places middles(selection.middles);
    std::vector<FaceRef> picked;
    std::ranges::copy_if(faces, std::back_inserter(picked), [&](FaceRef ref) {
        const Polygons& shape = *map.node(ref.node).polygons();
        return middles.contains(shape.center(shape.faces[ref.face]));
    });
    return picked.empty() ? faces : picked;
}

Selection pruned(const Map& map, Selection selection) {
    NodeRef& open = selection.open_group;
    if (open != root && !(map.contains(open) && is_editable(map, open, root))) open = root;
    const auto usable = [&](NodeRef ref) { return map.contains(ref) && is_editable(map, ref, open); };
    std::erase_if(selection.objects, [&](NodeRef ref) { return !usable(ref) || is_wholly_cordoned_off(map, ref); });
    std::erase_if(selection.faces, [&](FaceRef ref) {
        const Polygons* shape = usable(ref.node) ? map.node(ref.node).polygons() : nullptr;
        return !shape || ref.face >= shape->faces.size();
    });
    if (selection.objects.empty()) selection.corners.clear();
    if (selection.corners.empty()) selection.middles.clear();
    return selection;
}

Selection after_closing(const Map& map, NodeRef open_group) {
    return pruned(map, {.objects = {open_group}, .open_group = group_around(map, open_group)});
}

}  // namespace trowel
