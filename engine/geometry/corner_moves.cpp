#include "engine/geometry/corner_moves.h"

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <algorithm>
#include <utility>

#include "engine/geometry/brush.h"
#include "engine/geometry/convex_hull.h"
#include "engine/geometry/displacement.h"
#include "engine/geometry/transforms.h"

namespace trowel {
namespace {

/// A corner of a face before and after a move.
struct Travel {
    Vec3 from, to;
};

bool scales(const Transform& transform) {
    return std::abs(std::abs(glm::determinant(transform.linear)) - 1) > 1e-9;
}

/// How far `point` is outside the planes: negative inside, and 0 on the surface.
double clearance(std::span<const Plane> planes, const Vec3& point) {
    double most = -infinity;
    for (const Plane& plane : planes) most = std::max(most, plane.distance(point));
    return most;
}

/// A hull mends rounding errors, but would fill in the hollows of a brush that is really not convex.
Status check_nearly_convex(const Polygons& brush) {
    constexpr double deepest_dent = 0.125;
    const BrushFlaw flaw = find_flaw(brush);
    if (flaw == BrushFlaw::none) return {};
    const Result<Polygons> hull = convex_hull(brush.vertices);
    if (!hull) return {};
    const std::vector<Plane> planes = planes_of(*hull);
    const auto sunk = [&](const Vec3& point) { return clearance(planes, point) < -deepest_dent; };
    const auto dented = [&](const Face& face) { return sunk(brush.center(face)); };
    if (std::ranges::none_of(brush.vertices, sunk) &&
        (flaw != BrushFlaw::concave || std::ranges::none_of(brush.faces, dented)))
        return {};
    return Error{fmt::format("This brush {}, and would be filled in.", describe(BrushFlaw::concave))};
}

constexpr const char* base_stays_flat = "The base of a displacement has to stay one flat face with four corners.";

Result<Polygons> with_displacements_of(const Polygons& brush, Polygons result) {
    const auto count = [](const Polygons& shape) { return std::ranges::count_if(shape.faces, &Face::displacement); };
    if (count(result) == count(brush)) return result;
    return Error{base_stays_flat};
}

/// Three of `travels` that are far apart at the end. Nothing if they are in a line then or at the start.
std::optional<std::array<Travel, 3>> widest_triangle(std::span<const Travel> travels) {
    if (travels.size() < 3) return std::nullopt;
    const Travel a = travels[0];
    const Travel b = std::ranges::max(travels, {}, [&](const Travel& other) { return glm::distance(other.to, a.to); });
    const auto least_area = [&](const Travel& c) {
        return std::min(glm::length(glm::cross(b.to - a.to, c.to - a.to)),
                        glm::length(glm::cross(b.from - a.from, c.from - a.from)));
    };
    const Travel c = std::ranges::max(travels, {}, least_area);
    if (least_area(c) <= flatness_tolerance * glm::distance(a.to, b.to)) return std::nullopt;
    return std::array{a, b, c};
}

/// The projection that gives the corners the texels that they had. Those that stayed come first, since a projection can
/// hold only three.
std::optional<Projection> stretched(const Projection& uv, std::vector<Travel> travels) {
    const auto moved = std::ranges::stable_partition(travels, [](const Travel& t) { return t.from == t.to; });
    if (widest_triangle(std::span(travels.begin(), moved.begin()))) return uv;
    if (moved.begin() - travels.begin() == 2 && travels.size() > 3) {
        const std::array pinned{travels[0], travels[1], std::ranges::max(moved, {}, [&](const Travel& t) {
                                    return glm::length(glm::cross(travels[1].to - travels[0].to, t.to - travels[0].to));
                                })};
        if (widest_triangle(pinned)) travels.assign(pinned.begin(), pinned.end());
    }
    const auto triangle = widest_triangle(travels);
    if (!triangle) return std::nullopt;
    const auto frame = [&](Vec3 Travel::* end) {
        const Vec3 u = (*triangle)[1].*end - (*triangle)[0].*end, v = (*triangle)[2].*end - (*triangle)[0].*end;
        return Mat3(u, v, glm::normalize(glm::cross(u, v)));
    };
    const Mat3 linear = frame(&Travel::to) * glm::inverse(frame(&Travel::from));
    return uv.carried({linear, (*triangle)[0].to - linear * (*triangle)[0].from});
}

/// One shape with some of its vertices in new places, and what that does to the looks of its faces.
class Reshaping {
public:
    Reshaping(const Polygons& before, TextureLocks locks) : Reshaping(before, before, locks) {}
    Reshaping(const Polygons& before, Polygons copy, TextureLocks locks)
        : before_(before), after_(std::move(copy)), locks_(locks), taken_(before.vertices.size()) {}

