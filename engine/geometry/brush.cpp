#include "engine/geometry/brush.h"

#include <algorithm>

#include "engine/geometry/convex_hull.h"

namespace trowel {
namespace {

bool is_closed(const Polygons& brush) {
    thread_local std::vector<uint64_t> forward, backward;
    forward.clear();
    backward.clear();
    for (const Face& face : brush.faces) {
        uint64_t from = brush.indices_of(face).back();
        for (const uint64_t to : brush.indices_of(face)) {
            if (from < to) {
                forward.push_back(from << 32 | to);
            } else {
                backward.push_back(to << 32 | from);
            }
            from = to;
        }
    }
    std::ranges::sort(forward);
    std::ranges::sort(backward);
    return forward == backward && std::ranges::adjacent_find(forward) == forward.end();
}

/// A square on `plane` that extends `reach` each way from the point nearest `center`.
std::vector<Vec3> huge_square(const Plane& plane, const Vec3& center, double reach) {
    const Vec3 middle = center - plane.normal * plane.distance(center);
    const Vec3 u = glm::normalize(glm::cross(unit_axis((major_axis(plane.normal) + 1) % 3), plane.normal)) * reach;
    const Vec3 v = glm::cross(plane.normal, u);
    return {middle - u - v, middle + u - v, middle + u + v, middle - u + v};
}

uint32_t weld_into(Polygons& brush, const Vec3& point, const Polygons& old) {
    const auto same = [&](const Vec3& vertex) { return welded(vertex, point); };
    const auto index = static_cast<uint32_t>(std::ranges::find_if(brush.vertices, same) - brush.vertices.begin());
    if (index == brush.vertices.size()) {
        const auto exact = std::ranges::find_if(old.vertices, same);
        brush.vertices.push_back(exact != old.vertices.end() ? *exact : tidy(point));
    }
    return index;
}

/// Starts `ring` at the corner that best lines it up with `source`, so that per-corner data stays where it was.
void line_up(std::vector<uint32_t>& ring, const Polygons& brush, const Face& source, const Polygons& old) {
    size_t best = 0;
    double least = infinity;
    for (size_t start = 0; start < ring.size(); ++start) {
        double travel = 0;
        for (uint32_t k = 0; k < source.count; ++k)
            travel += glm::distance(brush.vertices[ring[(start + k) % ring.size()]], old.corner(source, k));
        if (travel < least) {
            least = travel;
            best = start;
        }
    }
    std::rotate(ring.begin(), ring.begin() + static_cast<ptrdiff_t>(best), ring.end());
}

}  // namespace

BrushFlaw find_flaw(const Polygons& brush) {
    if (brush.vertices.size() < 4 || brush.faces.size() < 4) return BrushFlaw::too_few_parts;
    if (!is_closed(brush)) return BrushFlaw::open;
    bool concave = false;
    for (const Face& face : brush.faces) {
        const std::optional<Plane> plane = brush.plane(face);
        if (!plane) return BrushFlaw::face_without_area;
        for (const uint32_t index : brush.indices_of(face))
            if (std::abs(plane->distance(brush.vertices[index])) > flatness_tolerance) return BrushFlaw::bent_face;
        for (const Vec3& vertex : brush.vertices) concave |= plane->distance(vertex) > flatness_tolerance;
    }
    return concave ? BrushFlaw::concave : BrushFlaw::none;
}

std::string_view describe(BrushFlaw flaw) {
    switch (flaw) {
        case BrushFlaw::none: break;
        case BrushFlaw::too_few_parts: return "has under four corners or faces, so it is not built";
        case BrushFlaw::face_without_area: return "has a face with no area";
        case BrushFlaw::open: return "is not closed";
        case BrushFlaw::bent_face: return "has a face that is not flat";
        case BrushFlaw::concave: return "is not convex";
    }
    return "is sound";
}

Polygons box_brush(const Box& box, Name material) {
    constexpr uint32_t rings[6][4] = {{3, 7, 5, 1}, {6, 2, 0, 4}, {7, 3, 2, 6},
                                      {1, 5, 4, 0}, {5, 7, 6, 4}, {0, 2, 3, 1}};
    Polygons brush;
    for (int corner = 0; corner < 8; ++corner) brush.vertices.push_back(box.corner(corner));
    for (int side = 0; side < 6; ++side) {
        const Vec3 normal = unit_axis(side / 2) * (side % 2 ? -1.0 : 1.0);
        brush.add_face({.material = material, .uv = Projection::reset(normal)}, rings[side]);
    }
    return brush;
}

double volume(const Polygons& brush) {
    double sum = 0;
    for (const Face& face : brush.faces)
        sum += glm::dot(brush.area_normal(face), brush.corner(face, 0) - brush.vertices[0]);
    return sum / 6;
}

std::vector<Plane> planes_of(const Polygons& brush) {
    std::vector<Plane> planes;
    for (const Face& face : brush.faces)
        if (const auto plane = brush.plane(face)) planes.push_back(*plane);
    return planes;
}

Polygons without_displacements(Polygons shape) {
    for (Face& face : shape.faces) {
        if (!face.extras || !face.extras->displacement) continue;
        auto extras = std::make_shared<FaceExtras>(*face.extras);
        extras->displacement.reset();
        face.extras = std::move(extras);
    }
    return shape;
}

Result<Polygons> brush_from_sides(std::span<const Side> sides, const Polygons& old) {
    Box around = old.bounds();
    const Vec3 middle = around.center();
    for (const Side& side : sides) around.add(middle - side.plane.normal * side.plane.distance(middle));
    const double reach = 4096 + 64 * glm::length(around.size());

    Polygons brush;
    for (const Side& side : sides) {
        std::vector<Vec3> outline = huge_square(side.plane, middle, 2 * reach);
        for (const Side& other : sides) {
            if (!other.plane.coincides(side.plane)) {
                outline = clip_outline(outline, other.plane);
            } else if (&other < &side) {
                outline.clear();
            }
        }
        if (outline.size() < 3) continue;
        std::vector<uint32_t> ring;
        for (const Vec3& point : outline) {
            if (glm::distance(point, middle) > reach) return Error{"The brush would stretch too far."};
            const uint32_t index = weld_into(brush, point, old);
            if (std::ranges::find(ring, index) == ring.end()) ring.push_back(index);
        }
        if (ring.size() < 3) continue;
        const Face& face = side.source;
        if (face.displacement() && ring.size() != 4) return Error{"A displacement would lose its four corners."};
        if (face.extras && ring.size() == face.count) line_up(ring, brush, face, old);
        brush.add_face(face, ring);
        if (face.extras && ring.size() != face.count && face.extras->colors.size() == face.count)
            inherit_look(brush, brush.faces.back(), old, face);
    }
    if (find_flaw(brush) != BrushFlaw::none || volume(brush) < 1e-6)
        return Error{"Nothing would be left of the brush."};
    return brush;
}

}  // namespace trowel
