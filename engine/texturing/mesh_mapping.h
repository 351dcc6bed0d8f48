#pragma once

#include "engine/texturing/texels.h"

namespace trowel {

/// The face with these texels as UVs of its own, which only a mesh may keep.
Face with_own_texels(const TexturedFace& on, std::span<const Vec2> texels);

enum class MappingShape { planar, box, cylinder };

/// Maps faces as one piece, at a texel a map unit, with the texture starting at their top left.
class ShapeMapping {
public:
    /// `axis` is the unit direction that a plane faces or a cylinder stands along. Nothing takes it from the faces.
    ShapeMapping(MappingShape shape, std::span<const TexturedFace> faces, const std::optional<Vec3>& axis);

    /// A face that the shape would streak across, such as a cylinder's cap, is mapped as on a box. A cylinder has a
    /// whole number of repeats around it.
    std::vector<Vec2> texels(const TexturedFace& on) const;

private:
    Vec2 around_cylinder(const Vec3& point) const;

    MappingShape shape_;
    Vec3 axis_;
    Projection flat_;  ///< Square to the axis.
    Box bounds_;
    Vec2 center_{0};  ///< Of the cylinder, under `flat_`.
    double radius_ = 0, top_ = -infinity;
};

}  // namespace trowel
