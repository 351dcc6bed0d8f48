#include "engine/geometry/projection.h"

#include <glm/matrix.hpp>

#include "engine/geometry/denoise.h"

namespace trowel {
namespace {

Projection pinned(Projection changed, const Projection& original, const Vec3& pivot) {
    changed.offset = denoised(changed.offset + original.texel(pivot) - changed.texel(pivot));
    return changed;
}

}  // namespace

Projection Projection::reset(const Vec3& normal) {
    switch (major_axis(normal)) {
        case 0: return {.u_axis = {0, 0, normal.x >= 0 ? -1 : 1}, .v_axis = {0, -1, 0}};
        case 1: return {};
        default: return {.u_axis = {normal.z >= 0 ? 1 : -1, 0, 0}, .v_axis = {0, -1, 0}};
    }
}

Projection Projection::carried(const Transform& transform) const {
    Projection result = *this;
    if (!transform.only_moves()) {
        const Mat3 dual = glm::transpose(glm::inverse(transform.linear));
        const Vec3 u = dual * u_axis, v = dual * v_axis;
        const Vec2 stretch = glm::max(Vec2(glm::length(u), glm::length(v)), 1e-12);
        result.u_axis = denoised(u / stretch.x);
        result.v_axis = denoised(v / stretch.y);
        result.scale = denoised(usable_scale() / stretch);
    }
    const Vec2 shift(glm::dot(transform.translation, result.u_axis), glm::dot(transform.translation, result.v_axis));
    result.offset -= shift / result.usable_scale();
    // Whole offsets are the usual case, and rounding them costs more than the rest of a move.
    if (Vec2(glm::ivec2(glm::clamp(result.offset, -1e9, 1e9))) != result.offset)
        result.offset = denoised(result.offset);
    return result;
}

Projection Projection::turned_to(double degrees, const Vec3& pivot) const {
    const Vec3 across = glm::cross(u_axis, v_axis);
    if (glm::length(across) < 1e-12) return *this;
    const Mat3 turn = rotation_about(glm::normalize(across), rotation - degrees);
    Projection result = *this;
    result.u_axis = denoised(turn * u_axis);
    result.v_axis = denoised(turn * v_axis);
    result.rotation = glm::mod(std::round(degrees * 1e9) / 1e9, 360.0);
    return pinned(result, *this, pivot);
}

Projection Projection::usable_on(const Vec3& normal) const {
    const Vec3 across = glm::cross(u_axis, v_axis);
    if (std::abs(glm::dot(across, normal)) > 0.02 * glm::length(across)) return *this;
    Projection result = reset(normal);
    result.scale = scale;
    return result;
}

}  // namespace trowel
