#include "engine/versions/merge_tree.h"

#include <algorithm>

#include "engine/core/parallel.h"

namespace trowel::versions {
namespace {

/// Without a base to tell, whether two nodes with one id are likelier to be one thing edited than two things.
bool look_related(const Node& a, const Node& b) {
    if (const auto* entity = a.as<Entity>()) return entity->classname == b.as<Entity>()->classname;
    if (const auto* instance = a.as<Instance>()) return instance->path == b.as<Instance>()->path;
    return a.bounds.empty() || b.bounds.empty() || a.bounds.touches(b.bounds);
}

}  // namespace

MergeTree::MergeTree(const BySide<const Map*>& versions)
    : maps(versions), ids_{IdIndex(*versions[base]), IdIndex(*versions[ours]), IdIndex(*versions[theirs])} {
    match();
    parallel_for(lineages.size() - 1, 512, [&](size_t k) {
        const auto index = static_cast<uint32_t>(k + 1);
        for (const MergeSide side : {ours, theirs})
            lineages[index].edited[side] =
                has(index, side) && !(has(index, base) && same_content(node(index, base), node(index, side)));
    });
    keep_what_was_worked_on();
    while (!choose_parents()) {
    }
    find_pieces();
    move_pieces_along();
    note_conflicts();
    drop_emptied();
}

bool MergeTree::both_edited(uint32_t index) const {
    const BySide<bool>& edited = lineages[index].edited;
    return edited[ours] && edited[theirs] && !same_content(node(index, ours), node(index, theirs));
}

uint32_t MergeTree::parent_in(uint32_t index, MergeSide side) const {
    return lineage_of[side][maps[side]->parent(lineages[index].refs[side])];
}

bool MergeTree::was_moved(uint32_t index, MergeSide side) const {
    return !has(index, base) || parent_in(index, side) != parent_in(index, base);
}

/// Whether what both sides added under one id is one thing, as after a cherry-pick, rather than a coincidence.
bool MergeTree::is_twin(NodeRef mine, NodeRef other) const {
    const Map &our_map = *maps[ours], &their_map = *maps[theirs];
    const Node &a = our_map.node(mine), &b = their_map.node(other);
    if (!same_sort(a.kind(), b.kind()) || has(lineage_of[ours][mine], base)) return false;
    const bool has_past = maps[base]->node_count() > 0;
    if (a.kind() == NodeKind::layer && display_name(a) == display_name(b)) return true;
    if (!our_map.has_children(mine) && !their_map.has_children(other))
        return same_content(a, b) || (!has_past && look_related(a, b));
    for (NodeRef child = their_map.first_child(other); child != root; child = their_map.next_sibling(child)) {
        const NodeRef own = ids_[ours].find(their_map.node(child).id);
        if (own == root || our_map.parent(own) != mine) continue;
        if (has(lineage_of[ours][own], base) ? same_content(a, b) : is_twin(own, child)) return true;
    }
    return false;
}

void MergeTree::match() {
    lineages.reserve(maps[base]->node_count() + 1024);
    lineages.push_back({.lives = true});
    for (const MergeSide side : {base, ours, theirs}) {
        const Map& map = *maps[side];
        lineage_of[side].resize(map.next_ref());
        map.for_each_below(root, [&](NodeRef ref) {
            const NodeId id = map.node(ref).id;
            uint32_t index = side == base ? 0 : find(id, base);
            if (index != 0 && !same_sort(maps[base]->kind(lineages[index].refs[base]), map.kind(ref))) index = 0;
            if (const uint32_t mine = index == 0 && side == theirs ? find(id, ours) : 0;
                mine != 0 && parent_in(mine, ours) == lineage_of[side][map.parent(ref)] &&
                is_twin(lineages[mine].refs[ours], ref))
                index = mine;
            if (index == 0) {
                index = static_cast<uint32_t>(lineages.size());
                lineages.emplace_back();
            }
            lineages[index].refs[side] = ref;
            lineage_of[side][ref] = index;
        });
    }
}

void MergeTree::keep_what_was_worked_on() {
    for (uint32_t index = 1; index < lineages.size(); ++index) {
        lineages[index].lives |= !has(index, base) || (has(index, ours) && has(index, theirs));
        for (const MergeSide side : {ours, theirs}) {
            if (!has(index, side)) continue;
            const bool is_deleted = has(index, base) && !has(index, opposite(side));
            bool moved = was_moved(index, side);
            // Ungrouping is done to the group, not to what was in it.
            if (moved && is_deleted && !has(parent_in(index, base), side)) {
                const uint32_t parent = parent_in(index, side);
                moved = !has(parent, base) ||
                        !maps[base]->is_within(lineages[index].refs[base], lineages[parent].refs[base]);
            }
            if (moved || lineages[index].edited[side]) restore(index, side);
            if (moved) restore(parent_in(index, side), side);
        }
    }
}

/// A deletion is taken back whole, so that a door keeps all its brushes and one choice settles it.
void MergeTree::restore(uint32_t index, MergeSide keeper) {
    const auto is_deleted = [&](uint32_t own) { return has(own, base) && !has(own, opposite(keeper)); };
    if (!is_deleted(index) || lineages[index].restored) return;
    while (is_deleted(parent_in(index, keeper))) index = parent_in(index, keeper);
    conflicts.push_back({keeper == ours ? Conflict::Kind::they_deleted : Conflict::Kind::we_deleted, index});
    maps[keeper]->for_each_within(lineages[index].refs[keeper], [&](NodeRef ref) {
        const uint32_t inner = lineage_of[keeper][ref];
        if (is_deleted(inner)) lineages[inner].restored = lineages[inner].lives = true;
        return is_deleted(inner);
    });
}

bool MergeTree::choose_parents() {
    std::vector<uint32_t> following;  // The containers that we have elsewhere.
    for (uint32_t index = 1; index < lineages.size(); ++index) {
        Lineage& own = lineages[index];
        if (!own.lives) continue;
        own.parent = parent_in(index, has(index, ours) ? ours : theirs);
        if (!has(index, ours) || !has(index, theirs) || own.pinned) continue;
        // What was taken out of something before that was deleted goes back in with it.
        const uint32_t their_parent = parent_in(index, theirs);
        const bool follows = was_moved(index, ours) ? !was_moved(index, theirs) && lineages[their_parent].restored
                                                    : !lineages[own.parent].restored;
        if (follows && std::exchange(own.parent, their_parent) != their_parent) following.push_back(index);
    }
    std::vector<uint32_t> visited_by(lineages.size());
    for (const uint32_t index : following) {
        uint32_t above = index;
        while (above != 0 && std::exchange(visited_by[above], index) != index) above = lineages[above].parent;
        if (above != index) continue;
        lineages[index].pinned = true;
        restore(parent_in(index, ours), ours);
        return false;
    }
    return true;
}

void MergeTree::note_conflicts() {
    std::unordered_map<uint32_t, size_t> deletions;
    for (size_t k = 0; k < conflicts.size(); ++k) deletions[conflicts[k].node] = k;
    for (uint32_t index = 1; index < lineages.size(); ++index) {
        if (!has(index, ours) || !has(index, theirs) || parent_in(index, ours) == parent_in(index, theirs)) continue;
        if (lineages[index].pinned || (was_moved(index, ours) && was_moved(index, theirs)))
            conflicts.push_back({Conflict::Kind::moved, index, {parent_in(index, theirs)}});
        // Both sides have it, so agreeing to a deletion around it must not take it along.
        const MergeSide deleter = has(lineages[index].parent, ours) ? theirs : ours;
        for (uint32_t above = lineages[index].parent; !has(above, deleter); above = lineages[above].parent) {
            if (!deletions.contains(above)) continue;
            std::vector<uint32_t>& spared = conflicts[deletions[above]].others;
            uint32_t home = parent_in(index, deleter);
            while (!lineages[home].lives) home = parent_in(home, deleter);
            spared.insert(spared.end(), {index, home});
        }
    }
}

/// As the editor does when the last thing in a group or brush entity goes.
void MergeTree::drop_emptied() {
    std::vector<uint32_t> holds(lineages.size());
    for (const Lineage& own : lineages) holds[own.parent] += own.lives;
    for (const TreeConflict& conflict : conflicts) {
        ++holds[conflict.node];
        for (const uint32_t other : conflict.others) ++holds[other];
    }
    const auto was_emptied = [&](uint32_t index) {
        if (!lineages[index].lives || holds[index] > 0) return false;
        return std::ranges::all_of(std::array{ours, theirs}, [&](MergeSide side) {
            const NodeRef ref = lineages[index].refs[side];
            return ref == root || (maps[side]->has_children(ref) && maps[side]->kind(ref) != NodeKind::layer);
        });
    };
    for (uint32_t start = 1; start < lineages.size(); ++start) {
        for (uint32_t index = start; was_emptied(index); index = lineages[index].parent) {
            lineages[index].lives = false;
            --holds[lineages[index].parent];
        }
    }
}

std::vector<uint32_t> MergeTree::children(uint32_t parent) const {
    BySide<std::vector<uint32_t>> lists;
    for (const MergeSide side : {base, ours, theirs}) {
        if (!has(parent, side)) continue;
        const Map& map = *maps[side];
        for (NodeRef ref = map.first_child(lineages[parent].refs[side]); ref != root; ref = map.next_sibling(ref))
            if (const uint32_t index = lineage_of[side][ref]; lineages[index].lives && lineages[index].parent == parent)
                lists[side].push_back(index);
    }
    std::vector<uint32_t> order = merged_order(lists);
    if (const auto moved = moved_along_.find(parent); moved != moved_along_.end())
        order.insert(order.end(), moved->second.begin(), moved->second.end());
    return order;
}

}  // namespace trowel::versions