    Reshaping& transform(std::span<const uint32_t> corners, const Transform& transform) {
        for (const uint32_t index : corners) put(index, moved_corner(before_.vertices[index], transform));
        if (locks_.alignment == Alignment::locked && !scales(transform)) carrier_ = transform;
        return *this;
    }

    Reshaping& snap(std::span<const uint32_t> corners, double step) {
        // Tidied first, so that noise does not send the corners that two brushes share opposite ways from a half.
        const auto snap_one = [&](uint32_t index) { put(index, snapped(tidy(before_.vertices[index]), step)); };
        for (const uint32_t index : corners) snap_one(index);
        for (uint32_t index = 0; corners.empty() && index < taken_.size(); ++index) snap_one(index);
        return *this;
    }

    void put(uint32_t index, const Vec3& place) {
        after_.vertices[index] = place;
        taken_[index] = true;
    }

    /// With the faces over the same indices as before.
    Polygons mesh() {
        for (size_t face = 0; face < after_.faces.size(); ++face)
            if (touches(before_.faces[face])) project(after_, after_.faces[face], before_.faces[face]);
        return std::move(after_);
    }

    Polygons mesh(std::span<const uint32_t> touched) {
        for (const uint32_t face : touched) project(after_, after_.faces[face], before_.faces[face]);
        return std::move(after_);
    }

    /// With `keeps_moved`, fails rather than lose a moved corner inside.
    Result<Polygons> brush(bool keeps_moved) {
        if (keeps_moved && !level_bases()) return Error{base_stays_flat};
        if (keeps_its_faces()) return mesh();
        if (const Status convex = check_nearly_convex(before_); !convex) return convex.error();
        // Those that stay come first, so that a corner that is dropped on one takes its exact place.
        std::vector<Vec3> points;
        for (const bool moved : {false, true})
            for (size_t index = 0; index < taken_.size(); ++index)
                if (taken_[index] == moved) points.push_back(after_.vertices[index]);
        Result<Polygons> hull = convex_hull(points);
        if (!hull) return hull;
        if (keeps_moved) {
            const std::vector<Plane> planes = planes_of(*hull);
            for (uint32_t index = 0; index < taken_.size(); ++index)
                if (taken_[index] && swallowed(index, planes))
                    return Error{"That would dent the brush, which has to stay convex."};
            if (turned_inside_out()) return Error{"That would turn the brush inside out."};
        }
        dress(*hull);
        return with_displacements_of(before_, std::move(*hull));
    }

private:
    bool touches(const Face& face) const {
        return std::ranges::any_of(before_.indices_of(face), [&](uint32_t index) { return taken_[index]; });
    }

    /// Puts each displacement's base that has bent back into its plane, and has its heights make up for that. False if
    /// one cannot, as where two that face different ways share the corner.
    bool level_bases() {
        if (std::ranges::none_of(after_.faces, &Face::displacement)) return true;
        const std::vector<Vec3> wanted = after_.vertices;
        for (const Face& face : after_.faces) {
            const std::optional<Plane> old = before_.plane(face), now = after_.plane(face);
            if (!face.displacement() || !old || !now || lies_in(after_, face, *now)) continue;
            for (const uint32_t index : after_.indices_of(face))
                if (Vec3& vertex = after_.vertices[index]; taken_[index])
                    vertex = tidy(vertex - old->normal * old->distance(vertex));
        }
        for (Face& face : after_.faces) {
            const std::optional<Plane> plane = face.displacement() ? after_.plane(face) : std::nullopt;
            std::array<double, 4> lifts{};
            for (uint32_t k = 0; plane && k < 4; ++k) {
                const Vec3 lacking = wanted[after_.indices[face.first + k]] - after_.corner(face, k);
                lifts[k] = glm::dot(lacking, plane->normal);
                if (!welded(lacking, plane->normal * lifts[k])) return false;
            }
            if (lifts != std::array<double, 4>{}) face = lifted(face, lifts);
        }
        return true;
    }

    /// Whether the old faces still make a brush, with nothing that has moved left to join or fuse.
    bool keeps_its_faces() const {
        for (const Face& face : after_.faces) {
            const std::optional<Plane> plane = after_.plane(face);
            if (!plane) return false;
            const bool touched = touches(face);
            const std::span<const uint32_t> ring = after_.indices_of(face);
            for (uint32_t index = 0; index < taken_.size(); ++index)
                if ((touched || taken_[index]) && plane->distance(after_.vertices[index]) > -flatness_tolerance &&
                    std::ranges::find(ring, index) == ring.end())
                    return false;
        }
        return find_flaw(after_) == BrushFlaw::none;
    }

