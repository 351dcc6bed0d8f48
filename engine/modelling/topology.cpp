#include "engine/modelling/topology.h"

#include <numbers>
#include <numeric>

#include "engine/core/parallel.h"
#include "engine/core/sorted_set.h"
#include "engine/geometry/places.h"

namespace trowel {
namespace {

template <class T>
void make_set(std::vector<T>& items) {
    items = sorted_set(std::move(items));
}

Vec3 middle_of(const Topology& mesh, MeshEdge edge) {
    return (mesh.place(edge.a) + mesh.place(edge.b)) / 2.0;
}

bool has_closed_fan_of(const Topology& mesh, uint32_t side, size_t count) {
    const std::vector<uint32_t> fan = mesh.fan_of(side);
    return fan.size() == count && mesh.twin(fan[0]) != Topology::none;
}

}  // namespace

Topology::Topology(const Polygons& polygons)
    : shape(polygons),
      points_(first_at_place_of_each(shape.vertices)),
      faces_(shape.indices.size()),
      ends_(shape.indices.size()),
      twins_(shape.indices.size(), none),
      starts_(shape.vertices.size() + 2),
      normals_(shape.faces.size(), Vec3(0)) {
    constexpr size_t grain = 4096;
    parallel_for(shape.faces.size(), grain, [&](uint32_t face) {
        if (const Vec3 area = shape.area_normal(shape.faces[face]); has_area(area))
            normals_[face] = area / glm::length(area);
        for (const uint32_t side : sides_of(face)) {
            faces_[side] = face;
            ends_[side] = from(next(side));
        }
    });
    for (const uint32_t face : faces())
        for (const uint32_t side : sides_of(face)) ++starts_[from(side) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    leaving_.resize(starts_.back());
    for (const uint32_t face : faces())
        for (const uint32_t side : sides_of(face)) leaving_[starts_[from(side) + 1]++] = side;
    parallel_for(shape.vertices.size(), grain, [&](size_t point) {
        std::sort(leaving_.begin() + starts_[point], leaving_.begin() + starts_[point + 1],
                  [&](uint32_t a, uint32_t b) { return to(a) != to(b) ? to(a) < to(b) : a < b; });
    });
    // The sides of an edge are all paired from its lower point, so no two threads meet.
    parallel_for(shape.vertices.size(), grain, [&](uint32_t point) {
        for (const uint32_t side : sides_from(point))
            if (point < to(side)) pair_up(side);
    });
}

/// Where solids touch, it takes the face with the same vertices, else the next one round through its own solid.
void Topology::pair_up(uint32_t side) {
    constexpr size_t most_tried = 16;
    const std::span<const uint32_t> others = sides_between(to(side), from(side));
    double least = infinity;
    for (const uint32_t other : others.first(std::min(others.size(), most_tried))) {
        if (twins_[other] != none) continue;
        double cost = 0;
        if (others.size() > 1) {
            const Vec3 &own = normal(face_of(side)), &theirs = normal(face_of(other));
            const double turn =
                std::atan2(glm::dot(glm::cross(own, theirs), glm::normalize(run(side))), glm::dot(own, theirs));
            cost = (turn > std::numbers::pi - 1e-6 ? 4 : -turn) +
                   10 * ((shape.indices[side] != shape.indices[next(other)]) +
                         (shape.indices[other] != shape.indices[next(side)]));
        }
        if (cost < least) twins_[side] = other;
        least = std::min(least, cost);
    }
    if (twins_[side] != none) twins_[twins_[side]] = side;
}

std::vector<uint32_t> Topology::face_list() const {
    std::vector<uint32_t> list(shape.faces.size());
    std::iota(list.begin(), list.end(), 0u);
    return list;
}

std::span<const uint32_t> Topology::sides_between(uint32_t point, uint32_t end) const {
    const auto found = std::ranges::equal_range(sides_from(point), end, {}, [&](uint32_t side) { return to(side); });
    return {found.begin(), found.end()};
}

uint32_t Topology::side_on(MeshEdge edge) const {
    for (const auto sides : {sides_between(edge.a, edge.b), sides_between(edge.b, edge.a)})
        if (!sides.empty()) return sides[0];
    return none;
}

std::vector<uint32_t> Topology::fan_of(uint32_t side) const {
    uint32_t start = side;
    while (twin(start) != none && (start = next(twin(start))) != side) {
    }
    std::vector<uint32_t> fan{start};
    for (uint32_t at = twin(previous(start)); at != none && at != start; at = twin(previous(at))) fan.push_back(at);
    return fan;
}

bool Topology::is_hard(uint32_t side) const {
    const uint32_t other = twin(side);
    return other != none &&
           (shape.indices[side] != shape.indices[next(other)] || shape.indices[other] != shape.indices[next(side)]);
}

double Topology::fold_at(uint32_t side) const {
    if (twin(side) == none) return 0;
    const Vec3 &a = normal(face_of(side)), &b = normal(face_of(twin(side)));
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)) * 180 / std::numbers::pi;
}

