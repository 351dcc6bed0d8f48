#include "engine/commands/components.h"

#include <algorithm>

#include "engine/geometry/places.h"

namespace trowel {
namespace {

/// Fills in the edges and faces among the vertices of `parts`: all of them, or those that `middles` name.
/// Returns the largest kind that it found in its own right.
Component find_edges_and_faces(const Polygons& shape, ChosenParts& parts, const Places* middles) {
    std::vector<uint8_t> taken(shape.vertices.size());
    for (const uint32_t index : parts.vertices) taken[index] = 1;
    Component largest = Component::vertex;
    for (uint32_t index = 0; parts.vertices.size() > 1 && index < shape.faces.size(); ++index) {
        const Face& face = shape.faces[index];
        const uint32_t* const ring = &shape.indices[face.first];
        uint32_t corners = 0, edges = 0;
        for (uint32_t k = 0; k < face.count; ++k) corners += taken[ring[k]];
        if (corners < 2) continue;
        const bool named = corners == face.count && (!middles || middles->contains(shape.center(face)));
        for (uint32_t k = 0; k < face.count; ++k) {
            const auto [low, high] = std::minmax(ring[k], ring[(k + 1) % face.count]);
            if (!taken[low] || !taken[high]) continue;
            if (!named && middles && !middles->contains((shape.vertices[low] + shape.vertices[high]) / 2.0)) continue;
            parts.edges.push_back({low, high});
            ++edges;
        }
        if (edges == face.count) parts.faces.push_back(index);
        if (edges > 0) largest = std::max(largest, named ? Component::face : Component::edge);
    }
    std::ranges::sort(parts.edges, {}, [](const EdgeEnds& edge) { return uint64_t{edge[0]} << 32 | edge[1]; });
    parts.edges.erase(std::unique(parts.edges.begin(), parts.edges.end()), parts.edges.end());
    return largest;
}

}  // namespace

void for_each_selected_shape(const Map& map, const Selection& selection, const std::function<void(NodeRef)>& visit) {
    for (const NodeRef object : selection.objects) {
        map.for_each_within(object, [&](NodeRef ref) {
            if (map.hidden(ref) || map.locked(ref)) return false;
            if (map.kind(ref) == NodeKind::brush || map.kind(ref) == NodeKind::mesh) visit(ref);
            return true;
        });
    }
}

std::vector<ChosenParts> chosen_vertices(const Map& map, const Selection& selection) {
    const Places places(selection.corners);
    const bool all = selection.corners.empty();
    std::vector<ChosenParts> shapes;
    for_each_selected_shape(map, selection, [&](NodeRef ref) {
        if (!all && !map.node(ref).bounds.touches(places.bounds())) return;
        ChosenParts parts{ref};
        const std::vector<Vec3>& vertices = map.node(ref).polygons()->vertices;
        for (uint32_t index = 0; index < vertices.size(); ++index)
            if (all || places.contains(vertices[index])) parts.vertices.push_back(index);
        if (!parts.vertices.empty()) shapes.push_back(std::move(parts));
    });
    return shapes;
}

Chosen chosen_components(const Map& map, const Selection& selection) {
    Chosen chosen{.shapes = chosen_vertices(map, selection)};
    const auto find = [&](const Places* middles) {
        for (ChosenParts& parts : chosen.shapes)
            chosen.kind = std::max(chosen.kind, find_edges_and_faces(*map.node(parts.ref).polygons(), parts, middles));
    };
    if (!selection.corners.empty() && !selection.middles.empty()) {
        const Places middles(selection.middles);
        find(&middles);
    }
    if (chosen.kind == Component::vertex) find(nullptr);
    return chosen;
}

Selection with_corners(Selection selection, std::span<const Vec3> corners) {
    selection.corners = Places(corners).points();
    selection.middles.clear();
    return selection;
}

void Picks::add(std::span<const Vec3> component) {
    Vec3 sum(0);
    for (const Vec3& corner : component) sum += corners.emplace_back(corner);
    if (component.size() > 1) middles.push_back(sum / static_cast<double>(component.size()));
}

void Picks::add_edge(const Polygons& shape, uint32_t from, uint32_t to) {
    add(std::array{shape.vertices[from], shape.vertices[to]});
}

void Picks::add_face(const Polygons& shape, uint32_t face) {
    for (const uint32_t index : shape.indices_of(shape.faces[face])) corners.push_back(shape.vertices[index]);
    middles.push_back(shape.center(shape.faces[face]));
}

void Picks::add(const Polygons& shape, const ChosenParts& parts, Component kind) {
    if (kind == Component::vertex)
        for (const uint32_t index : parts.vertices) corners.push_back(shape.vertices[index]);
    if (kind == Component::edge)
        for (const auto& [from, to] : parts.edges) add_edge(shape, from, to);
    if (kind == Component::face)
        for (const uint32_t face : parts.faces) add_face(shape, face);
}

Selection with_picks(Selection selection, const Picks& picks) {
    selection.corners = Places(picks.corners).points();
    selection.middles = Places(picks.middles).points();
    return selection;
}

}  // namespace trowel
