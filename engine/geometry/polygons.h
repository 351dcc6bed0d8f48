#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/core/name.h"
#include "engine/core/properties.h"
#include "engine/geometry/projection.h"

namespace trowel {

/// A square grid over a four-cornered brush face. Columns run from the face's first corner to its second, rows from the
/// first to the fourth.
struct Displacement {
    int power = 1;               ///< 1 to 4.
    std::vector<float> heights;  ///< Along the face's normal, row by row.
    std::vector<float> alphas;   ///< Blend weights in the same order, or empty.
    UnknownKeys unknown;

    uint32_t side() const { return (1u << power) + 1; }
};

/// What few faces have. Shared between copies, so that a plain face stays small.
struct FaceExtras {
    Properties props;
    std::optional<Displacement> displacement;
    std::vector<Color> colors;   ///< One a corner; any other length means unpainted.
    std::vector<glm::vec2> uvs;  ///< On a mesh: one a corner, in repeats, in place of the projection.
    UnknownKeys unknown;
    UnknownKeys unknown_in_uv;
};

struct Face {
    uint32_t first = 0;  ///< Its corners are `count` entries of Polygons::indices from here.
    uint32_t count = 0;
    Name material;
    Projection uv;
    std::shared_ptr<const FaceExtras> extras;  ///< May be null.

    /// The displacement, if the face has one and the four corners that it needs.
    const Displacement* displacement() const {
        return extras && extras->displacement && count == 4 ? &*extras->displacement : nullptr;
    }
};

/// Exact corners and the faces over them, counter-clockwise from the front: the shape of a brush or a mesh.
/// Every index is in range and every face has three corners or more; nothing else is promised.
struct Polygons {
    std::vector<Vec3> vertices;
    std::vector<uint32_t> indices;
    std::vector<Face> faces;

    std::span<const uint32_t> indices_of(const Face& face) const { return {&indices[face.first], face.count}; }
    const Vec3& corner(const Face& face, uint32_t k) const { return vertices[indices[face.first + k]]; }
    std::vector<Vec3> corners(const Face& face) const;
    /// Newell's normal, whose length is twice the area.
    Vec3 area_normal(const Face& face) const;
    /// The mean of the corners.
    Vec3 center(const Face& face) const;
    /// Nothing for a face without area.
    std::optional<Plane> plane(const Face& face) const;
    Box bounds() const;
    /// Appends a face that looks like `look`.
    void add_face(Face look, std::span<const uint32_t> corner_indices);
};

/// Whether a face with this area normal is large enough to be built.
inline bool has_area(const Vec3& area_normal) {
    return glm::dot(area_normal, area_normal) >= 1e-12;
}

enum class Alignment {
    locked,  ///< The texture travels with the geometry.
    world,   ///< The projection stays where it is in the world.
};

/// `transform` must be invertible. A mirror also reverses the faces, so that they keep facing outward.
void transform_polygons(Polygons& polygons, const Transform& transform, Alignment alignment);

/// The part of a convex outline that lies behind `plane`. Corners that are not cut off keep their exact values.
std::vector<Vec3> clip_outline(std::span<const Vec3> outline, const Plane& plane);

}  // namespace trowel
