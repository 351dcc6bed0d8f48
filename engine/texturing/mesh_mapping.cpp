#include "engine/texturing/mesh_mapping.h"

#include <glm/matrix.hpp>

#include <numbers>

#include "engine/texturing/fit.h"
#include "engine/texturing/unfold.h"

namespace trowel {
namespace {

Vec3 mean_normal(std::span<const TexturedFace> faces) {
    Vec3 sum(0);
    for (const TexturedFace& on : faces) sum += on.shape.area_normal(on.face);
    return glm::length(sum) > 1e-3 ? glm::normalize(sum) : faces[0].normal();
}

/// The direction that the most area lies along. Every pair of a cylinder's sides crosses to its axis.
Vec3 cylinder_axis(std::span<const TexturedFace> faces) {
    constexpr size_t most_tried_faces = 24;
    std::vector<Vec3> tried{unit_axis(up_axis), unit_axis(0), unit_axis(2)};
    const size_t stride = 1 + faces.size() / most_tried_faces;
    for (size_t k = stride; k < faces.size(); k += stride)
        if (const Vec3 across = glm::cross(faces[k - stride].normal(), faces[k].normal()); glm::length(across) > 0.01)
            tried.push_back(glm::normalize(across.y < 0 ? -across : across));
    // Counting faces, not area, tells the sides of a flat disc from its caps.
    std::vector<double> sides(tried.size());
    for (const TexturedFace& on : faces) {
        const Vec3 normal = on.normal();
        for (size_t k = 0; k < tried.size(); ++k) sides[k] += 1 - std::abs(glm::dot(normal, tried[k]));
    }
    size_t best = 0;
    for (size_t k = 1; k < tried.size(); ++k)
        if (sides[k] > sides[best] * 1.01) best = k;
    return tried[best];
}

/// The centre of the circle that the points lie closest to, so that part of a cylinder has the same as the whole.
Vec2 circle_center(std::span<const Vec2> points) {
    Vec2 mean(0), moment(0);
    for (const Vec2& point : points) mean += point / static_cast<double>(points.size());
    Mat2 spread(0);
    for (const Vec2& point : points) {
        const Vec2 arm = point - mean;
        spread += glm::outerProduct(arm, arm);
        moment += arm * glm::dot(arm, arm) / 2.0;
    }
    const double size = spread[0][0] + spread[1][1];
    return glm::determinant(spread) > 1e-9 * size * size ? mean + glm::inverse(spread) * moment : mean;
}

}  // namespace

Face with_own_texels(const TexturedFace& on, std::span<const Vec2> texels) {
    Face result = on.face;
    auto extras = on.face.extras ? std::make_shared<FaceExtras>(*on.face.extras) : std::make_shared<FaceExtras>();
    extras->uvs.resize(texels.size());
    for (size_t k = 0; k < texels.size(); ++k) extras->uvs[k] = texels[k] / on.tile + 0.0;
    if (!on.face.extras || extras->uvs != on.face.extras->uvs) result.extras = std::move(extras);
    return result;
}

ShapeMapping::ShapeMapping(MappingShape shape, std::span<const TexturedFace> faces, const std::optional<Vec3>& axis)
    : shape_(shape),
      axis_(axis                              ? *axis
            : shape == MappingShape::cylinder ? cylinder_axis(faces)
                                              : mean_normal(faces)),
      flat_(flat_on(axis_)) {
    std::vector<Vec2> points;
    for (const TexturedFace& on : faces) {
        for (const uint32_t index : on.shape.indices_of(on.face)) {
            const Vec3& corner = on.shape.vertices[index];
            bounds_.add(corner);
            top_ = std::max(top_, glm::dot(corner, axis_));
            points.push_back(flat_.texel(corner));
        }
    }
    if (shape == MappingShape::cylinder) {
        center_ = circle_center(points);
        for (const Vec2& point : points) radius_ += glm::distance(point, center_) / static_cast<double>(points.size());
    } else {
        TexelBox box;
        for (const Vec2& point : points) box.add(point);
        flat_.offset = -box.min;
    }
}

/// In turns, counter-clockwise seen from the axis's tip, and map units from the top.
Vec2 ShapeMapping::around_cylinder(const Vec3& point) const {
    const Vec2 arm = flat_.texel(point) - center_;
    return {std::atan2(-arm.y, arm.x) / (2 * std::numbers::pi), top_ - glm::dot(point, axis_)};
}

std::vector<Vec2> ShapeMapping::texels(const TexturedFace& on) const {
    const Vec3 normal = on.normal();
    const double facing = std::abs(glm::dot(normal, axis_));
    if (shape_ == MappingShape::planar && facing > 0.05) return outline_under(flat_, on);
    if (shape_ == MappingShape::cylinder && facing < 0.95) {
        const double girth = std::max(std::round(2 * std::numbers::pi * radius_ / on.tile.x), 1.0) * on.tile.x;
        const Vec3 center = on.shape.center(on.face);
        const double middle = around_cylinder(center).x;
        const bool inward =
            glm::dot(flat_.texel(center + normal) - flat_.texel(center), flat_.texel(center) - center_) < 0;
        std::vector<Vec2> texels;
        for (const Vec3& corner : on.shape.corners(on.face)) {
            const Vec2 at = around_cylinder(corner);
            // No face straddles the seam, and a cone's tip has no angle of its own.
            const bool on_axis = glm::distance(flat_.texel(corner), center_) < 1e-3;
            const double turns = middle + (on_axis ? 0 : std::remainder(at.x - middle, 1));
            texels.emplace_back((0.5 + (inward ? -turns : turns)) * girth, at.y);
        }
        return texels;
    }
    const int axis = major_axis(normal);
    Projection side = flat_on(unit_axis(axis) * std::copysign(1.0, normal[axis]));
    side.offset = -glm::min(side.texel(bounds_.min), side.texel(bounds_.max));
    return outline_under(side, on);
}

}  // namespace trowel
