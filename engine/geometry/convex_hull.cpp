#include "engine/geometry/convex_hull.h"

#include <algorithm>

#include "engine/geometry/brush.h"
#include "engine/geometry/hull_triangles.h"
#include "engine/geometry/places.h"

namespace trowel {
namespace {

constexpr uint32_t no_index = ~0u;
/// A point this close to the line between two others is no corner.
constexpr double least_height = flatness_tolerance / 2;

/// Turns the exact hull, which knows nothing of rounding noise, into faces that are flat within a tolerance.
class FaceJoiner {
public:
    explicit FaceJoiner(std::span<const Vec3> points) : points_(points) { wrap(first_at_each_place(points)); }

    bool flat() const { return triangles_.empty(); }

    /// Nothing if joining triangles this far from flat gives no valid brush.
    std::optional<Polygons> brush(double tolerance) {
        while (!flat()) {
            if (drop_slivers()) continue;
            group(tolerance);
            if (!drop_false_corners()) return outlines();
        }
        return std::nullopt;
    }

private:
    Vec3 area_normal(const HullTriangle& triangle) const {
        const auto [a, b, c] = triangle.corners;
        return glm::cross(points_[b] - points_[a], points_[c] - points_[a]);
    }

    void wrap(std::span<const uint32_t> chosen) {
        triangles_ = hull_triangles(points_, chosen);
        corners_.clear();
        for (const HullTriangle& triangle : triangles_)
            corners_.insert(corners_.end(), triangle.corners.begin(), triangle.corners.end());
        std::ranges::sort(corners_);
        corners_.erase(std::unique(corners_.begin(), corners_.end()), corners_.end());
    }

    /// Wraps the corners again without those that are `unwanted`, if there are any.
    bool drop(const auto& unwanted) {
        if (std::erase_if(corners_, unwanted) == 0) return false;
        wrap(std::vector(corners_));
        return true;
    }

    /// A triangle with next to no height has no plane to trust, so its middle corner goes.
    bool drop_slivers() {
        enum Fate : uint8_t { open, needed, dropped };
        std::vector<Fate> fates(points_.size(), open);
        for (const HullTriangle& triangle : triangles_) {
            auto ring = triangle.corners;
            const auto base = [&] { return glm::distance(points_[ring[0]], points_[ring[1]]); };
            const auto side = [&](int k) { return glm::distance(points_[ring[k]], points_[ring[2]]); };
            for (int turn = 0; turn < 2 && base() < std::max(side(0), side(1)); ++turn)
                ring = {ring[1], ring[2], ring[0]};
            const Vec3 normal = area_normal(triangle);
            if (has_area(normal / 2.0) && glm::length(normal) >= least_height * base()) continue;
            if (fates[ring[2]] == needed || fates[ring[0]] == dropped || fates[ring[1]] == dropped) continue;
            fates[ring[0]] = fates[ring[1]] = needed;
            fates[ring[2]] = dropped;
        }
        return drop([&](uint32_t corner) { return fates[corner] == dropped; });
    }

    /// Each face spreads from the largest triangle that is left, whose plane is the surest.
    void group(double tolerance) {
        std::vector<std::pair<double, uint32_t>> by_size(triangles_.size());
        for (uint32_t k = 0; k < triangles_.size(); ++k) by_size[k] = {-glm::length(area_normal(triangles_[k])), k};
        std::ranges::sort(by_size);
        face_of_.assign(triangles_.size(), no_index);
        members_.clear();
        for (const auto& [minus_size, seed] : by_size) {
            if (face_of_[seed] != no_index) continue;
            const Vec3 normal = area_normal(triangles_[seed]) / -minus_size;
            const Plane plane = Plane::through(points_[triangles_[seed].corners[0]], normal);
            const auto on_plane = [&](uint32_t corner) { return plane.distance(points_[corner]) >= -tolerance; };
            face_of_[seed] = seed;
            members_.push_back(seed);
            for (size_t next = members_.size() - 1; next < members_.size(); ++next) {
                for (const uint32_t other : triangles_[members_[next]].neighbours) {
                    if (face_of_[other] != no_index || !std::ranges::all_of(triangles_[other].corners, on_plane))
                        continue;
                    if (glm::dot(area_normal(triangles_[other]), normal) <= 0) continue;
                    face_of_[other] = seed;
                    members_.push_back(other);
                }
            }
        }
    }

