#include "engine/formats/import/draft.h"

#include "engine/core/hash.h"
#include "engine/core/limits.h"
#include "engine/core/text.h"

namespace trowel {

void check_imported_nodes(size_t count) {
    if (count > limits::map_nodes) throw PastLimit{counted(limits::map_nodes, "node")};
}

MapDraft::Slot MapDraft::reserve(size_t count) {
    check_imported_nodes(entries_.size() + count);
    entries_.resize(entries_.size() + count);
    return static_cast<Slot>(entries_.size() - count);
}

void MapDraft::fill(Slot slot, Node node, Slot parent) {
    node.id = id_of(slot);
    const NodeKind kind = node.kind();
    entries_[slot] = {seal(std::move(node)), parent, kind};
}

MapDraft::Slot MapDraft::add(Node node, Slot parent) {
    const Slot slot = reserve();
    fill(slot, std::move(node), parent);
    return slot;
}

void MapDraft::untangle(Findings& findings) {
    // A group needs two more levels, for an entity and its brushes.
    constexpr int deepest_group = max_node_depth - 2;
    for (Entry& entry : entries_) {
        if (entry.kind != NodeKind::group) continue;
        Slot above = entry.parent;
        for (int depth = 1; depth < deepest_group && entries_[above].kind == NodeKind::group; ++depth)
            above = entries_[above].parent;
        if (entries_[above].kind == NodeKind::layer) continue;
        entry.parent = default_layer;
        findings.count(Note::Kind::converted,
                       "group was nested in a circle or too deeply, and went into the default layer",
                       "groups were nested in a circle or too deeply, and went into the default layer");
    }
}

Map MapDraft::finish(MapHeader header, Findings& findings) {
    untangle(findings);
    // Slot 0 is nobody's child, so it can end the lists.
    std::vector<Slot> first_child(entries_.size()), next_sibling(entries_.size());
    for (auto slot = static_cast<Slot>(entries_.size()); slot-- > 0;)
        if (entries_[slot].node && entries_[slot].kind != NodeKind::layer)
            next_sibling[slot] = std::exchange(first_child[entries_[slot].parent], slot);

    Edit edit{.header = std::make_shared<MapHeader>(std::move(header))};
    edit.changes.reserve(entries_.size());
    const auto place = [&](const auto& self, Slot slot, NodeRef parent) -> void {
        const auto ref = static_cast<NodeRef>(edit.changes.size() + 1);
        edit.changes.push_back({.ref = ref, .node = std::move(entries_[slot].node), .parent = parent});
        for (Slot child = first_child[slot]; child != 0; child = next_sibling[child]) self(self, child, ref);
        if (entries_[slot].kind != NodeKind::group || edit.changes.size() > ref) return;
        edit.changes.pop_back();
        findings.count(Note::Kind::skipped, "empty group is left out", "empty groups are left out");
    };
    for (Slot slot = 0; slot < entries_.size(); ++slot)
        if (entries_[slot].kind == NodeKind::layer) place(place, slot, root);
    Map map;
    map.apply(std::move(edit));
    return map;
}

size_t weight_in_faces(const Node& node) {
    constexpr size_t bytes_a_face = 128;
    size_t bytes = node.extras ? node.extras->label.size() : 0;
    if (const Polygons* shape = node.polygons()) {
        bytes += shape->faces.size() * bytes_a_face + shape->vertices.size() * sizeof(Vec3) / 4 + shape->indices.size();
        for (const Face& face : shape->faces)
            if (face.extras && face.extras->displacement) bytes += face.extras->displacement->heights.size() * 8;
    } else if (const auto* scatter = node.as<Scatter>()) {
        bytes += scatter->placements.size() * sizeof(Placement) + scatter->targets.size() * sizeof(NodeId);
        for (const ScatterItem& item : scatter->items) bytes += sizeof item + item.source.size();
    } else if (const auto* terrain = node.as<Terrain>()) {
        bytes += terrain->heights.size() * 8;
    } else if (const auto* group = node.as<Group>()) {
        bytes += group->name.size();
    } else if (const auto* entity = node.as<Entity>()) {
        for (const auto& [key, value] : entity->properties) bytes += bytes_a_face + key.size() + value.size();
        for (const Output& output : entity->outputs)
            bytes += sizeof output + output.output.size() + output.target.size() + output.input.size() +
                     output.parameter.size();
    }
    return bytes / bytes_a_face;
}

uint32_t layer_color(const Vec3& rgb) {
    const glm::uvec3 parts = glm::round(glm::clamp(rgb, 0.0, 255.0));
    return parts.r << 24 | parts.g << 16 | parts.b << 8 | 0xff;
}

uint64_t link_id_for(std::string_view identity) {
    Fnv1a hash;
    hash.add(identity);
    return (hash.value() ^ hash.value() >> 48) & 0xFFFFFFFFFFFF;
}

}  // namespace trowel