    /// Whether the hull with these planes has closed over the vertex. One that is no corner any more is not swallowed
    /// if it has only flattened out, with all its edges on the surface.
    bool swallowed(uint32_t index, std::vector<Plane> planes) const {
        const auto is_on = [&](const Plane& plane, uint32_t vertex) {
            return plane.distance(after_.vertices[vertex]) >= -flatness_tolerance;
        };
        std::erase_if(planes, [&](const Plane& plane) { return !is_on(plane, index); });
        if (planes.size() >= 3) return false;
        for (const Face& face : after_.faces) {
            uint32_t from = after_.indices_of(face).back();
            for (const uint32_t to : after_.indices_of(face))
                if (std::exchange(from, to) == index &&
                    std::ranges::none_of(planes, [&](const Plane& plane) { return is_on(plane, to); }))
                    return true;
        }
        return planes.empty();
    }

    /// Whether the whole brush has gone through a face that has not moved.
    bool turned_inside_out() const {
        return std::ranges::any_of(after_.faces, [&](const Face& face) {
            const std::optional<Plane> plane = touches(face) ? std::nullopt : after_.plane(face);
            return plane && std::ranges::all_of(after_.vertices, [&](const Vec3& vertex) {
                       return plane->distance(vertex) > -flatness_tolerance;
                   });
        });
    }

    /// Each face of `hull` continues the old one in its plane, else the one that it has most corners of.
    void dress(Polygons& hull) const {
        std::vector<std::optional<Plane>> planes;
        std::vector<std::vector<uint32_t>> faces_at(hull.vertices.size());
        for (uint32_t old = 0; old < before_.faces.size(); ++old) {
            planes.push_back(before_.plane(before_.faces[old]));
            for (const uint32_t index : after_.indices_of(after_.faces[old]))
                for (size_t vertex = 0; vertex < hull.vertices.size(); ++vertex)
                    if (welded(hull.vertices[vertex], after_.vertices[index]) &&
                        (faces_at[vertex].empty() || faces_at[vertex].back() != old))
                        faces_at[vertex].push_back(old);
        }
        std::vector<std::pair<uint32_t, Face>> dressed;
        std::vector<double> scores(planes.size());
        for (Face& face : hull.faces) {
            const Vec3 normal = hull.plane(face)->normal;
            // A shared corner outweighs any angle, and the same plane any number of corners.
            for (size_t old = 0; old < planes.size(); ++old)
                scores[old] = !planes[old]                        ? -1
                              : lies_in(hull, face, *planes[old]) ? 1e6
                                                                  : glm::dot(planes[old]->normal, normal) / 4;
            for (const uint32_t vertex : hull.indices_of(face))
                for (const uint32_t old : faces_at[vertex]) ++scores[old];
            const auto best = static_cast<uint32_t>(std::ranges::max_element(scores) - scores.begin());
            inherit_look(hull, face, after_, after_.faces[best]);
            project(hull, face, before_.faces[best]);
            dressed.emplace_back(best, face);
        }
        std::ranges::stable_sort(dressed, {}, [](const auto& entry) { return entry.first; });
        Polygons ordered{.vertices = hull.vertices};
        for (const auto& [old, face] : dressed) ordered.add_face(face, hull.indices_of(face));
        hull = std::move(ordered);
    }

    /// Works out the projection of `face`, which `source` has become.
    void project(const Polygons& shape, Face& face, const Face& source) const {
        const std::span<const uint32_t> ring = before_.indices_of(source);
        const std::optional<Plane> plane = shape.plane(face), old_plane = before_.plane(source);
        if (!plane) return;
        std::optional<Projection> locked;
        if (carrier_ && std::ranges::all_of(ring, [&](uint32_t index) { return taken_[index]; })) {
            locked = source.uv.carried(*carrier_);
        } else if (locks_.stretch) {
            std::vector<Travel> travels;
            for (const uint32_t corner : shape.indices_of(face)) {
                std::optional<uint32_t> origin;
                for (const uint32_t index : ring)
                    if (welded(after_.vertices[index], shape.vertices[corner]) && (!origin || !taken_[index]))
                        origin = index;
                if (origin) travels.push_back({before_.vertices[*origin], after_.vertices[*origin]});
            }
            locked = stretched(source.uv, std::move(travels));
        }
        if (locked) {
            face.uv = locked->usable_on(plane->normal);
        } else if (!old_plane || glm::dot(old_plane->normal, plane->normal) < 1 - 1e-4) {
            face.uv = unstretched_on(source.uv, plane->normal);
        }
    }

