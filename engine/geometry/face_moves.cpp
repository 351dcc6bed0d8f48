#include "engine/geometry/face_moves.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/geometry/brush.h"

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

/// Without rounding noise, and exactly as it was on the axes that do not move.
Vec3 stepped(const Vec3& corner, const Vec3& step) {
    return glm::mix(tidy(corner + step), corner, glm::equal(step, Vec3(0)));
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
                slid.vertices[to] = stepped(brush.vertices[to], rail * distance / height);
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

/// Adds a side for each plane through three corners of the bent `face` that has the whole brush behind it.
void add_facets(std::vector<Side>& sides, const Polygons& brush, const Face& face) {
    const std::vector<Vec3> corners = brush.corners(face);
    for (size_t a = 0; a < corners.size(); ++a) {
        for (size_t b = a + 1; b < corners.size(); ++b) {
            for (size_t c = b + 1; c < corners.size(); ++c) {
                const Vec3 normal = glm::cross(corners[b] - corners[a], corners[c] - corners[a]);
                if (!has_area(normal)) continue;
                const Plane plane = Plane::through(corners[a], glm::normalize(normal));
                const auto behind = [&](const Vec3& vertex) { return plane.distance(vertex) <= weld_tolerance; };
                if (std::ranges::all_of(brush.vertices, behind)) sides.push_back({plane, face});
            }
        }
    }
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

Result<Polygons> carry_face(const Polygons& brush, uint32_t face, const Vec3& by, Alignment alignment) {
    if (const auto sound = sides_of(brush); !sound) return sound.error();
    Polygons moved = brush;
    for (const uint32_t index : brush.indices_of(brush.faces[face]))
        moved.vertices[index] = stepped(brush.vertices[index], by);
    if (alignment == Alignment::locked) moved.faces[face].uv = brush.faces[face].uv.carried(Transform::move(by));

    const Error dented{"The brush would no longer be convex."};
    if (const BrushFlaw flaw = find_flaw(moved); flaw == BrushFlaw::bent_face) {
        std::vector<Side> sides;
        for (const Face& bent : moved.faces) add_facets(sides, moved, bent);
        Result<Polygons> hull = brush_from_sides(sides, moved);
        const auto is_old = [&](const Vec3& corner) {
            return std::ranges::find(moved.vertices, corner) != moved.vertices.end();
        };
        if (!hull || hull->vertices.size() != moved.vertices.size() || !std::ranges::all_of(hull->vertices, is_old))
            return dented;
        moved = std::move(*hull);
    } else if (flaw != BrushFlaw::none || volume(moved) < 1e-6) {
        return dented;
    }
    for (Face& tilted : moved.faces) tilted.uv = tilted.uv.usable_on(moved.plane(tilted)->normal);
    return moved;
}

}  // namespace trowel
