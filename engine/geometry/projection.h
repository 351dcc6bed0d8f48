#pragma once

#include <cmath>

#include "engine/geometry/space.h"

namespace trowel {

/// A Valve 220 texture projection. The default is that of a floor.
struct Projection {
    Vec3 u_axis{1, 0, 0};
    Vec3 v_axis{0, 0, 1};
    Vec2 offset{0};       ///< Texels.
    Vec2 scale{1};        ///< Map units a texel.
    double rotation = 0;  ///< Degrees, for display only: the axes are already turned.

    /// The world-aligned projection that a new face with this normal gets.
    static Projection reset(const Vec3& normal);

    /// `scale`, with a zero read as 1.
    Vec2 usable_scale() const {
        return {std::abs(scale.x) < 1e-9 ? 1 : scale.x, std::abs(scale.y) < 1e-9 ? 1 : scale.y};
    }
    Vec2 texel(const Vec3& point) const {
        return Vec2(glm::dot(point, u_axis), glm::dot(point, v_axis)) / usable_scale() + offset;
    }

    /// The projection that gives each transformed point the texel that it had before.
    Projection carried(const Transform& transform) const;
    /// Keeps the texel at `pivot` in place.
    Projection turned_to(double degrees, const Vec3& pivot) const;
    /// Itself, or with world-aligned axes if it would streak across a face with this normal.
    Projection usable_on(const Vec3& normal) const;

    bool operator==(const Projection&) const = default;
};

}  // namespace trowel
