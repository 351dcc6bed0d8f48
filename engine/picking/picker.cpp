#include "engine/picking/picker.h"

#include <algorithm>
#include <set>

#include "engine/geometry/brush.h"
#include "engine/project/model_library.h"
#include "engine/surfaces/part_follower.h"
#include "engine/surfaces/seams.h"
#include "engine/surfaces/stand_ins.h"
#include "engine/surfaces/terrain_patch.h"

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

void trace_triangles(const Ray& ray, const Map& map, NodeRef ref, const Surfaces& meshed, const Surface& surface,
                     std::span<const uint32_t> indices, Hit& best) {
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
        if (map.node(ref).polygons()) best.face = surface.part;
    }
}

bool crosses(const Ray& ray, const Box& box, double reach) {
    const Vec3 slope = glm::clamp(1.0 / ray.direction, -1e30, 1e30);
    const Vec3 a = (box.min - plane_tolerance - ray.origin) * slope,
               b = (box.max + plane_tolerance - ray.origin) * slope;
    const Vec3 near = glm::min(a, b), far = glm::max(a, b);
    return std::max({near.x, near.y, near.z, 0.0}) <= std::min({far.x, far.y, far.z, reach});
}

/// A displacement or a tile of terrain, with a box around each run of its triangles.
struct MeshedGrid {
    static constexpr size_t run = 48;  ///< Indices.

    std::weak_ptr<const Node> node;
    uint32_t part = 0;
    Surfaces meshed;
    std::vector<Box> runs;
};

/// The latest few are kept, since a brush's cursor casts dozens of rays at the same ground.
const MeshedGrid& meshed_grid(const NodePtr& node, uint32_t part) {
    thread_local std::array<MeshedGrid, 32> kept;
    thread_local size_t made = 0;
    for (const MeshedGrid& grid : kept)
        if (grid.part == part && !grid.node.owner_before(node) && !node.owner_before(grid.node)) return grid;
    MeshedGrid& grid = kept[made++ % kept.size()];
    grid.node = node;
    grid.part = part;
    grid.meshed.clear();
    static const MapHeader plain;
    mesh_node(*node, plain, grid.meshed, {part, 1, false});
    grid.runs.assign((grid.meshed.indices.size() + MeshedGrid::run - 1) / MeshedGrid::run, {});
    for (size_t k = 0; k < grid.meshed.indices.size(); ++k)
        grid.runs[k / MeshedGrid::run].add(grid.meshed.vertices[grid.meshed.indices[k]].position);
    return grid;
}

void trace_grid(const Ray& ray, const Map& map, NodeRef ref, const MeshedGrid& grid, Hit& best) {
    const std::span<const uint32_t> indices = grid.meshed.indices;
    for (size_t k = 0, first = 0; k < grid.runs.size(); ++k, first += MeshedGrid::run)
        if (crosses(ray, grid.runs[k], best.distance))
            trace_triangles(ray, map, ref, grid.meshed, grid.meshed.surfaces[0],
                            indices.subspan(first, std::min(MeshedGrid::run, indices.size() - first)), best);
}

Box part_bounds(const Node& node, const Project& project, uint32_t part) {
    if (part >= part_count(node)) return {};
    if (const auto* scatter = node.as<Scatter>()) return placement_bounds(*scatter, project, part);
    const Polygons& shape = *node.polygons();
    Box box = node.kind() == NodeKind::brush && shape.faces[part].displacement() ? node.bounds : Box();
    for (const uint32_t vertex : shape.indices_of(shape.faces[part])) box.add(shape.vertices[vertex]);
    return box;
}

}  // namespace

struct Picker::PartIndex {
    PartFollower follower;
    std::pair<std::shared_ptr<ModelLibrary>, uint64_t> models;  ///< Whose sizes it holds, and their revision.
    BoxTree tree;
};

Picker::Picker(const Scene& scene) : scene_(scene) {}

Picker::~Picker() = default;

const BoxTree* Picker::part_index(NodeRef ref, size_t number, const NodePtr& piece) {
    if (piece->kind() == NodeKind::terrain || part_count(*piece) <= most_parts_without_index) return nullptr;
    const std::pair key(ref, number);
    const std::shared_ptr<ModelLibrary>& library = scene_.project().models;
    const std::pair models(library, library ? library->revision() : 0);
    if (!part_indices_.contains(key) || part_indices_[key]->models != models) {
        std::erase_if(part_indices_, [&](const auto& entry) { return !scene_.map().contains(entry.first.first); });
        part_indices_[key] = std::make_unique<PartIndex>(PartIndex{.models = models});
    }
    PartIndex& index = *part_indices_[key];
    if (index.follower.node() == piece) return &index.tree;
    const auto refit = [&](uint32_t part) { index.tree.set(part, part_bounds(*piece, scene_.project(), part)); };
    if (const auto changed = index.follower.follow(piece)) {
        std::ranges::for_each(*changed, refit);
    } else {
        index.tree = {};
        for (uint32_t part = 0; part < part_count(*piece); ++part) refit(part);
    }
    index.tree.settle();
    return &index.tree;
}

