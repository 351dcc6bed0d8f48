#include "engine/commands/subtrees.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "engine/map/edit_builder.h"

namespace trowel {

bool is_brush_entity(const Map& map, NodeRef ref) {
    return map.kind(ref) == NodeKind::entity && map.has_children(ref);
}

std::vector<NodeRef> children_of(const Map& map, NodeRef parent) {
    std::vector<NodeRef> children;
    for (NodeRef child = map.first_child(parent); child != root; child = map.next_sibling(child))
        children.push_back(child);
    return children;
}

void Draft::apply(Edit stage) {
    std::ranges::copy(stage.changes, std::back_inserter(edit.changes));
    map.apply(std::move(stage));
}

void Draft::remove(std::span<const NodeRef> refs) {
    EditBuilder builder(map);
    builder.remove(refs);
    apply(builder.finish());
}

std::vector<NodeRef> with_entities(const Map& map, const Selection& selection, Brushes all_or_any) {
    std::vector<NodeRef> tops;
    std::unordered_map<NodeRef, bool> taken;
    for (const NodeRef ref : selection.objects) {
        const NodeRef parent = map.parent(ref);
        if (is_brush_entity(map, parent)) {
            const auto [entity, is_new] = taken.try_emplace(parent, true);
            if (is_new && all_or_any == Brushes::all)
                map.for_each_below(parent, [&](NodeRef brush) { entity->second &= selection.has(brush); });
            if (is_new && entity->second) tops.push_back(parent);
            if (entity->second) continue;
        }
        tops.push_back(ref);
    }
    return tops;
}

std::vector<NodeRef> as_objects(const Map& source, std::span<const NodeRef> originals,
                                std::span<const NodeRef> copies) {
    std::vector<NodeRef> objects;
    for (size_t k = 0; k < copies.size(); ++k) {
        NodeRef next = copies[k];  // Copies are numbered in the order of this walk.
        if (!is_brush_entity(source, originals[k])) {
            objects.push_back(next);
        } else {
            source.for_each_below(originals[k], [&](NodeRef brush) {
                ++next;
                if (source.parent(brush) == originals[k]) objects.push_back(next);
            });
        }
    }
    return objects;
}

Status check_depth(const Map& source, std::span<const NodeRef> tops, int new_depth) {
    bool fits = true;
    for (const NodeRef top : tops) {
        const int change = new_depth - depth_of(source, top);
        source.for_each_within(top, [&](NodeRef ref) { fits &= depth_of(source, ref) + change <= max_node_depth; });
    }
    return fits ? Status() : Error{fmt::format("Groups can be nested {} deep at most.", max_node_depth)};
}

}  // namespace trowel
