// Some keys only make sense together: faces with corners, and placements with their palette. The three versions of a
// node are first brought into line in those, and then merged by key.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/geometry/brush.h"
#include "engine/versions/value_merge.h"

namespace trowel::versions {
namespace {

/// Corner by corner, for shapes of one topology.
bool merge_vertices(BySide<Node>& nodes) {
    const std::vector<Vec3>&old = nodes[base].polygons()->vertices, &other = nodes[theirs].polygons()->vertices;
    Polygons merged = *nodes[ours].polygons();
    if (old == other || old == merged.vertices || other == merged.vertices) return true;
    for (size_t k = 0; k < old.size(); ++k) {
        if (merged.vertices[k] == old[k]) merged.vertices[k] = other[k];
        if (other[k] != old[k] && other[k] != merged.vertices[k]) return false;
    }
    if (nodes[ours].kind() == NodeKind::brush && find_flaw(merged) != BrushFlaw::none) return false;
    for (Node& node : nodes) node.polygons()->vertices = merged.vertices;
    return true;
}

/// For each face of `shape`, the one of `old` that it was, or null: in a brush by its plane, in a mesh by its corners.
std::vector<const Face*> former_faces(const Polygons& shape, const Polygons& old, bool is_brush) {
    const auto place_of = [&](const Polygons& owner, const Face& face) -> std::array<double, 4> {
        if (!is_brush) {
            const Vec3 center = owner.center(face);
            return {center.x, center.y, center.z, static_cast<double>(face.count)};
        }
        const Plane plane = owner.plane(face).value_or(Plane{});
        const Vec3 normal = glm::round(plane.normal * 1e5);
        return {normal.x, normal.y, normal.z, std::round(plane.distance(Vec3(0)) * 1e3)};
    };
    std::multimap<std::array<double, 4>, const Face*> by_place;
    for (const Face& face : old.faces) by_place.emplace(place_of(old, face), &face);
    std::vector<const Face*> former;
    for (const Face& face : shape.faces) {
        auto [found, end] = by_place.equal_range(place_of(shape, face));
        while (found != end && !is_brush && old.corners(*found->second) != shape.corners(face)) ++found;
        former.push_back(found == end ? nullptr : found->second);
    }
    return former;
}

/// All that a face has besides its corners, or with `by_corner` only what depends on those.
std::string look_of(const Face& face, bool by_corner) {
    Polygons alone{.faces = {{.count = 1}}};
    alone.indices = {0};
    if (by_corner && face.extras) {
        const FaceExtras& all = *face.extras;
        alone.faces[0].extras = std::make_shared<FaceExtras>(FaceExtras{{}, all.displacement, all.colors, all.uvs});
    } else if (!by_corner) {
        alone.faces[0] = {0, 1, face.material, face.uv, face.extras};
    }
    return encoded({.content = Mesh{alone}});
}

/// Whether each face of `whole` that looks different in `painted` is still there in one of `pieces`.
bool keeps_painted_faces(const Node& whole, const Node& painted, std::span<const Polygons* const> pieces) {
    const Polygons& old = *whole.polygons();
    std::set<const Face*> kept;
    for (const Polygons* piece : pieces)
        for (const Face* face : former_faces(*piece, old, whole.kind() == NodeKind::brush)) kept.insert(face);
    for (size_t k = 0; k < old.faces.size(); ++k)
        if (!kept.contains(&old.faces[k]) &&
            look_of(old.faces[k], false) != look_of(painted.polygons()->faces[k], false))
            return false;
    return true;
}

/// One side has cut or rebuilt the shape, and the other changed at most how its faces look. Gives that one, and the
/// base, the new shape with the looks that they had.
bool carry_looks(BySide<Node>& nodes, MergeSide cutter) {
    const MergeSide painter = opposite(cutter);
    const Polygons &shape = *nodes[cutter].polygons(), &old = *nodes[base].polygons();
    const Polygons& painted = *nodes[painter].polygons();
    const std::vector<const Face*> former = former_faces(shape, old, nodes[base].kind() == NodeKind::brush);
    Polygons new_old = shape, new_painted = shape;
    for (size_t k = 0; k < former.size(); ++k) {
        if (!former[k]) continue;
        const Face &face = shape.faces[k], &was = *former[k], &is = painted.faces[&was - old.faces.data()];
        if (shape.corners(face) != old.corners(was) && look_of(was, true) != look_of(is, true)) return false;
        new_old.faces[k] = {face.first, face.count, was.material, was.uv, was.extras};
        new_painted.faces[k] = {face.first, face.count, is.material, is.uv, is.extras};
    }
    *nodes[base].polygons() = std::move(new_old);
    *nodes[painter].polygons() = std::move(new_painted);
    return true;
}

bool align_shapes(BySide<Node>& nodes) {
    const Polygons &old = *nodes[base].polygons(), &mine = *nodes[ours].polygons(), &other = *nodes[theirs].polygons();
    if (same_topology(old, mine) && same_topology(old, other)) return merge_vertices(nodes);
    for (const MergeSide cutter : {ours, theirs}) {
        const Polygons* shape = nodes[cutter].polygons();
        if (const Node& painted = nodes[opposite(cutter)]; same_geometry(old, *painted.polygons()))
            return keeps_painted_faces(nodes[base], painted, {&shape, 1}) && carry_looks(nodes, cutter);
    }
    return same_content({.content = Brush{mine}}, {.content = Brush{other}});
}

/// Gives all three the winner's shape, and the alignment that went along with it. Where their faces still correspond,
/// each keeps its own materials.
void impose_shape(BySide<Node>& nodes, const BySide<const Polygons*>& shapes, MergeSide winner) {
    const bool correspond =
        same_topology(*shapes[base], *shapes[ours]) && same_topology(*shapes[base], *shapes[theirs]);
    for (const MergeSide side : {base, ours, theirs}) {
        Polygons& own = *nodes[side].polygons() = *shapes[winner];
        for (size_t k = 0; correspond && k < own.faces.size(); ++k)
            own.faces[k].material = shapes[side]->faces[k].material;
    }
}

/// Points correspond only in grids of one size, and paint only with the same layers under it.
bool are_aligned_terrains(const BySide<Node>& nodes) {
    const Terrain& old = *nodes[base].as<Terrain>();
    for (const MergeSide side : {ours, theirs}) {
        const Terrain &own = *nodes[side].as<Terrain>(), &other = *nodes[opposite(side)].as<Terrain>();
        const bool painted = other.splat.flattened() != old.splat.flattened();
        if (own.layers.size() < old.layers.size() && painted) return false;
        if (own.resolution != old.resolution && (painted || other.holes.flattened() != old.holes.flattened() ||
                                                 other.heights.flattened() != old.heights.flattened()))
            return false;
    }
    return true;
}

/// `places` has each item's new index.
void renumber_items(Scatter& scatter, std::span<const size_t> places) {
    for (size_t k = 0; k < scatter.placements.size(); ++k)
        if (const double item = scatter.placements[k].item; item >= 0 && item < static_cast<double>(places.size()))
            scatter.placements.edit(k).item = static_cast<double>(places[static_cast<size_t>(item)]);
}

/// Gives all three one palette, in which an item is known by its model. Returns which of its items a side removed,
/// and the other has not changed.
std::vector<bool> align_palettes(BySide<Node>& nodes) {
    std::map<std::pair<std::string, size_t>, uint32_t> numbers;
    std::vector<BySide<std::optional<ScatterItem>>> items;
    BySide<std::vector<uint32_t>> lists;
    for (const MergeSide side : {base, ours, theirs}) {
        std::map<std::string, size_t> repeats;
        for (const ScatterItem& item : nodes[side].as<Scatter>()->items) {
            const auto [number, is_new] = numbers.try_emplace({item.source, repeats[item.source]++}, items.size());
            if (is_new) items.emplace_back();
            items[number->second][side] = item;
            lists[side].push_back(number->second);
        }
    }
    std::vector<uint32_t> order = merged_order(lists);
    for (const uint32_t number : lists[base])
        if (!items[number][ours] && !items[number][theirs]) order.push_back(number);
    std::vector<size_t> ranks(order.size());
    std::vector<bool> removed;
    for (const uint32_t number : order) {
        ranks[number] = removed.size();
        const auto& [old, mine, other] = items[number];
        const std::optional<ScatterItem>& left = mine ? mine : other;
        removed.push_back(
            old && !(mine && other) &&
            (!left || same_content({.content = Scatter{.items = {*old}}}, {.content = Scatter{.items = {*left}}})));
    }
    for (const MergeSide side : {base, ours, theirs}) {
        auto& scatter = std::get<Scatter>(nodes[side].content);
        std::vector<size_t> places;
        for (const uint32_t number : lists[side]) places.push_back(ranks[number]);
        renumber_items(scatter, places);
        scatter.items.clear();
        for (const uint32_t number : order) {
            const auto& own = items[number];
            // An item that both added has no base, and one that is like neither makes their differences clash.
            const ScatterItem stand_in = own[base]                  ? *own[base]
                                         : own[ours] && own[theirs] ? ScatterItem{own[ours]->source}
                                                                    : *own[own[ours] ? ours : theirs];
            scatter.items.push_back(own[side].value_or(stand_in));
        }
    }
    return removed;
}

/// A removed item stays if the other side has painted with it.
NodePtr without_items(Node node, std::vector<bool> removed) {
    auto& scatter = std::get<Scatter>(node.content);
    for (size_t k = 0; k < scatter.placements.size(); ++k)
        if (const double item = scatter.placements[k].item; item >= 0 && item < static_cast<double>(removed.size()))
            removed[static_cast<size_t>(item)] = false;
    std::vector<ScatterItem> items;
    std::vector<size_t> places;
    for (size_t k = 0; k < removed.size(); ++k) {
        places.push_back(items.size());
        if (!removed[k]) items.push_back(scatter.items[k]);
    }
    scatter.items = std::move(items);
    renumber_items(scatter, places);
    return seal(std::move(node));
}

std::string summary_of(const std::vector<Clash>& clashes) {
    constexpr size_t most_named = 3;
    std::string text;
    for (size_t k = 0; k < std::min(clashes.size(), most_named); ++k)
        text += (k > 0 ? ", " : "") + clashes[k].description();
    return clashes.size() > most_named ? fmt::format("{} and {} more", text, clashes.size() - most_named) : text;
}

}  // namespace

MergedNode merge_node(const Node* original, const Node& mine, const Node& other) {
    const auto apart = [&](const char* what) { return MergedNode{seal(mine), seal(other), what}; };
    if (mine.kind() != other.kind() || (original && original->kind() != mine.kind())) return apart("its shape");
    BySide<Node> nodes = {original ? *original : Node(), mine, other};
    for (Node& node : nodes) node = {mine.id, std::move(node.content), false, false, node.extras};

    bool shapes_clash = false;
    std::vector<bool> removed_items;
    if (original && mine.polygons()) shapes_clash = !align_shapes(nodes);
    if (original && mine.kind() == NodeKind::terrain && !are_aligned_terrains(nodes)) return apart("its ground");
    if (original && mine.kind() == NodeKind::scatter) removed_items = align_palettes(nodes);

    MergedNode merged;
    for (const MergeSide winner : {ours, theirs}) {
        if (shapes_clash) impose_shape(nodes, {original->polygons(), mine.polygons(), other.polygons()}, winner);
        std::vector<Clash> clashes(shapes_clash, {"its shape or place"});
        Result<NodePtr> node = decoded_node(merged_value(
            {original ? encoded(nodes[base]) : "", encoded(nodes[ours]), encoded(nodes[theirs])}, winner, clashes));
        if (!node) return apart("keys that depend on each other");
        (winner == ours ? merged.mine : merged.theirs) =
            removed_items.empty() ? *node : without_items(**node, removed_items);
        if (clashes.empty()) break;
        merged.what = summary_of(clashes);
    }
    return merged;
}

std::vector<NodePtr> painted_pieces(const Node& whole, std::span<const NodePtr> pieces, const Node& painted) {
    std::vector<const Polygons*> shapes;
    for (const NodePtr& piece : pieces) shapes.push_back(piece->polygons());
    if (painted.kind() != whole.kind() || !same_geometry(*whole.polygons(), *painted.polygons()) ||
        !keeps_painted_faces(whole, painted, shapes))
        return {};
    std::vector<NodePtr> results;
    for (const NodePtr& piece : pieces) {
        BySide<Node> nodes = {whole, *piece, painted};
        if (!carry_looks(nodes, ours)) return {};
        const MergedNode merged = merge_node(&nodes[base], nodes[ours], nodes[theirs]);
        if (merged.theirs) return {};
        results.push_back(seal({piece->id, merged.mine->content, piece->hidden, piece->locked, merged.mine->extras}));
    }
    return results;
}

}  // namespace trowel::versions