bool Topology::is_closed() const {
    return std::ranges::all_of(leaving_, [&](uint32_t side) { return twin(side) != none || from(side) == to(side); });
}

bool Components::has_point(uint32_t point) const {
    return std::ranges::binary_search(points, point);
}

bool Components::has_edge(MeshEdge edge) const {
    return std::ranges::binary_search(edges, edge);
}

bool Components::has_face(uint32_t face) const {
    return std::ranges::binary_search(faces, face);
}

Components completed(const Topology& mesh, Components chosen) {
    make_set(chosen.faces);
    // Marks come out in order, which spares sorting every edge of a large mesh.
    std::vector<bool> on_side(mesh.side_count()), at_point(mesh.shape.vertices.size());
    const auto mark = [&](MeshEdge edge, uint32_t side) { on_side[side] = at_point[edge.a] = at_point[edge.b] = true; };
    for (const uint32_t face : chosen.faces)
        for (const uint32_t side : mesh.sides_of(face)) mark(mesh.edge_of(side), side);
    for (const MeshEdge edge : chosen.edges)
        if (const uint32_t side = mesh.side_on(edge); side != Topology::none) mark(edge, side);
    for (const uint32_t point : chosen.points) at_point[point] = true;
    Components whole{.faces = std::move(chosen.faces)};
    std::vector<MeshEdge> around;
    for (uint32_t point = 0; point < at_point.size(); ++point) {
        if (!at_point[point]) continue;
        whole.points.push_back(point);
        around.clear();
        for (const uint32_t side : mesh.sides_from(point))
            for (const uint32_t touching : {side, mesh.previous(side)})
                if (on_side[touching] && mesh.edge_of(touching).b > point) around.push_back(mesh.edge_of(touching));
        make_set(around);
        whole.edges.insert(whole.edges.end(), around.begin(), around.end());
    }
    return whole;
}

Components all_components(const Topology& mesh) {
    return completed(mesh, {.faces = mesh.face_list()});
}

ComponentPlaces places_of(const Topology& mesh, const Components& chosen) {
    ComponentPlaces places;
    for (const uint32_t point : chosen.points) places.corners.push_back(mesh.place(point));
    for (const uint32_t face : chosen.faces) places.middles.push_back(mesh.shape.center(mesh.shape.faces[face]));
    const Components on_faces = completed(mesh, {.faces = chosen.faces});
    if (on_faces.edges.size() == chosen.edges.size()) return places;
    for (const MeshEdge edge : chosen.edges)
        if (!on_faces.has_edge(edge)) places.middles.push_back(middle_of(mesh, edge));
    return places;
}

uint32_t next_on_outline(const Topology& mesh, uint32_t side, const std::function<bool(uint32_t)>& on_outline) {
    for (side = mesh.next(side); mesh.twin(side) != Topology::none && !on_outline(side);)
        side = mesh.next(mesh.twin(side));
    return side;
}

