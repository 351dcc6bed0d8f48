#include "engine/texturing/fit.h"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "engine/geometry/denoise.h"

namespace trowel {
namespace {

/// In the face's plane. Zero for an edge without length.
Vec3 edge_direction(const TexturedFace& on, uint32_t edge, const Vec3& normal) {
    Vec3 along = on.shape.corner(on.face, (edge + 1) % on.face.count) - on.shape.corner(on.face, edge);
    along -= normal * glm::dot(along, normal);
    return glm::length(along) > weld_tolerance ? glm::normalize(along) : Vec3(0);
}

}  // namespace

TexelMap box_onto(const TexelBox& from, const TexelBox& to) {
    Vec2 by(1);
    for (const int axis : {0, 1})
        if (from.size()[axis] > 1e-9 && to.size()[axis] != 0) by[axis] = to.size()[axis] / from.size()[axis];
    return {Mat2(by.x, 0, 0, by.y), to.min - from.min * by};
}

TexelMap fit_map(const TexelBox& bounds, const Vec2& tile, const Vec2& repeats) {
    const glm::bvec2 fitted = glm::notEqual(repeats, Vec2(0));
    return box_onto(bounds, {glm::mix(bounds.min, Vec2(0), fitted), glm::mix(bounds.max, tile * repeats, fitted)});
}

TexelMap justify_map(const TexelBox& bounds, const Vec2& tile, const glm::ivec2& side) {
    if (side == glm::ivec2(0)) return TexelMap::move(tile / 2.0 - bounds.center());
    Vec2 by(0);
    for (const int axis : {0, 1})
        if (side[axis] != 0) by[axis] = side[axis] < 0 ? -bounds.min[axis] : tile[axis] - bounds.max[axis];
    return TexelMap::move(by);
}

TexelMap mirror_map(const TexelBox& bounds, int axis) {
    return TexelMap::stretch(bounds.center(), axis == 0 ? Vec2(-1, 1) : Vec2(1, -1));
}

Projection flat_on(const Vec3& normal) {
    // On any slope, V runs downhill.
    const Vec3 level = glm::cross(unit_axis(up_axis), normal);
    const Vec3 u = glm::normalize(glm::length(level) > 1e-6 ? level : unit_axis(0) - normal * normal.x);
    return {.u_axis = denoised(u), .v_axis = denoised(glm::cross(u, normal))};
}

double rotation_on(const Vec3& u_axis, const Vec3& normal) {
    const Projection upright = flat_on(normal);
    const double angle = std::atan2(-glm::dot(u_axis, upright.v_axis), glm::dot(u_axis, upright.u_axis));
    return glm::mod(snapped(glm::degrees(angle) * 1e4, 1) / 1e4, 360.0);
}

Projection along_edge(const TexturedFace& on, uint32_t edge) {
    const Vec3 normal = on.normal(), along = edge_direction(on, edge, normal);
    if (along == Vec3(0)) return on.projection();
    Projection result{.u_axis = denoised(along),
                      .v_axis = denoised(glm::cross(along, normal)),
                      .scale = glm::abs(on.projection().usable_scale()),
                      .rotation = rotation_on(along, normal)};
    result.offset = denoised(Vec2(0, on.tile.y) - result.texel(on.shape.corner(on.face, edge)));
    return result;
}

uint32_t next_edge(const TexturedFace& on) {
    const Projection now = on.projection();
    const Vec3 normal = on.normal();
    const auto agreement = [&](uint32_t edge) {
        const Vec3 along = edge_direction(on, edge, normal);
        return along == Vec3(0) ? -infinity : glm::dot(along, now.u_axis) * std::copysign(1.0, now.scale.x);
    };
    uint32_t best = 0;
    for (uint32_t edge = 0; edge < on.face.count; ++edge) {
        if (agreement(edge) > agreement(best)) best = edge;
        if (agreement(edge) < 1 - 1e-9 || glm::distance(on.texel(edge), Vec2(0, on.tile.y)) > 1e-3) continue;
        do edge = (edge + 1) % on.face.count;
        while (agreement(edge) == -infinity);
        return edge;
    }
    return best;
}

glm::ivec2 texel_direction(const TexturedFace& on, const std::optional<Sight>& sight, const glm::ivec2& key) {
    const Vec3 normal = on.normal();
    const Projection upright = flat_on(normal), now = on.projection();
    Vec3 right = upright.u_axis, up = -upright.v_axis;
    if (sight) {
        // How fast a point moves across the screen as it moves from the face's centre, perspective included.
        const Vec3 look = on.shape.center(on.face) - sight->eye;
        right = glm::cross(look, sight->up);
        up = glm::cross(sight->right, look);
        // A face that is turned away moves as it would if seen from the front, to stay joined to its neighbours.
        if (glm::dot(glm::cross(right, up), normal) < 0) (major_axis(normal) == up_axis ? up : right) *= -1;
    }
    // The directions on the face in which U alone, and V alone, grow.
    const Vec2 signs = glm::sign(now.usable_scale());
    const double facing = glm::dot(glm::cross(now.u_axis, now.v_axis), normal) < 0 ? -1 : 1;
    const auto on_screen = [&](const Vec3& way) {
        const Vec2 seen(glm::dot(way, right), glm::dot(way, up));
        return seen / std::max(glm::length(seen), 1e-30);
    };
    const Vec2 u = on_screen(glm::cross(now.v_axis, normal) * (facing * signs.x));
    const Vec2 v = on_screen(glm::cross(normal, now.u_axis) * (facing * signs.y));
    // Chosen as a pair, so that the four keys always go four ways.
    const bool u_runs_across = std::abs(u.x) + std::abs(v.y) >= std::abs(u.y) + std::abs(v.x) - 1e-9;
    const bool along_u = u_runs_across == (key.x != 0);
    const int sign = glm::dot(along_u ? u : v, Vec2(key)) < 0 ? -1 : 1;
    return along_u ? glm::ivec2(sign, 0) : glm::ivec2(0, sign);
}

bool looks_mirrored(const TexturedFace& on) {
    const Projection now = on.projection();
    const Vec2 scale = now.usable_scale();
    return glm::dot(glm::cross(now.u_axis, now.v_axis), on.shape.area_normal(on.face)) * scale.x * scale.y > 0;
}

}  // namespace trowel
