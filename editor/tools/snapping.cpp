#include "editor/tools/snapping.h"

#include <algorithm>

#include "editor/tools/drag.h"

namespace trowel {
namespace {

struct Candidate {
    int rank;  ///< Vertices win over midpoints, and those over crossings.
    double pixels;
    Vec3 point;
};

void add_edge_points(std::vector<Candidate>& found, const Pointer& pointer, const Vec3& from, const Vec3& to,
                     double step) {
    if (from == to || pixels_from(pointer, from, to) > pick_radius) return;
    const auto offer = [&](int rank, const Vec3& point) {
        if (const double pixels = pixels_from(pointer, point); pixels <= pick_radius)
            found.push_back({rank, pixels, point});
    };
    offer(0, from);
    offer(0, to);
    offer(1, tidy((from + to) / 2.0));
    if (const std::optional<Vec3> crossing = grid_crossing(pointer, from, to, step)) offer(2, *crossing);
}

/// What the view shows close to the pointer. In 3D it ends behind the surfaces that fill it, so that looking at a wall
/// does not search the map beyond.
std::vector<Plane> volume_in_sight(Document& document, const Pointer& pointer, const NodeFilter& accept) {
    const View& view = pointer.view;
    const double reach = pick_radius * pointer.pixel;
    std::vector<Plane> volume = view.volume(pointer.at - reach, pointer.at + reach);
    if (!view.is_3d()) return volume;
    double farthest = 0;
    for (const double x : {0.0, -reach, reach}) {
        for (const double y : {0.0, -reach, reach}) {
            const std::optional<Hit> hit = document.picker().nearest(view.ray(pointer.at + Vec2(x, y)), accept);
            if (!hit) return volume;
            farthest = std::max(farthest, glm::distance(hit->point, view.eye()));
        }
    }
    // With room for a recess that lies between the rays.
    volume.push_back(Plane::through(view.eye() + view.forward() * (farthest * 1.25), view.forward()));
    return volume;
}

}  // namespace

double pixels_from(const Pointer& pointer, const Vec3& point) {
    const std::optional<Vec2> at = pointer.view.project(point);
    return at ? glm::distance(*at, pointer.at) / pointer.pixel : infinity;
}

double pixels_from(const Pointer& pointer, const Vec3& from, const Vec3& to) {
    const auto ends = pointer.view.project(from, to);
    if (!ends) return infinity;
    const Vec2 start = (*ends)[0], along = (*ends)[1] - start;
    const double share = glm::dot(pointer.at - start, along) / std::max(glm::dot(along, along), 1e-12);
    return glm::distance(start + along * std::clamp(share, 0.0, 1.0), pointer.at) / pointer.pixel;
}

Vec3 nearest_on(const Vec3& from, const Vec3& to, const Ray& ray) {
    if (welded(from, to)) return from;
    const Ray along{from, glm::normalize(to - from)};
    return along.at(std::clamp(along.closest_to(ray).value_or(0), 0.0, glm::distance(from, to)));
}

std::optional<Vec3> grid_crossing(const Pointer& pointer, const Vec3& from, const Vec3& to, double step) {
    const Workplane& grid = pointer.view.camera.workplane;
    const Vec3 start = grid.local(from), along = grid.local(to) - start;
    const int axis = major_axis(along);
    const double share =
        (snapped(grid.local(nearest_on(from, to, pointer.ray()))[axis], step) - start[axis]) / along[axis];
    if (!(share > plane_tolerance && share < 1 - plane_tolerance)) return std::nullopt;
    return tidy(glm::mix(from, to, share));
}

std::optional<Vec3> hit_patch(const Ray& ray, std::span<const Vec3> corners) {
    if (corners.size() < 3) return std::nullopt;
    const Vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (!has_area(normal)) return std::nullopt;
    const std::optional<Vec3> point = ray.hit(Plane::through(corners[0], glm::normalize(normal)));
    for (size_t k = 0; point && k < corners.size(); ++k)
        if (glm::dot(glm::cross(corners[(k + 1) % corners.size()] - corners[k], *point - corners[k]), normal) < 0)
            return std::nullopt;
    return point;
}

NodeFilter others(const Document& document) {
    return [&document, editable = document.editable()](NodeRef ref) {
        return editable(ref) && !document.selection().covers(document.map(), ref);
    };
}

std::optional<Vec3> geometry_point_near(const Workspace& workspace, const Pointer& pointer, const NodeFilter& accept) {
    Document& document = *workspace.document;
    const std::vector<Plane> volume = volume_in_sight(document, pointer, accept);
    std::vector<Candidate> found;
    const auto look_at = [&](NodeRef ref) {
        const Polygons* shape = document.map().node(ref).polygons();
        if (!shape || !accept(ref)) return;
        for (const Face& face : shape->faces) {
            Box bounds;
            for (const uint32_t index : shape->indices_of(face)) bounds.add(shape->vertices[index]);
            if (!may_see(volume, bounds)) continue;  // Far cheaper than projecting each edge of a large mesh.
            for (uint32_t k = 0; k < face.count; ++k)
                add_edge_points(found, pointer, shape->corner(face, k), shape->corner(face, (k + 1) % face.count),
                                workspace.snap_step(pointer));
        }
    };
    document.scene().index().search([&](const Box& box) { return may_see(volume, box); }, look_at);
    const View& view = pointer.view;
    std::ranges::sort(found, {}, [&](const Candidate& candidate) {
        return std::tuple(candidate.rank, std::round(candidate.pixels), glm::dot(candidate.point, view.forward()));
    });
    const auto repeats = std::ranges::unique(found, {}, &Candidate::point);
    found.erase(repeats.begin(), repeats.end());
    for (const Candidate& candidate : found) {
        if (!view.is_3d()) return candidate.point;
        const Vec3 sight = candidate.point - view.eye();
        const std::optional<Hit> wall = document.picker().nearest({view.eye(), glm::normalize(sight)}, accept);
        if (!wall || wall->distance > glm::length(sight) - 0.01) return candidate.point;
    }
    return std::nullopt;
}

Vec3 snapped_on(const Plane& surface, const Vec3& point, double step) {
    Vec3 on_grid = snapped(point, step);
    const int axis = major_axis(surface.normal);
    on_grid[axis] -= surface.distance(on_grid) / surface.normal[axis];
    return tidy(on_grid);
}

Vec3 snapped_on(const Plane& surface, const Vec3& point, double step, const Workplane& grid) {
    const Vec3 local = grid.local(point);
    return tidy(grid.to_world()(snapped_on(Plane::through(local, surface.normal * grid.axes), local, step)));
}

Vec3 point_under(const Workspace& workspace, const Pointer& pointer) {
    if (!pointer.unsnapped)
        if (const auto point = geometry_point_near(workspace, pointer, workspace.document->editable())) return *point;
    const Footing footing = footing_under(workspace, pointer);
    const Vec3 normal = pointer.view.is_3d() ? footing.normal : pointer.view.forward();
    return snapped_on(Plane::through(footing.point, normal), footing.point, workspace.snap_step(pointer),
                      footing.workplane);
}

}  // namespace trowel