    /// Visits each edge of `triangle` that borders another face.
    void for_each_border(uint32_t triangle, const auto& visit) const {
        const auto& [corners, neighbours] = triangles_[triangle];
        for (size_t k = 0; k < 3; ++k)
            if (face_of_[neighbours[k]] != face_of_[triangle]) visit(corners[k], corners[(k + 1) % 3]);
    }

    /// Where under three faces meet, a point only lies on a face or an edge.
    bool drop_false_corners() {
        std::vector<uint32_t> edges_at(points_.size());
        for (const uint32_t triangle : members_)
            for_each_border(triangle, [&](uint32_t from, uint32_t) { ++edges_at[from]; });
        return drop([&](uint32_t corner) { return edges_at[corner] < 3; });
    }

    static bool turns_one_way(const Polygons& shape, const Face& face) {
        const Vec3 normal = shape.area_normal(face);
        for (uint32_t k = 0; k < face.count; ++k) {
            const Vec3& corner = shape.corner(face, (k + 1) % face.count);
            const Vec3 in = corner - shape.corner(face, k), out = shape.corner(face, (k + 2) % face.count) - corner;
            if (glm::dot(glm::cross(in, out), normal) <= 0) return false;
        }
        return true;
    }

    std::optional<Polygons> outlines() const {
        Polygons shape;
        std::vector<uint32_t> vertex_of(points_.size()), following(corners_.size()), ring;
        for (const uint32_t corner : corners_) {
            vertex_of[corner] = static_cast<uint32_t>(shape.vertices.size());
            shape.vertices.push_back(points_[corner]);
        }
        for (size_t next = 0; next < members_.size();) {
            uint32_t start = no_index, edges = 0;
            for (const uint32_t face = members_[next]; next < members_.size() && face_of_[members_[next]] == face;) {
                for_each_border(members_[next++], [&](uint32_t from, uint32_t to) {
                    following[vertex_of[from]] = vertex_of[to];
                    start = std::min(start, vertex_of[from]);
                    ++edges;
                });
            }
            ring.assign(1, start);
            while (ring.size() <= edges && following[ring.back()] != start) ring.push_back(following[ring.back()]);
            if (ring.size() != edges) return std::nullopt;
            shape.add_face({}, ring);
            if (!turns_one_way(shape, shape.faces.back())) return std::nullopt;
        }
        return find_flaw(shape) == BrushFlaw::none ? std::optional(std::move(shape)) : std::nullopt;
    }

