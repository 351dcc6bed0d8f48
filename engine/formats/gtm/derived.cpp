#include "engine/formats/gtm/derived.h"

#include <fmt/format.h>

#include "engine/core/hash.h"
#include "engine/formats/gtm/codec.h"

namespace trowel::gtm {
namespace {

std::string debug_list(std::span<const float> values) {
    std::string text;
    for (const float value : values) {
        if (!text.empty()) text += ", ";
        append_number(text, value, -4);
    }
    return text;
}

template <class T>
void add_all(Fnv1a& hash, const std::vector<T>& values) {
    hash.add({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

/// Covers materials and projections too, since the carved pieces carry them.
uint64_t shape_hash(const Node& brush) {
    VariantWriter out;
    encode_node(out, {.content = brush.content}, Encoding::binary);
    Fnv1a hash;
    hash.add(out.view());
    return hash.value();
}

/// Calls `visit(id, basis)` for each brush of `map` that has one of `cuts`.
void for_each_basis(const Map& map, const std::unordered_map<NodeId, Cut>& cuts,
                    const std::function<void(NodeId, uint64_t)>& visit) {
    if (cuts.empty()) return;
    std::vector<std::pair<Box, uint64_t>> cutters;
    for_each_exported(map, [&](NodeRef ref) {
        const auto* owner = map.node(map.parent(ref)).as<Entity>();
        if (owner && owner->classname.str() == "func_cutter" && map.kind(ref) == NodeKind::brush)
            cutters.emplace_back(map.node(ref).bounds, shape_hash(map.node(ref)));
    });
    map.for_each_below(root, [&](NodeRef ref) {
        const Node& node = map.node(ref);
        if (!cuts.contains(node.id)) return;
        Fnv1a basis;
        basis.add_bytes_of(shape_hash(node));
        for (const auto& [bounds, hash] : cutters)
            if (bounds.touches(node.bounds)) basis.add_bytes_of(hash);
        visit(node.id, basis.value());
    });
}

}  // namespace

uint64_t fingerprint(const Node& node) {
    Fnv1a hash;
    if (const Polygons* shape = node.polygons()) {
        add_all(hash, shape->vertices);
        for (const Face& face : shape->faces) {
            hash.add_bytes_of(face.count);
            for (const uint32_t index : shape->indices_of(face)) hash.add_bytes_of(index);
            if (node.kind() != NodeKind::brush || !face.extras || !face.extras->displacement) continue;
            const Displacement& grid = *face.extras->displacement;
            hash.add(fmt::format("Displacement {{ power: {}, heights: [{}], alphas: [{}] }}", grid.power,
                                 debug_list(grid.heights), debug_list(grid.alphas)));
        }
        if (const auto* mesh = node.as<Mesh>()) hash.add_bytes_of(double{mesh->smooth_angle});
    } else if (const auto* terrain = node.as<Terrain>()) {
        hash.add_bytes_of(terrain->origin);
        hash.add_bytes_of(terrain->cell_size);
        hash.add_bytes_of(terrain->resolution);
        add_all(hash, terrain->heights.flattened());
        add_all(hash, terrain->holes.flattened());
    }
    return hash.value();
}

void record_cut_bases(const Map& map, std::unordered_map<NodeId, Cut>& cuts) {
    for_each_basis(map, cuts, [&](NodeId id, uint64_t basis) { cuts[id].basis = basis; });
}

std::unordered_map<NodeId, Cut> current_cuts(const Map& map) {
    const auto& stored = map.header().attachments->cuts;
    std::unordered_map<NodeId, Cut> current;
    for_each_basis(map, stored, [&](NodeId id, uint64_t basis) {
        if (stored.at(id).basis == basis) current[id] = stored.at(id);
    });
    return current;
}

std::string_view cut_of(const std::unordered_map<NodeId, Cut>& cuts, const Node& node) {
    const auto found = cuts.find(node.id);
    return found == cuts.end() ? std::string_view() : found->second.value;
}

}  // namespace trowel::gtm
