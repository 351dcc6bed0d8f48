#pragma once

#include <functional>

#include "engine/texturing/texels.h"

namespace trowel {

/// The ends of the longest stretch along which an edge of `a` runs on an edge of `b`, if there is one.
std::optional<std::array<Vec3, 2>> shared_edge(const TexturedFace& a, const TexturedFace& b);

/// Which faces share an edge, or part of one, within a shape or between shapes. It refers to `faces`.
class Adjacency {
public:
    /// Two faces that meet along several edges have one of these for each.
    struct Edge {
        uint32_t a, b;  ///< Its faces.
        uint32_t side;  ///< It lies on the side of `a` that starts at this corner.
    };
    struct Join {
        uint32_t face;
        uint32_t edge;  ///< Its place in `edges`.
    };

    explicit Adjacency(std::span<const TexturedFace> faces);

    std::span<const Edge> edges() const { return edges_; }
    /// In no particular order.
    std::span<const Join> of(size_t face) const {
        return std::span(joins_).subspan(starts_[face], starts_[face + 1] - starts_[face]);
    }
    /// The ends of the whole side that the edge lies on, which are quicker to find than its own.
    std::pair<const Vec3&, const Vec3&> side_of(const Edge& edge) const {
        const TexturedFace& on = faces_[edge.a];
        return {on.shape.corner(on.face, edge.side),
                on.shape.corner(on.face, edge.side + 1 < on.face.count ? edge.side + 1 : 0)};
    }
    std::array<Vec3, 2> ends_of(const Edge& edge) const;

    /// Calls `work` on all cores with each set of faces that are joined to each other and to no others, in order.
    void for_each_set(const std::function<void(std::span<const uint32_t>)>& work) const;

private:
    std::span<const TexturedFace> faces_;
    std::vector<Edge> edges_;
    std::vector<uint32_t> starts_;
    std::vector<Join> joins_;
};

}  // namespace trowel
