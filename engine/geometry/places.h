#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/geometry/space.h"

namespace trowel {

/// For each point, the index of the first in its cluster of `welded` ones.
std::vector<uint32_t> first_at_place_of_each(std::span<const Vec3> points);

/// Of each cluster of `welded` points, the index of the first. In rising order.
std::vector<uint32_t> first_at_each_place(std::span<const Vec3> points);

/// A set of points in which those that are `welded` count as one.
class Places {
public:
    explicit Places(std::span<const Vec3> points = {});

    bool contains(const Vec3& point) const;
    /// The same places always come in the same order.
    const std::vector<Vec3>& points() const { return points_; }
    /// Around every point that it contains.
    const Box& bounds() const { return bounds_; }

private:
    std::vector<Vec3> points_;
    Box bounds_;
};

}  // namespace trowel
