#include "engine/map/map.h"

#include <algorithm>
#include <cassert>

namespace trowel {

Map::Map() : header_(std::make_shared<MapHeader>()) {
    slots_.grow(1);
}

bool Map::is_within(NodeRef ref, NodeRef ancestor) const {
    while (ref != ancestor && ref != root) ref = parent(ref);
    return ref == ancestor;
}

void Map::unlink(NodeRef ref) {
    const NodeRef parent = slots_[ref].parent, previous = slots_[ref].previous, next = slots_[ref].next;
    (previous != root ? slots_.edit(previous).next : slots_.edit(parent).first_child) = next;
    (next != root ? slots_.edit(next).previous : slots_.edit(parent).last_child) = previous;
}

void Map::link(NodeRef ref, NodeRef parent, NodeRef before) {
    const NodeRef previous =
        std::exchange(before != root ? slots_.edit(before).previous : slots_.edit(parent).last_child, ref);
    (previous != root ? slots_.edit(previous).next : slots_.edit(parent).first_child) = ref;
    Slot& slot = slots_.edit(ref);
    slot.parent = parent;
    slot.previous = previous;
    slot.next = before;
}

Edit Map::apply(Edit edit) {
    // Each change is swapped with the state that it replaces, which turns the edit into its own inverse.
    for (Change& change : edit.changes) {
        const NodeRef ref = change.ref;
        slots_.grow(ref + 1);
        const bool existed = contains(ref), exists = change.node != nullptr;
        assert(ref != root && (existed || (exists && change.parent != Change::stays)) &&
               (exists || !has_children(ref)));
        if (!exists || change.parent != Change::stays) {
            const NodeRef old_parent = parent(ref), old_before = next_sibling(ref);
            if (existed) unlink(ref);
            if (exists) link(ref, change.parent, change.before);
            change.parent = old_parent;
            change.before = old_before;
        }
        Slot& slot = slots_.edit(ref);
        std::swap(slot.node, change.node);
        node_count_ = node_count_ + exists - existed;
        if (!exists) continue;
        slot.kind = slot.node->kind();
        slot.hidden = slot.node->hidden;
        slot.locked = slot.node->locked;
        next_id_ = std::max(next_id_, slot.node->id + 1);
    }
    std::ranges::reverse(edit.changes);
    if (edit.header) std::swap(header_, edit.header);
    return edit;
}

Map new_map() {
    Map map;
    map.apply({.changes = {{.ref = 1, .node = seal({.id = 1, .content = Layer{.name = "Default"}}), .parent = root}},
               .header = std::make_shared<MapHeader>(MapHeader{.properties = {{"classname", "worldspawn"}}})});
    return map;
}

void for_each_exported(const Map& map, const std::function<void(NodeRef)>& visit) {
    for (NodeRef layer = map.first_child(root); layer != root; layer = map.next_sibling(layer))
        if (!map.node(layer).as<Layer>()->omit_from_export) map.for_each_below(layer, visit);
}

}  // namespace trowel
