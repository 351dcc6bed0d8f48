// The operations that take faces and vertices away, or make one of several.

#include <numeric>
#include <utility>

#include "engine/geometry/places.h"
#include "engine/modelling/planar.h"
#include "engine/modelling/remesher.h"

namespace trowel {
namespace {

/// Which faces lie back to back with another, corner for corner.
std::vector<bool> facing_pairs(const Topology& mesh) {
    std::vector<bool> paired(mesh.shape.faces.size());
    for (const uint32_t face : mesh.faces()) {
        const uint32_t first = mesh.shape.faces[face].first, count = mesh.shape.faces[face].count;
        for (const uint32_t start : mesh.sides_between(mesh.to(first), mesh.from(first))) {
            const uint32_t other = mesh.face_of(start);
            bool same = !paired[face] && !paired[other] && other != face && mesh.shape.faces[other].count == count;
            for (uint32_t k = 0, side = start; same && k < count; ++k, side = mesh.previous(side))
                same = mesh.to(side) == mesh.from(first + k);
            if (same) paired[face] = paired[other] = true;
        }
    }
    return paired;
}

/// The mesh without the marked faces, sharing the vertices at their corners.
Polygons without_faces(const Topology& mesh, const std::vector<bool>& gone) {
    std::vector<uint32_t> kept;
    std::vector<bool> shared(mesh.shape.vertices.size());
    for (const uint32_t face : mesh.faces()) {
        if (!gone[face]) kept.push_back(face);
        for (const uint32_t side : mesh.sides_of(face)) shared[mesh.from(side)] = shared[mesh.from(side)] || gone[face];
    }
    Polygons shape = mesh.shape;
    for (uint32_t& vertex : shape.indices)
        if (shared[mesh.point_of(vertex)]) vertex = mesh.point_of(vertex);
    return faces_of(shape, kept);
}

/// For each point, the first of those that it is welded with.
std::vector<uint32_t> clusters_of(const Topology& mesh, const Components& chosen, double distance) {
    std::vector<uint32_t> firsts(mesh.shape.vertices.size());
    std::iota(firsts.begin(), firsts.end(), 0u);
    std::unordered_multimap<uint64_t, uint32_t> cells;
    const auto cell_of = [&](const Vec3& place) {
        const Vec3 cell = glm::floor(place / (2 * distance));
        return static_cast<uint64_t>(std::llround(cell.x)) * 0x9e3779b97f4a7c15 +
               static_cast<uint64_t>(std::llround(cell.y)) * 0xc2b2ae3d27d4eb4f +
               static_cast<uint64_t>(std::llround(cell.z));
    };
    for (const uint32_t point : chosen.points) {
        const Vec3& place = mesh.place(point);
        for (int corner = 0; corner < 8 && firsts[point] == point; ++corner)
            for (auto [at, end] = cells.equal_range(cell_of(Box{place, place}.grown(distance).corner(corner)));
                 at != end; ++at)
                if (glm::distance(mesh.place(at->second), place) <= distance)
                    firsts[point] = std::min(firsts[point], at->second);
        if (firsts[point] == point) cells.emplace(cell_of(place), point);
    }
    return firsts;
}

/// Adds the ring as one face for each loop that it makes.
void add_loops(Remesher& out, uint32_t face, const CornerRing& ring) {
    CornerRing open;
    std::unordered_map<uint32_t, size_t> positions;
    for (const FaceCorner& corner : ring) {
        const auto [entry, is_new] = positions.try_emplace(corner.vertex, open.size());
        if (is_new) {
            open.push_back(corner);
            continue;
        }
        const size_t start = entry->second;
        out.add_piece(face, {open.begin() + static_cast<ptrdiff_t>(start), open.end()});
        for (; open.size() > start + 1; open.pop_back()) positions.erase(open.back().vertex);
    }
    out.add_piece(face, std::move(open));
}

/// Merges the faces on each side of the marked sides, and leaves out points.
class Dissolver {
public:
    explicit Dissolver(const Topology& mesh)
        : mesh_(mesh), out_(mesh), inner_(mesh.side_count()), dropped_(mesh.shape.vertices.size()) {}

