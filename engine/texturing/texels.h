#pragma once

// Texel space: the texture's image, repeated without end, with U to the right and V down. Whatever is done to a texture
// on a face is a map of this space, and so works alike on a projection and on a mesh's own UVs.

#include <glm/mat2x2.hpp>

#include "engine/geometry/polygons.h"

namespace trowel {

using Mat2 = glm::dmat2;

/// From the texel that a point has to the texel that it gets. It must be invertible.
struct TexelMap {
    Mat2 linear{1};
    Vec2 translation{0};

    static TexelMap move(const Vec2& by) { return {Mat2(1), by}; }
    static TexelMap about(const Vec2& pivot, const Mat2& linear) { return {linear, pivot - linear * pivot}; }
    static TexelMap stretch(const Vec2& pivot, const Vec2& by) { return about(pivot, Mat2(by.x, 0, 0, by.y)); }
    Vec2 operator()(const Vec2& texel) const { return linear * texel + translation; }
    TexelMap operator*(const TexelMap& inner) const { return {linear * inner.linear, (*this)(inner.translation)}; }
    TexelMap inverse() const;
    bool operator==(const TexelMap&) const = default;
};

/// Empty by default.
struct TexelBox {
    Vec2 min{infinity};
    Vec2 max{-infinity};

    Vec2 size() const { return max - min; }
    Vec2 center() const { return (min + max) * 0.5; }
    void add(const TexelBox& other) { *this = {glm::min(min, other.min), glm::max(max, other.max)}; }
    void add(const Vec2& texel) { add(TexelBox{texel, texel}); }
};

/// The projection that gives each point `map` of the texel that it had.
Projection remapped(const Projection& projection, const TexelMap& map);

/// The point of `plane` that has this texel. Nothing if the projection is edge-on to it.
std::optional<Vec3> point_at(const Projection& projection, const Vec2& texel, const Plane& plane);

/// From texels to map units, square to the direction of projection: the space in which angles are true.
Mat2 texels_to_units(const Projection& projection);

/// Turns a texture about `pivot` without distorting it. Positive is counter-clockwise as its image is seen.
TexelMap turn_about(const Vec2& pivot, double degrees, const Mat2& to_units);

/// A face of a brush or mesh, with the size of its material. It refers to both, and its changes return a new face.
struct TexturedFace {
    const Polygons& shape;
    const Face& face;
    Vec2 tile{1};  ///< Texels a repeat.

    /// Whether it has UVs of its own in place of the projection, as a mesh face may.
    bool has_own_uvs() const { return face.extras && face.extras->uvs.size() == face.count; }
    Vec2 texel(uint32_t corner) const;
    std::vector<Vec2> texels() const;
    TexelBox bounds() const;
    /// Of length 1. Up, for a face without area.
    Vec3 normal() const;
    /// The face's projection, or the one that comes closest to its own UVs.
    Projection projection() const;

    Face remapped(const TexelMap& map) const;
    /// As `turn_about` does, keeping the displayed rotation in step.
    Face turned(const Vec2& pivot, double degrees) const;
    /// With `next` as its `projection()`. UVs of its own follow, and keep their distortion.
    Face realigned(const Projection& next) const;
    /// With `next` alone, and no UVs of its own.
    Face projected(const Projection& next) const;
};

}  // namespace trowel
