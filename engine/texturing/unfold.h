#pragma once

// Laying faces out flat. A projection of scale 1 serves as the way from the world to the flat layout.

#include "engine/texturing/texels.h"

namespace trowel {

/// The tightest rectangle around a face, in its plane.
struct FaceRectangle {
    Vec3 right, down;  ///< Of length 1, and not mirrored when seen from the front.
    TexelBox box;      ///< Map units along those.

    /// With the side that is nearest to level at the top.
    static FaceRectangle around(const TexturedFace& on);
    Vec2 flat(const Vec3& point) const { return {glm::dot(point, right), glm::dot(point, down)}; }
    /// The same rectangle, with `right` turned clockwise.
    FaceRectangle turned(int quarters) const;
};

/// Whether a point is inside an outline, which may be concave.
bool encloses(std::span<const Vec2> outline, const Vec2& point);

/// The face's corners under `projection`.
std::vector<Vec2> outline_under(const Projection& projection, const TexturedFace& on);

/// Lays the faces out like a paper model: true to size, seen from the front, and hinged at shared edges. Faces in one
/// plane keep their places. Walls stand upright, and a floor has at its top the side that is nearest to `ahead`.
/// It takes time with the square of their number.
std::vector<Projection> unfold(std::span<const TexturedFace> faces, const Vec3& ahead);

}  // namespace trowel