    std::span<const Vec3> points_;
    std::vector<HullTriangle> triangles_;
    std::vector<uint32_t> corners_;  ///< The points that the triangles use.
    std::vector<uint32_t> face_of_;  ///< By triangle: the one that its face spread from.
    std::vector<uint32_t> members_;  ///< The triangles, face after face.
};

struct Donor {
    const Polygons* shape;
    const Face* face;
    Plane plane;
    double area;
};

void dress(Polygons& hull, std::span<const Polygons* const> sources, Name fallback) {
    std::vector<Donor> donors;
    for (const Polygons* shape : sources)
        for (const Face& face : shape->faces)
            if (const auto plane = shape->plane(face))
                donors.push_back({shape, &face, *plane, glm::length(shape->area_normal(face))});
    for (Face& face : hull.faces) {
        const Vec3 normal = hull.plane(face)->normal, center = hull.center(face);
        if (donors.empty()) {
            face.material = fallback;
            face.uv = Projection::reset(normal);
            continue;
        }
        const Donor best = std::ranges::max(donors, {}, [&](const Donor& donor) {
            if (lies_in(hull, face, donor.plane)) return std::pair(infinity, donor.area);
            // Rounded, so that noise does not decide between faces that are equally parallel.
            return std::pair(snapped(glm::dot(donor.plane.normal, normal), 1e-6),
                             -glm::distance(donor.shape->center(*donor.face), center));
        });
        inherit_look(hull, face, *best.shape, *best.face);
        face.uv = lies_in(hull, face, best.plane) ? face.uv.usable_on(normal) : unstretched_on(face.uv, normal);
    }
}

/// The corner of `face` at which the corners of `source` start, if the two have the same ones.
std::optional<uint32_t> start_of_same_ring(const Polygons& shape, const Face& face, const Polygons& from,
                                           const Face& source) {
    for (uint32_t start = 0; face.count == source.count && start < face.count; ++start) {
        uint32_t same = 0;
        while (same < face.count && welded(shape.corner(face, (start + same) % face.count), from.corner(source, same)))
            ++same;
        if (same == face.count) return start;
    }
    return std::nullopt;
}

}  // namespace

Result<Polygons> convex_hull(std::span<const Vec3> points, std::span<const Polygons* const> sources, Name fallback) {
    constexpr double farthest = 1e9;
    for (const Vec3& point : points)
        if (!glm::all(glm::lessThan(glm::abs(point), Vec3(farthest)))) return Error{"A corner is too far away."};
    FaceJoiner joiner(points);
    // Joining a gentle curve can bend or dent a face. It is then left in smaller ones, at worst in triangles.
    for (const double tolerance : {flatness_tolerance / 2, 3e-5, 1e-6, 1e-8, -1.0}) {
        if (std::optional<Polygons> hull = joiner.brush(tolerance)) {
            dress(*hull, sources, fallback);
            return std::move(*hull);
        }
    }
    return Error{"The brush would be flat."};
}

bool lies_in(const Polygons& shape, const Face& face, const Plane& plane) {
    const auto on_plane = [&](uint32_t index) {
        return std::abs(plane.distance(shape.vertices[index])) <= flatness_tolerance;
    };
    return std::ranges::all_of(shape.indices_of(face), on_plane) && glm::dot(shape.area_normal(face), plane.normal) > 0;
}

void inherit_look(Polygons& shape, Face& face, const Polygons& from, const Face& source) {
    face.material = source.material;
    face.uv = source.uv;
    face.extras = source.extras;
    if (!source.extras) return;
    const std::optional<uint32_t> start = start_of_same_ring(shape, face, from, source);
    const auto ring = shape.indices.begin() + face.first;
    if (start) std::rotate(ring, ring + *start, ring + face.count);
    if (start && source.extras->uvs.empty()) return;

    auto extras = std::make_shared<FaceExtras>(*source.extras);
    extras->displacement.reset();
    extras->uvs.clear();
    extras->colors.clear();
    const std::vector<Vec3> corners = from.corners(source);
    for (uint32_t k = 0; k < face.count && source.extras->colors.size() == source.count; ++k) {
        const auto gap = [&](const Vec3& corner) { return glm::distance(corner, shape.corner(face, k)); };
        extras->colors.push_back(source.extras->colors[std::ranges::min_element(corners, {}, gap) - corners.begin()]);
    }
    face.extras = std::move(extras);
}

Projection unstretched_on(const Projection& uv, const Vec3& normal) {
    constexpr double most_stretch = 3;
    const Vec3 across = glm::cross(uv.u_axis, uv.v_axis);
    if (std::abs(glm::dot(across, normal)) * most_stretch > glm::length(across)) return uv;
    Projection upright = Projection::reset(normal);
    upright.scale = uv.scale;
    return upright;
}

}  // namespace trowel
