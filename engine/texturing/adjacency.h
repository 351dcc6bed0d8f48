#pragma once

#include "engine/texturing/texels.h"

namespace trowel {

/// The ends of the longest stretch along which an edge of `a` runs on an edge of `b`, if there is one.
std::optional<std::array<Vec3, 2>> shared_edge(const TexturedFace& a, const TexturedFace& b);

/// Which faces share an edge, or part of one, within a shape or between shapes.
class Adjacency {
public:
    struct Edge {
        uint32_t a, b;  ///< Its faces.
        std::array<Vec3, 2> ends;
    };
    struct Join {
        uint32_t face;
        uint32_t edge;  ///< Its place in `edges`.
    };

    explicit Adjacency(std::span<const TexturedFace> faces);

    std::span<const Edge> edges() const { return edges_; }
    /// In the order of `faces`.
    std::span<const Join> of(size_t face) const {
        return std::span(joins_).subspan(starts_[face], starts_[face + 1] - starts_[face]);
    }

private:
    std::vector<Edge> edges_;
    std::vector<size_t> starts_;
    std::vector<Join> joins_;
};

}  // namespace trowel
