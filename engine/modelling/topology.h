#pragma once

#include <algorithm>
#include <compare>
#include <functional>

#include "engine/geometry/polygons.h"

namespace trowel {

/// Between two points, the lower first.
struct MeshEdge {
    uint32_t a = 0, b = 0;

    static MeshEdge between(uint32_t p, uint32_t q) { return {std::min(p, q), std::max(p, q)}; }
    auto operator<=>(const MeshEdge&) const = default;
};

/// The numbers from `first` up to `last`, without it, for a loop.
struct NumberRun {
    uint32_t first = 0, last = 0;

    NumberRun begin() const { return *this; }
    uint32_t end() const { return last; }
    uint32_t operator*() const { return first; }
    void operator++() { ++first; }
    bool operator==(uint32_t index) const { return first == index; }
};

/// How the faces of a shape hang together. It refers to the shape, and costs a sort of its vertices to make.
///
/// A hard edge is stored as split vertices, so vertices at one place count as one *point*, which has the index of the
/// first of them. A *side* is an index into `Polygons::indices`: a face's corner, and its edge from there to the next.
class Topology {
public:
    static constexpr uint32_t none = ~0u;

    explicit Topology(const Polygons& shape);
    explicit Topology(Polygons&&) = delete;

    const Polygons& shape;

    uint32_t point_of(uint32_t vertex) const { return points_[vertex]; }
    const Vec3& place(uint32_t point) const { return shape.vertices[point]; }
    uint32_t side_count() const { return static_cast<uint32_t>(faces_.size()); }
    NumberRun faces() const { return {0, static_cast<uint32_t>(shape.faces.size())}; }
    std::vector<uint32_t> face_list() const;
    NumberRun sides_of(uint32_t face) const {
        return {shape.faces[face].first, shape.faces[face].first + shape.faces[face].count};
    }
    /// Of length 1, or 0 for a face without area.
    const Vec3& normal(uint32_t face) const { return normals_[face]; }
    uint32_t face_of(uint32_t side) const { return faces_[side]; }
    uint32_t next(uint32_t side) const {
        const Face& face = shape.faces[faces_[side]];
        return side + 1 < face.first + face.count ? side + 1 : face.first;
    }
    uint32_t previous(uint32_t side) const {
        const Face& face = shape.faces[faces_[side]];
        return side > face.first ? side - 1 : face.first + face.count - 1;
    }
    /// The points at its ends.
    uint32_t from(uint32_t side) const { return points_[shape.indices[side]]; }
    uint32_t to(uint32_t side) const { return ends_[side]; }
    MeshEdge edge_of(uint32_t side) const { return MeshEdge::between(from(side), to(side)); }
    /// From its start to its end.
    Vec3 run(uint32_t side) const { return place(to(side)) - place(from(side)); }
    /// The neighbouring face's side along the same edge, which runs the other way. `none` on an open edge.
    uint32_t twin(uint32_t side) const { return twins_[side]; }
    /// The sides that start at `point`, ordered by the point that they lead to.
    std::span<const uint32_t> sides_from(uint32_t point) const {
        return std::span(leaving_).subspan(starts_[point], starts_[point + 1] - starts_[point]);
    }
    /// Those of them that lead to `end`. Only where solids touch is there more than one.
    std::span<const uint32_t> sides_between(uint32_t point, uint32_t end) const;
    /// A side along `edge`, either way, or `none`.
    uint32_t side_on(MeshEdge edge) const;
    /// The sides from the same point that can be reached over shared edges, counter-clockwise from the front. If they
    /// do not close, the first is an open one.
    std::vector<uint32_t> fan_of(uint32_t side) const;
    /// Whether the two faces along it have vertices of their own there, and so do not shade smoothly into each other.
    bool is_hard(uint32_t side) const;
    /// Degrees between the two faces along it, or 0 on an open edge.
    double fold_at(uint32_t side) const;
    bool is_closed() const;

private:
    void pair_up(uint32_t side);

    std::vector<uint32_t> points_, faces_, ends_, twins_, starts_, leaving_;
    std::vector<Vec3> normals_;
};

/// Chosen parts of one shape. Each list is sorted. A face's edges are among the edges, and an edge's ends among the
/// points.
struct Components {
    std::vector<uint32_t> points;
    std::vector<MeshEdge> edges;
    std::vector<uint32_t> faces;

    bool has_point(uint32_t point) const;
    bool has_edge(MeshEdge edge) const;
    bool has_face(uint32_t face) const;
};

/// The same by place, as a `Selection` keeps them.
struct ComponentPlaces {
    std::vector<Vec3> corners;
    std::vector<Vec3>
        middles;  ///< Of the faces, as `Polygons::center` has them, and of edges that are on none of them.
};

/// These, with their edges and points. The lists may be in any order, and have repeats.
Components completed(const Topology& mesh, Components chosen);
Components all_components(const Topology& mesh);

ComponentPlaces places_of(const Topology& mesh, const Components& chosen);

/// The edges that run straight on from `edge`: through points with four edges, along an open border, or round the rim
/// of a face such as a cylinder's cap.
std::vector<MeshEdge> edge_loop(const Topology& mesh, MeshEdge edge);
/// The edges that lie opposite each other across a strip of quads, in order along it.
std::vector<MeshEdge> edge_ring(const Topology& mesh, MeshEdge edge);
/// One side on each edge of that ring, all running the same way as `side`, or with `against` the other way.
struct RingStep {
    uint32_t side;
    bool against;
};
std::vector<RingStep> ring_through(const Topology& mesh, uint32_t side);
/// All that can be reached from `faces` over shared edges, sorted.
std::vector<uint32_t> connected_faces(const Topology& mesh, std::span<const uint32_t> faces);
/// The faces in sets, each of which hangs together over sides that `joins` accepts.
std::vector<std::vector<uint32_t>> face_sets(const Topology& mesh, std::span<const uint32_t> faces,
                                             const std::function<bool(uint32_t side)>& joins);
/// The side that follows `side` along the outline of some faces, where `on_outline` tells its sides from inner ones.
uint32_t next_on_outline(const Topology& mesh, uint32_t side, const std::function<bool(uint32_t side)>& on_outline);

}  // namespace trowel