    void remove_edge(uint32_t side) {
        if (mesh_.twin(side) != Topology::none) inner_[side] = inner_[mesh_.twin(side)] = true;
    }
    void remove_point(uint32_t point) {
        dropped_[point] = true;
        if (mesh_.sides_from(point).size() > 2 || !is_surrounded(point))
            for (const uint32_t side : mesh_.sides_from(point)) remove_edge(side);
    }
    /// Drops the point if it is left in the middle of an edge.
    void tidy_point(uint32_t point) {
        std::vector<Vec3> ways;
        bool lost_edge = false;
        for (const uint32_t side : mesh_.sides_from(point)) {
            inner_[side] ? void(lost_edge = true) : ways.push_back(mesh_.run(side));
            if (mesh_.twin(mesh_.previous(side)) == Topology::none) ways.push_back(-mesh_.run(mesh_.previous(side)));
        }
        dropped_[point] = lost_edge && ways.size() == 2 &&
                          (is_surrounded(point) || glm::dot(direction_of(ways[0]), direction_of(ways[1])) < -0.7);
    }

    Result<Remeshed> finish(bool selects) {
        std::vector<uint32_t> faces = mesh_.face_list();
        const auto sets = face_sets(mesh_, faces, [&](uint32_t side) { return inner_[side]; });
        for (size_t set = 0; set < sets.size(); ++set)
            for (const uint32_t face : sets[set]) faces[face] = static_cast<uint32_t>(set);
        const auto on_outline = [&](uint32_t side) {
            return mesh_.twin(side) == Topology::none ||
                   faces[mesh_.face_of(mesh_.twin(side))] != faces[mesh_.face_of(side)];
        };
        bool changes = false;
        for (const std::vector<uint32_t>& set : sets) {
            bool is_changed = set.size() > 1;
            for (const uint32_t side : mesh_.sides_of(set[0])) is_changed |= dropped_[mesh_.from(side)];
            changes |= is_changed;
            if (!is_changed) {
                out_.keep(set[0]);
            } else if (const Status added = add_merged(set, on_outline, selects); !added) {
                return added.error();
            }
        }
        return changes ? out_.finish() : Error{"Select a vertex, an edge between two faces, or faces that touch."};
    }

private:
    bool is_surrounded(uint32_t point) const {
        return std::ranges::all_of(mesh_.sides_from(point),
                                   [&](uint32_t side) { return mesh_.twin(side) != Topology::none; });
    }

    /// It looks like the largest of them. Their own UVs stay unless a seam runs between them.
    Status add_merged(const std::vector<uint32_t>& set, const std::function<bool(uint32_t)>& on_outline, bool selects) {
        const uint32_t largest = std::ranges::max(
            set, {}, [&](uint32_t face) { return glm::length(mesh_.shape.area_normal(mesh_.shape.faces[face])); });
        CornerLook look = CornerLook::of(mesh_.shape.faces[largest]);
        uint32_t start = Topology::none;
        size_t length = 0;
        bool has_seam = false;
        for (const uint32_t face : set) {
            look.painted |= CornerLook::of(mesh_.shape.faces[face]).painted;
            for (const uint32_t side : mesh_.sides_of(face)) {
                if (on_outline(side)) {
                    start = std::min(start, side);
                    ++length;
                } else {
                    has_seam |=
                        glm::distance(out_.corner(side).uv, out_.corner(mesh_.next(mesh_.twin(side))).uv) > 1e-4f;
                }
            }
        }
        CornerRing ring;
        std::vector<uint32_t> points;
        Polygons merged;
        for (uint32_t side = start; start != Topology::none && (points.empty() || side != start);
             side = next_on_outline(mesh_, side, on_outline)) {
            points.push_back(mesh_.from(side));
            if (dropped_[points.back()]) continue;
            ring.push_back(out_.corner(side));
            if (has_seam) ring.back().uv = out_.within(largest, ring.back().vertex).uv;
            merged.indices.push_back(static_cast<uint32_t>(merged.vertices.size()));
            merged.vertices.push_back(out_.place(ring.back()));
        }
        std::ranges::sort(points);
        if (points.empty() || points.size() != length || std::ranges::adjacent_find(points) != points.end())
            return Error{"These faces cannot become one, since it would have a hole or close on itself."};
        if (ring.size() > 2 && !draws_true(merged, {.count = static_cast<uint32_t>(ring.size())}))
            return Error{"These faces cannot become one, since it would fold over itself."};
        out_.add(std::move(look), std::move(ring), selects && set.size() > 1);
        return {};
    }