void Picker::trace_parts(const Ray& ray, NodeRef ref, const Node& piece, Parts parts, Hit& best) {
    if (piece.kind() == NodeKind::entity || piece.kind() == NodeKind::scatter)
        for (uint32_t part = parts.first; part < part_count(piece) && part - parts.first < parts.count; ++part)
            if (const auto hit = hit_model(piece, scene_.project(), part, ray); hit && hit->distance < best.distance)
                best = {.node = ref, .distance = hit->distance, .point = ray.at(hit->distance), .normal = hit->normal};
    Surfaces& meshed = scratch_;
    meshed.clear();
    mesh_for_editor(piece, scene_.map().header(), scene_.project(), meshed,
                    {parts.first, parts.count, false, shows_bases});
    for (const Surface& surface : meshed.surfaces)
        trace_triangles(ray, scene_.map(), ref, meshed, surface, meshed.indices_of(surface), best);
}

void Picker::trace(const Ray& ray, NodeRef ref, Hit& best) {
    size_t number = 0;
    scene_.for_each_piece(ref, [&](const NodePtr& piece) {
        const BoxTree* index = part_index(ref, number++, piece);
        const auto trace_part = [&](uint32_t part) {
            trace_grid(ray, scene_.map(), ref, meshed_grid(piece, part), best);
        };
        if (piece->kind() == NodeKind::terrain)
            return search_tiles(
                *piece, ray.origin, [&](const Box& box) { return crosses(ray, box, best.distance); }, trace_part);
        if (!shows_bases && has_sheets(*piece)) {
            for (uint32_t part = 0; part < part_count(*piece) && crosses(ray, piece->bounds, best.distance); ++part)
                if (piece->polygons()->faces[part].displacement()) trace_part(part);
            return;
        }
        if (!index) return trace_parts(ray, ref, *piece, {}, best);
        index->trace(ray, [&](uint32_t part) { return trace_parts(ray, ref, *piece, {part, 1}, best), best.distance; });
    });
}

bool Picker::any_part(NodeRef ref, const std::function<bool(const Box&)>& wanted,
                      const std::function<bool(const Node&, const Surfaces&)>& test) {
    bool found = false;
    size_t number = 0;
    scene_.for_each_piece(ref, [&](const NodePtr& piece) {
        const size_t own_number = number++;
        if (found || !wanted(editor_bounds(*piece, scene_.project()))) return;
        const auto try_parts = [&](Parts parts) {
            scratch_.clear();
            mesh_for_volumes(*piece, scene_.map().header(), scene_.project(), scratch_,
                             {parts.first, parts.count, false, shows_bases});
            found = test(*piece, scratch_);
        };
        const auto still_wanted = [&](const Box& box) { return !found && wanted(box); };
        const auto try_part = [&](uint32_t part) { try_parts({part, 1}); };
        if (piece->kind() == NodeKind::terrain) return search_tiles(*piece, Vec3(0), still_wanted, try_part);
        const BoxTree* index = part_index(ref, own_number, piece);
        index ? index->search(still_wanted, try_part) : try_parts({});
    });
    return found;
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
        return std::ranges::none_of(planes,
                                    [&](const Plane& plane) { return box.grown(plane_tolerance).in_front_of(plane); });
    };
    const auto touches = [&](const Node& piece, const Surfaces& meshed) {
        if (const auto* brush = piece.as<Brush>(); brush && inside && behind_all(planes_of(brush->shape), *inside))
            return true;
        const auto point = [&](size_t k) { return meshed.vertices[meshed.indices[k]].position; };
        for (size_t k = 0; k < meshed.indices.size(); k += 3)
            if (any_left({point(k), point(k + 1), point(k + 2)}, planes)) return true;
        return false;
    };
    std::vector<NodeRef> found;
    scene_.index().search(may_touch, [&](NodeRef ref) {
        if (accept(ref) && (box_behind_all(planes, scene_.own_bounds(ref)) || any_part(ref, may_touch, touches)))
            found.push_back(ref);
    });
    return found;
}

bool Picker::encloses(std::span<const Plane> planes, NodeRef top) {
    const auto may_stick_out = [&](const Box& box) { return !box_behind_all(planes, box); };
    const auto sticks_out = [&](const Node&, const Surfaces& meshed) {
        return std::ranges::any_of(meshed.vertices,
                                   [&](const SurfaceVertex& vertex) { return !behind_all(planes, vertex.position); });
    };
    bool enclosed = true;
    scene_.map().for_each_within(top, [&](NodeRef ref) {
        if (!enclosed || scene_.map().hidden(ref)) return false;
        enclosed = !any_part(ref, may_stick_out, sticks_out);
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