    const Polygons& before_;
    Polygons after_;
    TextureLocks locks_;
    std::vector<bool> taken_;
    std::optional<Transform> carrier_;  ///< What takes along the textures of faces that move as a whole.
};

/// `shape` with all its corners moved, which for a mirror also turns its faces over.
Polygons carried_whole(const Polygons& shape, const Transform& transform, TextureLocks locks) {
    Polygons carried = shape;
    transform_polygons(carried, transform, locks.stretch ? Alignment::locked : locks.alignment);
    // Exactly where the corners that it shares with other shapes go.
    for (size_t k = 0; k < shape.vertices.size(); ++k) carried.vertices[k] = moved_corner(shape.vertices[k], transform);
    return carried;
}

/// `brush` with a last vertex at `point`, and each face that it is on cut into a fan around it.
Polygons fanned_around(const Polygons& brush, const Vec3& point) {
    Polygons fanned{.vertices = brush.vertices};
    const auto hub = static_cast<uint32_t>(brush.vertices.size());
    fanned.vertices.push_back(point);
    for (const Face& face : brush.faces) {
        const std::span<const uint32_t> ring = brush.indices_of(face);
        const std::optional<Plane> plane = brush.plane(face);
        if (!plane || std::abs(plane->distance(point)) > flatness_tolerance || face.displacement()) {
            fanned.add_face(face, ring);
            continue;
        }
        for (uint32_t k = 0; k < face.count; ++k) {
            const std::array triangle{ring[k], ring[(k + 1) % face.count], hub};
            const Vec3 edge = brush.vertices[triangle[1]] - brush.vertices[triangle[0]];
            if (glm::length(glm::cross(edge, point - brush.vertices[triangle[0]])) <=
                flatness_tolerance * glm::length(edge))
                continue;
            fanned.add_face({}, triangle);
            inherit_look(fanned, fanned.faces.back(), brush, face);
        }
    }
    return fanned;
}

}  // namespace

Vec3 moved_corner(const Vec3& corner, const Transform& transform) {
    const Vec3 moved = transform(corner);
    return glm::mix(tidy(moved), corner, glm::equal(moved, corner));
}

Result<Polygons> move_corners(const Polygons& brush, std::span<const uint32_t> corners, const Transform& transform,
                              TextureLocks locks) {
    // It stays as sound as it was, even if that is not very.
    if (corners.size() == brush.vertices.size() && is_rigid(transform.linear))
        return carried_whole(brush, transform, locks);
    return Reshaping(brush, locks).transform(corners, transform).brush(true);
}

Polygons move_mesh_corners(const Polygons& mesh, std::span<const uint32_t> corners, const Transform& transform,
                           TextureLocks locks) {
    if (corners.size() == mesh.vertices.size() && glm::determinant(transform.linear) < 0)
        return carried_whole(mesh, transform, locks);
    return Reshaping(mesh, locks).transform(corners, transform).mesh();
}

void move_mesh_patch(const Polygons& mesh, Polygons& copy, std::span<const uint32_t> corners,
                     std::span<const uint32_t> faces, const Transform& transform, TextureLocks locks) {
    copy = Reshaping(mesh, std::move(copy), locks).transform(corners, transform).mesh(faces);
}

Result<Polygons> snap_corners(const Polygons& brush, double step, std::span<const uint32_t> corners,
                              TextureLocks locks) {
    return Reshaping(brush, locks).snap(corners, step).brush(false);
}

Polygons snap_mesh_corners(const Polygons& mesh, double step, std::span<const uint32_t> corners, TextureLocks locks) {
    return Reshaping(mesh, locks).snap(corners, step).mesh();
}

bool on_surface(const Polygons& brush, const Vec3& point) {
    return std::abs(clearance(planes_of(brush), point)) <= flatness_tolerance;
}

Result<Polygons> add_corner(const Polygons& brush, const Vec3& from, const Vec3& to, TextureLocks locks) {
    if (clearance(planes_of(brush), to) <= flatness_tolerance)
        return Error{"A new corner has to be pulled out of the brush."};
    const Polygons fanned = fanned_around(brush, from);
    Reshaping reshaping(fanned, locks);
    reshaping.put(static_cast<uint32_t>(brush.vertices.size()), to);
    return reshaping.brush(false);
}

Result<Polygons> remove_corners(const Polygons& brush, std::span<const uint32_t> corners) {
    std::vector<Vec3> left;
    for (uint32_t index = 0; index < brush.vertices.size(); ++index)
        if (std::ranges::find(corners, index) == corners.end()) left.push_back(brush.vertices[index]);
    return rewrapped(brush, left);
}

Result<Polygons> rewrapped(const Polygons& brush, std::span<const Vec3> points) {
    if (const Status convex = check_nearly_convex(brush); !convex) return convex.error();
    Result<Polygons> hull = convex_hull(points, std::array{&brush});
    if (!hull) return Error{"No solid would be left of the brush."};
    return with_displacements_of(brush, std::move(*hull));
}

}  // namespace trowel