    const Topology& mesh_;
    Remesher out_;
    std::vector<bool> inner_, dropped_;
};

}  // namespace

Result<Remeshed> delete_components(const Topology& mesh, const Components& chosen) {
    std::vector<bool> gone = face_marks(mesh, chosen);
    for (const uint32_t point : chosen.faces.empty() ? chosen.points : std::vector<uint32_t>())
        for (const uint32_t side : mesh.sides_from(point))
            if (chosen.edges.empty() || chosen.has_edge(mesh.edge_of(side))) gone[mesh.face_of(side)] = true;
    Remesher out(mesh);
    for (const uint32_t face : mesh.faces())
        if (!gone[face]) out.keep(face);
    return out.finish(Stays::anything);
}

Result<Remeshed> dissolve(const Topology& mesh, const Components& chosen) {
    Dissolver dissolver(mesh);
    const std::vector<bool> marks = face_marks(mesh, chosen);
    for (const uint32_t point : chosen.points) {
        if (chosen.edges.empty()) dissolver.remove_point(point);
        for (const uint32_t side : mesh.sides_from(point))
            if (mesh.twin(side) != Topology::none &&
                (chosen.faces.empty() ? chosen.has_edge(mesh.edge_of(side))
                                      : marks[mesh.face_of(side)] && marks[mesh.face_of(mesh.twin(side))]))
                dissolver.remove_edge(side);
    }
    if (chosen.faces.empty() && !chosen.edges.empty())
        for (const uint32_t point : chosen.points) dissolver.tidy_point(point);
    return dissolver.finish(!chosen.faces.empty());
}

Result<Remeshed> weld(const Topology& mesh, const Components& chosen, double distance) {
    if (!(distance >= weld_tolerance)) return Error{"The distance to weld within has to be above 0."};
    const std::vector<uint32_t> firsts = clusters_of(mesh, chosen, std::min(distance, 1e9));
    std::vector<glm::dvec4> sums(firsts.size(), glm::dvec4(0));
    for (const uint32_t point : chosen.points) sums[firsts[point]] += glm::dvec4(mesh.place(point), 1);
    Remesher out(mesh);
    std::vector<uint32_t> vertices(firsts.size(), Topology::none);
    for (const uint32_t point : chosen.points) {
        if (sums[point].w < 2) continue;
        vertices[point] = out.add_vertex(tidy(Vec3(sums[point]) / sums[point].w));
        out.select_point(out.place(vertices[point]));
    }
    bool changes = false;
    for (const uint32_t face : mesh.faces()) {
        CornerRing ring = out.ring(face);
        bool is_changed = false;
        for (FaceCorner& corner : ring) {
            const uint32_t vertex = vertices[firsts[mesh.point_of(corner.vertex)]];
            if (vertex != Topology::none) corner.vertex = vertex;
            is_changed |= vertex != Topology::none;
        }
        is_changed ? add_loops(out, face, ring) : out.keep(face);
        changes |= is_changed;
    }
    if (!changes)
        return Error{chosen.points.size() < 2 ? "Select two vertices or more to weld."
                                              : "No two of the vertices are that close."};
    Result<Remeshed> result = out.finish(Stays::anything);
    if (!result) return result;
    result->shape = joined(std::array{static_cast<const Polygons*>(&result->shape)});
    // A point has gone if all its faces have.
    const Places left(result->shape.vertices);
    std::erase_if(result->selected.corners, [&](const Vec3& place) { return !left.contains(place); });
    const Status solid = check_solid(mesh, result->shape, Stays::solid);
    if (!solid) return solid.error();
    return result;
}

Result<Remeshed> flip(const Topology& mesh, const Components& chosen) {
    if (chosen.faces.empty()) return Error{"Select faces to flip."};
    const std::vector<bool> marks = face_marks(mesh, chosen);
    Remesher out(mesh);
    for (const uint32_t face : mesh.faces()) {
        CornerRing ring = out.ring(face);
        std::ranges::reverse(ring);
        marks[face] && has_area(mesh.normal(face)) ? out.add_piece(face, std::move(ring), true) : out.keep(face);
    }
    return out.finish(Stays::anything);
}

Result<Remeshed> set_hard(const Topology& mesh, const Components& chosen, bool hard) {
    const std::vector<bool> marks = face_marks(mesh, chosen);
    const bool outline_only = hard && !chosen.faces.empty() && chosen.faces.size() < marks.size();
    const auto is_chosen = [&](uint32_t side) {
        return outline_only ? marks[mesh.face_of(side)] != marks[mesh.face_of(mesh.twin(side))]
                            : chosen.edges.empty() || chosen.has_edge(mesh.edge_of(side));
    };
    Polygons shape = mesh.shape;
    std::vector<bool> seen(mesh.side_count());
    for (const uint32_t point : chosen.points) {
        for (const uint32_t start : mesh.sides_from(point)) {
            if (seen[start]) continue;
            std::vector<uint32_t> fan = mesh.fan_of(start);
            const auto parts = [&](uint32_t side) {
                if (mesh.twin(side) == Topology::none) return true;
                return is_chosen(side) ? hard
                                       : mesh.shape.indices[side] != mesh.shape.indices[mesh.next(mesh.twin(side))];
            };
            std::ranges::rotate(fan, std::ranges::find_if(fan, parts));
            for (const uint32_t side : fan) {
                if (side == fan[0] || parts(side)) shape.vertices.push_back(mesh.place(point));
                shape.indices[side] = static_cast<uint32_t>(shape.vertices.size() - 1);
                seen[side] = true;
            }
        }
    }
    Remeshed result{without_loose_vertices(std::move(shape)), places_of(mesh, chosen)};
    const auto is_hard = [&](MeshEdge edge) { return mesh.is_hard(mesh.side_on(edge)); };
    if (hard && result.shape.vertices.size() <= mesh.shape.vertices.size() &&
        std::ranges::none_of(chosen.edges, is_hard))
        return Error{"A hard edge is stored by splitting a vertex, so select two edges in a row or more."};
    return result;
}

Polygons hardened_between(const Polygons& shape, double from, double to) {
    const Topology mesh(shape);
    Components folds;
    for (const uint32_t face : mesh.faces())
        for (const uint32_t side : mesh.sides_of(face))
            if (const double fold = mesh.fold_at(side) - 1e-3; fold > from && fold <= to)
                folds.edges.push_back(mesh.edge_of(side));
    Result<Remeshed> split = set_hard(mesh, completed(mesh, std::move(folds)), true);
    if (!split) return shape;
    return std::move(split->shape);
}

Polygons without_loose_vertices(Polygons shape) {
    std::vector<uint32_t> renumbered(shape.vertices.size());
    for (const uint32_t vertex : shape.indices) renumbered[vertex] = 1;
    uint32_t kept = 0;
    for (size_t vertex = 0; vertex < renumbered.size(); ++vertex)
        if (std::exchange(renumbered[vertex], kept)) shape.vertices[kept++] = shape.vertices[vertex];
    shape.vertices.resize(kept);
    for (uint32_t& vertex : shape.indices) vertex = renumbered[vertex];
    return shape;
}

Polygons faces_of(const Polygons& shape, std::span<const uint32_t> faces) {
    Polygons part;
    part.faces.reserve(faces.size());
    for (const uint32_t face : faces) part.add_face(shape.faces[face], shape.indices_of(shape.faces[face]));
    std::vector<uint32_t> used = part.indices;
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (const uint32_t vertex : used) part.vertices.push_back(shape.vertices[vertex]);
    for (uint32_t& vertex : part.indices)
        vertex = static_cast<uint32_t>(std::ranges::lower_bound(used, vertex) - used.begin());
    return part;
}

Polygons joined(std::span<const Polygons* const> shapes) {
    Polygons all;
    for (const Polygons* shape : shapes) {
        const size_t start = all.indices.size();
        for (const Face& face : shape->faces) all.add_face(face, shape->indices_of(face));
        for (uint32_t& vertex : std::span(all.indices).subspan(start))
            vertex += static_cast<uint32_t>(all.vertices.size());
        all.vertices.insert(all.vertices.end(), shape->vertices.begin(), shape->vertices.end());
    }
    const Topology mesh(all);
    const std::vector<bool> gone = facing_pairs(mesh);
    const auto count = static_cast<size_t>(std::ranges::count(gone, true));
    return count == 0 || count == gone.size() ? all : without_faces(mesh, gone);
}

Polygons with_shared_vertices(Polygons shape) {
    std::vector<uint32_t> indices = shape.indices;
    const Topology mesh(shape);
    for (uint32_t& vertex : indices) vertex = mesh.point_of(vertex);
    shape.indices = std::move(indices);
    return without_loose_vertices(std::move(shape));
}

}  // namespace trowel
