#include "engine/picking/picker.h"

#include <algorithm>
#include <set>

#include "engine/geometry/brush.h"

namespace trowel {
namespace {

constexpr uint32_t most_parts_without_index = 48;

/// How far along `ray` it meets the triangle, after Möller and Trumbore.
double distance_to(const Ray& ray, const Vec3& a, const Vec3& b, const Vec3& c, bool two_sided) {
    constexpr double slack = 1e-9;  // So that no ray slips between two triangles.
    const Vec3 ab = b - a, ac = c - a, across = glm::cross(ray.direction, ac);
    const double facing = glm::dot(ab, across);
    if ((two_sided ? std::abs(facing) : facing) < 1e-12) return infinity;
    const Vec3 from_a = ray.origin - a, up = glm::cross(from_a, ab);
    const double u = glm::dot(from_a, across) / facing, v = glm::dot(ray.direction, up) / facing;
    if (u < -slack || v < -slack || u + v > 1 + slack) return infinity;
    const double distance = glm::dot(ac, up) / facing;
    return distance >= 0 ? distance : infinity;
}

bool behind_all(std::span<const Plane> planes, const Vec3& point) {
    return std::ranges::all_of(planes, [&](const Plane& plane) { return plane.distance(point) <= plane_tolerance; });
}

bool box_behind_all(std::span<const Plane> planes, const Box& box) {
    return std::ranges::all_of(planes, [&](const Plane& plane) { return box.in_front_of(plane.flipped()); });
}

bool any_left(std::vector<Vec3> outline, std::span<const Plane> planes) {
    for (const Plane& plane : planes) {
        outline = clip_outline(outline, plane);
        if (outline.empty()) return false;
    }
    return true;
}

/// Whether two convex outlines in one plane overlap, or share a stretch of border or a corner.
bool outlines_touch(const std::vector<Vec3>& a, const std::vector<Vec3>& b, const Vec3& normal) {
    std::vector<Plane> fence;
    for (size_t k = 0; k < b.size(); ++k) {
        const Vec3 outward = glm::cross(b[(k + 1) % b.size()] - b[k], normal);
        if (!has_area(outward)) continue;
        fence.push_back(Plane::through(b[k], glm::normalize(outward)));
        fence.back().offset += flatness_tolerance;
    }
    return any_left(a, fence);
}

}  // namespace

const Surfaces& Picker::mesh(const Node& piece, Parts parts) {
    scratch_.clear();
    parts.smooth = false;
    mesh_for_editor(piece, scene_.map().header(), scene_.project(), scratch_, parts);
    return scratch_;
}

const BoxTree& Picker::part_index(const NodePtr& piece) {
    if (const auto found = part_indices_.find(piece.get());
        found != part_indices_.end() && !found->second.node.expired())
        return found->second.tree;
    std::erase_if(part_indices_, [](const auto& entry) { return entry.second.node.expired(); });
    PartIndex& index = part_indices_[piece.get()];
    index.node = piece;
    for (uint32_t part = 0; part < part_count(*piece); ++part) {
        Box box;
        for (const SurfaceVertex& vertex : mesh(*piece, {part, 1}).vertices) box.add(vertex.position);
        index.tree.set(part, box);
    }
    index.tree.settle();
    return index.tree;
}

void Picker::trace_parts(const Ray& ray, NodeRef ref, const Node& piece, Parts parts, Hit& best) {
    const Surfaces& meshed = mesh(piece, parts);
    for (const Surface& surface : meshed.surfaces) {
        const std::span<const uint32_t> indices = meshed.indices_of(surface);
        for (size_t k = 0; k < indices.size(); k += 3) {
            const Vec3 &a = meshed.vertices[indices[k]].position, &b = meshed.vertices[indices[k + 1]].position,
                       &c = meshed.vertices[indices[k + 2]].position;
            // A decal lies on its wall, and is drawn in front of it.
            const double distance = distance_to(ray, a, b, c, surface.decal),
                         ranked = distance - (surface.decal ? 0.01 : 0);
            if (ranked >= best.distance) continue;
            best = {.node = ref,
                    .distance = ranked,
                    .point = ray.at(distance),
                    .normal = glm::normalize(glm::cross(b - a, c - a))};
            if (scene_.map().node(ref).polygons()) best.face = surface.part;
        }
    }
}

void Picker::trace(const Ray& ray, NodeRef ref, Hit& best) {
    scene_.for_each_piece(ref, [&](const NodePtr& piece) {
        if (part_count(*piece) <= most_parts_without_index) return trace_parts(ray, ref, *piece, {}, best);
        part_index(piece).trace(
            ray, [&](uint32_t part) { return trace_parts(ray, ref, *piece, {part, 1}, best), best.distance; });
    });
}

std::optional<Hit> Picker::nearest(const Ray& ray, const NodeFilter& accept) {
    Hit best;
    scene_.index().trace(ray, [&](NodeRef ref) {
        if (accept(ref)) trace(ray, ref, best);
        return best.distance + 0.02;
    });
    return best.node == root ? std::nullopt : std::optional(best);
}

std::vector<Hit> Picker::all(const Ray& ray, const NodeFilter& accept) {
    std::vector<Hit> hits;
    scene_.index().trace(ray, [&](NodeRef ref) {
        Hit hit;
        if (accept(ref)) trace(ray, ref, hit);
        if (hit.node != root) hits.push_back(hit);
        return infinity;
    });
    std::ranges::sort(hits, {}, [](const Hit& hit) { return std::pair(hit.distance, hit.node); });
    return hits;
}

std::vector<NodeRef> Picker::touching(std::span<const Plane> planes, const std::optional<Vec3>& inside,
                                      const NodeFilter& accept) {
    const auto may_touch = [&](const Box& box) {
        return std::ranges::none_of(planes, [&](const Plane& plane) { return box.in_front_of(plane); });
    };
    const auto touches = [&](const Node& piece) {
        if (const auto* brush = piece.as<Brush>(); brush && inside && behind_all(planes_of(brush->shape), *inside))
            return true;
        const Surfaces& meshed = mesh(piece);
        const auto point = [&](size_t k) { return meshed.vertices[meshed.indices[k]].position; };
        for (size_t k = 0; k < meshed.indices.size(); k += 3)
            if (any_left({point(k), point(k + 1), point(k + 2)}, planes)) return true;
        return false;
    };
    std::vector<NodeRef> found;
    scene_.index().search(may_touch, [&](NodeRef ref) {
        if (!accept(ref)) return;
        bool touched = box_behind_all(planes, scene_.own_bounds(ref));
        scene_.for_each_piece(ref, [&](const NodePtr& piece) { touched = touched || touches(*piece); });
        if (touched) found.push_back(ref);
    });
    return found;
}

bool Picker::encloses(std::span<const Plane> planes, NodeRef top) {
    bool enclosed = true;
    scene_.map().for_each_within(top, [&](NodeRef ref) {
        if (!enclosed || scene_.map().hidden(ref)) return false;
        scene_.for_each_piece(ref, [&](const NodePtr& piece) {
            if (box_behind_all(planes, editor_bounds(*piece, scene_.project()))) return;
            for (const SurfaceVertex& vertex : mesh(*piece).vertices)
                enclosed = enclosed && behind_all(planes, vertex.position);
        });
        return true;
    });
    return enclosed;
}

std::vector<FaceRef> coplanar_surface(const Scene& scene, FaceRef start, const NodeFilter& accept) {
    const auto shape_of = [&](NodeRef ref) { return scene.map().node(ref).polygons(); };
    const std::optional<Plane> plane = shape_of(start.node)->plane(shape_of(start.node)->faces[start.face]);
    std::vector<FaceRef> surface = {start};
    std::set<FaceRef> seen = {start};
    for (size_t next = 0; plane && next < surface.size(); ++next) {
        const Polygons& own = *shape_of(surface[next].node);
        const std::vector<Vec3> outline = own.corners(own.faces[surface[next].face]);
        Box reach;
        for (const Vec3& corner : outline) reach.add(Box{corner, corner}.grown(flatness_tolerance));
        const auto join_faces_of = [&](NodeRef ref) {
            const Polygons* shape = shape_of(ref);
            if (!shape || !accept(ref)) return;
            for (uint32_t index = 0; index < shape->faces.size(); ++index) {
                const Face& face = shape->faces[index];
                if (std::abs(plane->distance(shape->corner(face, 0))) > flatness_tolerance ||
                    seen.contains({ref, index}))
                    continue;
                const std::optional<Plane> other = shape->plane(face);
                if (!other || !other->coincides(*plane) ||
                    !outlines_touch(outline, shape->corners(face), plane->normal))
                    continue;
                seen.insert({ref, index});
                surface.push_back({ref, index});
            }
        };
        scene.index().search([&](const Box& box) { return box.touches(reach); }, join_faces_of);
    }
    return surface;
}

}  // namespace trowel