std::vector<MeshEdge> edge_loop(const Topology& mesh, MeshEdge edge) {
    const uint32_t start = mesh.side_on(edge);
    if (start == Topology::none) return {};
    std::vector<MeshEdge> loop{edge};
    const uint32_t back = mesh.twin(start);
    if (back == Topology::none) {
        for (uint32_t side = start; (side = next_on_outline(mesh, side, [](uint32_t) { return false; })) != start;)
            loop.push_back(mesh.edge_of(side));
        return loop;
    }
    const auto corners = [&](uint32_t side) { return mesh.shape.faces[mesh.face_of(side)].count; };
    const uint32_t rim = corners(start) > corners(back) ? start : back;
    if (corners(start) != corners(back) && corners(rim) > 4 && has_closed_fan_of(mesh, start, 3) &&
        has_closed_fan_of(mesh, back, 3)) {
        for (uint32_t side = rim; (side = mesh.next(side)) != rim;) loop.push_back(mesh.edge_of(side));
        return loop;
    }
    for (const uint32_t first : {start, back}) {
        for (uint32_t side = first; has_closed_fan_of(mesh, mesh.next(side), 4);) {
            side = mesh.next(mesh.twin(mesh.next(side)));
            if (side == start || side == back) return loop;
            loop.push_back(mesh.edge_of(side));
        }
        std::ranges::reverse(loop);
    }
    return loop;
}

std::vector<RingStep> ring_through(const Topology& mesh, uint32_t start) {
    std::vector<RingStep> ring{{start, false}};
    for (const bool forward : {true, false}) {
        uint32_t side = forward ? start : mesh.twin(start);
        while (side != Topology::none && mesh.shape.faces[mesh.face_of(side)].count == 4) {
            const uint32_t opposite = mesh.next(mesh.next(side));
            side = mesh.twin(opposite);
            if (side == start) return ring;
            ring.push_back({opposite, forward});
        }
        std::ranges::reverse(ring);
    }
    return ring;
}

std::vector<MeshEdge> edge_ring(const Topology& mesh, MeshEdge edge) {
    std::vector<MeshEdge> edges;
    if (const uint32_t side = mesh.side_on(edge); side != Topology::none)
        for (const RingStep& step : ring_through(mesh, side)) edges.push_back(mesh.edge_of(step.side));
    return edges;
}

std::vector<std::vector<uint32_t>> face_sets(const Topology& mesh, std::span<const uint32_t> faces,
                                             const std::function<bool(uint32_t)>& joins) {
    std::vector<std::vector<uint32_t>> sets;
    std::vector<uint32_t> set_of(mesh.shape.faces.size(), Topology::none), pending;
    for (const uint32_t start : faces) {
        if (set_of[start] != Topology::none) continue;
        set_of[start] = static_cast<uint32_t>(sets.size());
        sets.emplace_back();
        for (pending = {start}; !pending.empty();) {
            const uint32_t face = pending.back();
            pending.pop_back();
            for (const uint32_t side : mesh.sides_of(face)) {
                if (mesh.twin(side) == Topology::none) continue;
                const uint32_t other = mesh.face_of(mesh.twin(side));
                if (set_of[other] != Topology::none || (joins && !joins(side))) continue;
                set_of[other] = set_of[start];
                pending.push_back(other);
            }
        }
    }
    for (const uint32_t face : mesh.faces())
        if (set_of[face] != Topology::none) sets[set_of[face]].push_back(face);
    return sets;
}

std::vector<uint32_t> connected_faces(const Topology& mesh, std::span<const uint32_t> faces) {
    std::vector<uint32_t> all;
    for (const std::vector<uint32_t>& set : face_sets(mesh, faces, {})) all.insert(all.end(), set.begin(), set.end());
    make_set(all);
    return all;
}

}  // namespace trowel
