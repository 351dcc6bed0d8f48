#include "engine/texturing/texels.h"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>

#include "engine/geometry/denoise.h"
#include "engine/texturing/fit.h"

namespace trowel {
namespace {

/// How fast U and V grow with distance.
using Gradients = std::array<Vec3, 2>;

Gradients gradients_of(const Projection& projection) {
    const Vec2 scale = projection.usable_scale();
    return {projection.u_axis / scale.x, projection.v_axis / scale.y};
}

/// Keeps the sign of the scale.
void set_gradient(Projection& projection, int axis, const Vec3& gradient) {
    const double length = glm::length(gradient);
    if (length < 1e-12) return;
    const double scale = std::copysign(1 / length, projection.usable_scale()[axis]);
    (axis == 0 ? projection.u_axis : projection.v_axis) = denoised(gradient * scale);
    projection.scale[axis] = scale;
}

/// By least squares, in the face's plane.
Projection closest_projection(const TexturedFace& on) {
    const Vec3 normal = on.normal(), center = on.shape.center(on.face);
    Vec2 mean(0);
    for (uint32_t k = 0; k < on.face.count; ++k) mean += on.texel(k) / static_cast<double>(on.face.count);
    Mat3 spread = glm::outerProduct(normal, normal);
    Gradients sums{Vec3(0), Vec3(0)};
    for (uint32_t k = 0; k < on.face.count; ++k) {
        Vec3 arm = on.shape.corner(on.face, k) - center;
        arm -= normal * glm::dot(arm, normal);
        spread += glm::outerProduct(arm, arm);
        for (const int axis : {0, 1}) sums[axis] += arm * (on.texel(k) - mean)[axis];
    }
    const Projection upright = flat_on(normal);
    Projection fitted = upright;
    for (const int axis : {0, 1}) set_gradient(fitted, axis, glm::inverse(spread) * sums[axis]);
    fitted.offset = mean - fitted.texel(center);
    fitted.rotation = rotation_on(fitted.u_axis, normal);
    return fitted;
}

std::shared_ptr<const FaceExtras> remapped_uvs(const TexturedFace& on, const TexelMap& map) {
    auto extras = std::make_shared<FaceExtras>(*on.face.extras);
    for (uint32_t k = 0; k < on.face.count; ++k) extras->uvs[k] = map(on.texel(k)) / on.tile;
    return extras->uvs == on.face.extras->uvs ? on.face.extras : extras;
}

}  // namespace

TexelMap TexelMap::inverse() const {
    const Mat2 back = glm::inverse(linear);
    return {back, -(back * translation)};
}

Projection remapped(const Projection& projection, const TexelMap& map) {
    Projection result = projection;
    result.offset = denoised(map(projection.offset));
    if (map.linear == Mat2(1)) return result;
    for (const int axis : {0, 1}) {
        if (map.linear[1 - axis][axis] == 0) {
            result.scale[axis] = projection.usable_scale()[axis] / map.linear[axis][axis];
        } else {
            const Gradients old = gradients_of(projection);
            set_gradient(result, axis, old[0] * map.linear[0][axis] + old[1] * map.linear[1][axis]);
        }
    }
    result.scale = denoised(result.scale);
    return result;
}

std::optional<Vec3> point_at(const Projection& projection, const Vec2& texel, const Plane& plane) {
    const auto [u, v] = gradients_of(projection);
    const Mat3 rows = glm::transpose(Mat3(u, v, plane.normal));
    if (!(std::abs(glm::determinant(rows)) > 1e-6 * glm::length(u) * glm::length(v))) return std::nullopt;
    return glm::inverse(rows) * Vec3(texel - projection.offset, plane.offset);
}

Mat2 texels_to_units(const Projection& projection) {
    const auto [u, v] = gradients_of(projection);
    const double length = glm::length(u), area = glm::length(glm::cross(u, v));
    if (!(area > 1e-9 * length * glm::length(v))) return Mat2(1);
    return glm::inverse(Mat2(length, glm::dot(u, v) / length, 0, area / length));
}

TexelMap turn_about(const Vec2& pivot, double degrees, const Mat2& to_units) {
    return TexelMap::about(pivot, glm::inverse(to_units) * Mat2(rotation_about({0, 0, 1}, degrees)) * to_units);
}

Vec2 TexturedFace::texel(uint32_t corner) const {
    return has_own_uvs() ? Vec2(face.extras->uvs[corner]) * tile : face.uv.texel(shape.corner(face, corner));
}

std::vector<Vec2> TexturedFace::texels() const {
    std::vector<Vec2> all(face.count);
    for (uint32_t k = 0; k < face.count; ++k) all[k] = texel(k);
    return all;
}

TexelBox TexturedFace::bounds() const {
    TexelBox box;
    for (uint32_t k = 0; k < face.count; ++k) box.add(texel(k));
    return box;
}

Vec3 TexturedFace::normal() const {
    const Vec3 area = shape.area_normal(face);
    return has_area(area) ? area / glm::length(area) : unit_axis(up_axis);
}

Projection TexturedFace::projection() const {
    if (!has_own_uvs() || !has_area(shape.area_normal(face))) return face.uv;
    // The stored one also knows its signs and rotation, so it stands while it agrees to single precision.
    const Projection fitted = closest_projection(*this);
    const Plane plane = *shape.plane(face);
    for (uint32_t k = 0; k < face.count; ++k) {
        const Vec3 corner = shape.corner(face, k) - plane.normal * plane.distance(shape.corner(face, k));
        if (glm::distance(face.uv.texel(corner), fitted.texel(corner)) > 0.01) return fitted;
    }
    return face.uv;
}

Face TexturedFace::remapped(const TexelMap& map) const {
    Face result = face;
    result.uv = trowel::remapped(projection(), map);
    if (has_own_uvs()) result.extras = remapped_uvs(*this, map);
    return result;
}

Face TexturedFace::turned(const Vec2& pivot, double degrees) const {
    const Projection old = projection();
    const Vec3 across = glm::cross(old.u_axis, old.v_axis);
    const std::optional<Vec3> center = point_at(old, pivot, {glm::normalize(across), 0});
    if (!center) return face;
    const Vec2 signs = glm::sign(old.usable_scale());
    return realigned(old.turned_to(old.rotation + std::remainder(degrees, 360) * signs.x * signs.y, *center));
}

Face TexturedFace::realigned(const Projection& next) const {
    if (!has_own_uvs()) return projected(next);
    const Projection old = projection();
    const Plane plane = Plane::through(shape.center(face), normal());
    const Vec2 start = texel(0);
    const std::optional<Vec3> origin = point_at(old, start, plane);
    if (!origin) return projected(next);
    const auto step = [&](const Vec2& by) {
        return next.texel(*point_at(old, start + by, plane)) - next.texel(*origin);
    };
    const Mat2 linear(step({1, 0}), step({0, 1}));
    Face result = face;
    result.uv = next;
    result.extras = remapped_uvs(*this, {linear, next.texel(*origin) - linear * start});
    return result;
}

Face TexturedFace::projected(const Projection& next) const {
    Face result = face;
    result.uv = next;
    if (face.extras && !face.extras->uvs.empty()) {
        auto extras = std::make_shared<FaceExtras>(*face.extras);
        extras->uvs.clear();
        result.extras = std::move(extras);
    }
    return result;
}

}  // namespace trowel
