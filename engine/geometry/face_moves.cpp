#include "engine/geometry/face_moves.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/geometry/brush.h"
#include "engine/geometry/corner_moves.h"

namespace trowel {
namespace {

Result<std::vector<Side>> sides_of(const Polygons& brush) {
    if (const BrushFlaw flaw = find_flaw(brush); flaw != BrushFlaw::none)
        return Error{fmt::format("This brush {}, so its faces cannot be moved.", describe(flaw))};
    std::vector<Side> sides;
    sides.reserve(brush.faces.size() + 1);
    for (const Face& face : brush.faces) sides.push_back({*brush.plane(face), face});
    return sides;
}

/// The look of `face` for a new face: its material and keys, without its sculpting or paint.
Face plain_copy(Face face) {
    if (face.extras) face.extras = std::make_shared<FaceExtras>(FaceExtras{.props = face.extras->props});
    return face;
}

bool has_face_on(const Polygons& brush, const Plane& plane) {
    return std::ranges::any_of(planes_of(brush), [&](const Plane& own) { return own.coincides(plane); });
}

/// Slides each corner of `face` along the one edge that leaves it, which keeps every index and so all per-corner data.
/// Nothing if the move changes which faces meet.
std::optional<Polygons> slide_corners(const Polygons& brush, const Face& face, const Vec3& normal, double distance) {
    const auto on_face = [ring = brush.indices_of(face)](uint32_t index) {
        return std::ranges::find(ring, index) != ring.end();
    };
    Polygons slid = brush;
    size_t rails = 0;
    for (const Face& other : brush.faces) {
        uint32_t from = brush.indices_of(other).back();
        for (const uint32_t to : brush.indices_of(other)) {
            if (on_face(to) && !on_face(from)) {
                const Vec3 rail = brush.vertices[to] - brush.vertices[from];
                const double height = glm::dot(rail, normal);
                if (height < weld_tolerance || height + distance < flatness_tolerance) return std::nullopt;
                slid.vertices[to] = moved_corner(brush.vertices[to], Transform::move(rail * distance / height));
                ++rails;
            }
            from = to;
        }
    }
    if (rails != face.count || find_flaw(slid) != BrushFlaw::none) return std::nullopt;
    for (uint32_t k = 0; k < face.count; ++k)
        if (welded(slid.corner(face, k), slid.corner(face, (k + 1) % face.count))) return std::nullopt;
    return slid;
}

}  // namespace

Result<Polygons> push_face(const Polygons& brush, uint32_t face, double distance) {
    Result<std::vector<Side>> sides = sides_of(brush);
    if (!sides) return sides.error();
    Plane& plane = (*sides)[face].plane;
    if (auto slid = slide_corners(brush, brush.faces[face], plane.normal, distance)) return std::move(*slid);
    plane.offset += distance;
    Result<Polygons> pushed = brush_from_sides(*sides, brush);
    if (pushed && !has_face_on(*pushed, plane)) return Error{"The face would shrink to nothing."};
    return pushed;
}

Result<Polygons> slice_at_face(const Polygons& brush, uint32_t face, double distance) {
    Result<std::vector<Side>> sides = sides_of(brush);
    if (!sides) return sides.error();
    // Each part would get the whole sculpt, squeezed or buried.
    if (distance < 0 && std::ranges::any_of(brush.faces, &Face::displacement))
        return Error{"A brush with a displacement cannot be split."};
    const Plane plane = (*sides)[face].plane;
    (*sides)[face].plane.offset += std::max(distance, 0.0);
    sides->push_back({Plane{plane.normal, plane.offset + std::min(distance, 0.0)}.flipped(), brush.faces[face]});
    sides->back().source = plain_copy(sides->back().source);
    if (distance > 0)
        for (Side& side : *sides) side.source = plain_copy(side.source);
    return brush_from_sides(*sides, brush);
}

Result<Polygons> prism_on_face(const Polygons& brush, uint32_t face, double distance) {
    const Face& base = brush.faces[face];
    const std::optional<Plane> plane = brush.plane(base);
    if (!plane || distance <= 0) return Error{"A prism can only grow outward."};
    const Face look = plain_copy(base);
    std::vector<Side> sides = {{{plane->normal, plane->offset + distance}, look}, {plane->flipped(), look}};
    for (uint32_t k = 0; k < base.count; ++k) {
        const Vec3 outward =
            glm::cross(brush.corner(base, (k + 1) % base.count) - brush.corner(base, k), plane->normal);
        if (!has_area(outward)) continue;
        Side side{Plane::through(brush.corner(base, k), glm::normalize(outward)), look};
        side.source.uv = Projection::reset(side.plane.normal);
        side.source.uv.scale = look.uv.scale;
        sides.push_back(std::move(side));
    }
    return brush_from_sides(sides, brush);
}

Result<Polygons> carry_face(const Polygons& brush, uint32_t face, const Vec3& by, Alignment alignment, bool uv_lock) {
    Result<Polygons> moved =
        move_corners(brush, brush.indices_of(brush.faces[face]), Transform::move(by), {alignment, uv_lock});
    if (moved && moved->vertices.size() != brush.vertices.size()) return Error{"The brush would lose a corner."};
    return moved;
}

}  // namespace trowel
