#include "engine/map/map.h"

#include <algorithm>
#include <cassert>

namespace trowel {
namespace {

std::optional<uint64_t> link_of(const Node* node) {
    const Group* group = node ? node->as<Group>() : nullptr;
    return group ? group->link_id : std::nullopt;
}

}  // namespace

Map::Map() : header_(std::make_shared<MapHeader>()) {
    slots_.grow(1);
}

bool Map::is_within(NodeRef ref, NodeRef ancestor) const {
    while (ref != ancestor && ref != root) ref = parent(ref);
    return ref == ancestor;
}

std::vector<NodeRef> Map::differences(const Map& other) const {
    return differing(other, false);
}

std::vector<NodeRef> Map::differences_with_places(const Map& other) const {
    return differing(other, true);
}

std::vector<NodeRef> Map::differing(const Map& other, bool places) const {
    const auto node_in = [](const Map& map, NodeRef ref) { return map.contains(ref) ? &map.node(ref) : nullptr; };
    const auto relinked = [&](NodeRef ref) {
        return (ref == root || contains(ref)) &&
               (first_child(ref) != other.first_child(ref) || next_sibling(ref) != other.next_sibling(ref));
    };
    std::vector<NodeRef> refs;
    for (size_t tile = 0; tile < std::max(slots_.tile_count(), other.slots_.tile_count()); ++tile) {
        if (tile < slots_.tile_count() && slots_.shares_tile(other.slots_, tile)) continue;
        for (auto ref = static_cast<NodeRef>(tile * slots_.tile_size); ref < (tile + 1) * slots_.tile_size; ++ref)
            if (node_in(*this, ref) != node_in(other, ref) || (places && relinked(ref))) refs.push_back(ref);
    }
    return refs;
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

std::span<const NodeRef> Map::linked_copies(NodeRef ref) const {
    if (kind(ref) != NodeKind::group || !link_of(&node(ref))) return {};
    const std::vector<NodeRef>& copies = links_->at(*link_of(&node(ref)));
    return copies.size() > 1 ? copies : std::span<const NodeRef>();
}

void Map::set_cordoned_off(NodeRef ref, bool value) {
    if (cordoned_off(ref) != value) slots_.edit(ref).cordoned_off = value;
}

void Map::note_link(NodeRef ref, const Node* old, const Node* now) {
    const std::optional<uint64_t> from = link_of(old), to = link_of(now);
    if (from == to) return;
    if (links_.use_count() > 1) links_ = std::make_shared<Links>(*links_);
    std::atomic_thread_fence(std::memory_order_acquire);  // As in TiledArray::edit.
    Links& links = *links_;
    if (from && std::erase(links[*from], ref) > 0 && links[*from].empty()) links.erase(*from);
    if (to) links[*to].insert(std::ranges::upper_bound(links[*to], ref), ref);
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
        if (slot.kind == NodeKind::group || (exists && change.node->kind() == NodeKind::group))
            note_link(ref, slot.node.get(), change.node.get());
        const bool was_set = existed && slot.kind == NodeKind::scatter,
                   is_set = exists && change.node->kind() == NodeKind::scatter;
        if (was_set != is_set) {
            const auto place = std::ranges::lower_bound(scatter_sets_, ref);
            is_set ? scatter_sets_.insert(place, ref) : scatter_sets_.erase(place);
        }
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

int depth_of(const Map& map, NodeRef ref) {
    int depth = -1;
    for (; ref != root; ref = map.parent(ref)) ++depth;
    return depth;
}

void for_each_exported(const Map& map, const std::function<void(NodeRef)>& visit) {
    for (NodeRef layer = map.first_child(root); layer != root; layer = map.next_sibling(layer))
        if (!map.node(layer).as<Layer>()->omit_from_export) map.for_each_below(layer, visit);
}

}  // namespace trowel
