#include "engine/surfaces/hidden_faces.h"

#include <algorithm>
#include <numbers>

#include "engine/core/parallel.h"
#include "engine/geometry/box_tree.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/triangulate.h"

namespace trowel {
namespace {

// The map format's own tolerances.
constexpr double gap = 0.02;
constexpr double parallel_cosine = 0.9995;
constexpr double least_area = 0.01;

// Bounds on the work for one node or face. Past them, faces simply stay.
constexpr size_t max_corner_face_pairs = size_t{1} << 22;
constexpr size_t max_remainders = 256;

/// A node with more faces than this gets an index of them, and looks for neighbours this many faces at a time.
constexpr size_t face_run = 32;

using Outline = std::vector<Vec3>;

struct FaceShape {
    Box bounds;  ///< Empty unless the face takes part.
    Plane plane;
    double area = 0;
};

/// Of two faces in the same place that look the same way, the earlier kind stays.
enum class Rank : uint8_t { open_mesh, brush, closed_mesh };

struct Solid {
    const Node* node = nullptr;  ///< Null unless it takes part.
    std::span<FaceShape> faces;
    std::unique_ptr<BoxTree> face_index;
    Rank rank = Rank::open_mesh;
    bool closed = false;
    bool convex = false;
    bool sealed = false;  ///< Closed, facing outward and opaque all round, so that its inside is never seen.

    const Polygons& shape() const { return *node->polygons(); }
};

struct Cover {
    const Solid* solid;
    uint32_t face;
};

bool takes_part(const Node* node) {
    if (!node || !node->polygons()) return false;
    if (const auto* mesh = node->as<Mesh>()) return !mesh->decal;
    const Polygons& shape = *node->polygons();
    return shape.vertices.size() >= 4 && shape.faces.size() >= 4 &&
           std::ranges::none_of(shape.faces, &Face::displacement);
}

Solid measure(const Node& node, std::span<FaceShape> faces, const std::function<bool(Name)>& is_opaque) {
    const Polygons& shape = *node.polygons();
    Solid solid{.node = &node, .faces = faces};
    bool opaque = false, all_opaque = true;
    for (size_t index = 0; index < faces.size(); ++index) {
        const Face& face = shape.faces[index];
        if (index == 0 || face.material != shape.faces[index - 1].material) opaque = is_opaque(face.material);
        const Vec3 area = shape.area_normal(face);
        if (!opaque || !has_area(area)) {
            all_opaque = false;
            continue;
        }
        faces[index].area = glm::length(area) / 2;
        faces[index].plane = Plane::through(shape.corner(face, 0), area / (2 * faces[index].area));
        for (const uint32_t corner : shape.indices_of(face)) faces[index].bounds.add(shape.vertices[corner]);
    }
    const BrushFlaw flaw =
        shape.vertices.size() * faces.size() > max_corner_face_pairs ? BrushFlaw::open : find_flaw(shape);
    solid.convex = flaw == BrushFlaw::none;
    solid.closed = solid.convex || flaw == BrushFlaw::concave || flaw == BrushFlaw::bent_face;
    solid.sealed = all_opaque && (solid.convex || (solid.closed && node.as<Mesh>() && volume(shape) > 0));
    solid.rank = node.as<Brush>() ? Rank::brush : solid.closed ? Rank::closed_mesh : Rank::open_mesh;
    if (faces.size() > face_run) {
        solid.face_index = std::make_unique<BoxTree>();
        for (uint32_t index = 0; index < faces.size(); ++index) solid.face_index->set(index, faces[index].bounds);
        solid.face_index->settle();
    }
    return solid;
}

bool encloses(const Box& outer, const Box& inner) {
    return outer.touches({inner.min, inner.min}) && outer.touches({inner.max, inner.max});
}

/// The least and the greatest distance of the points in front of the plane.
Vec2 extent(std::span<const Vec3> points, const Plane& plane) {
    Vec2 range(infinity, -infinity);
    for (const Vec3& point : points)
        range = {std::min(range.x, plane.distance(point)), std::max(range.y, plane.distance(point))};
    return range;
}

bool lie_on(std::span<const Vec3> points, const Plane& plane) {
    const Vec2 range = extent(points, plane);
    return range.x > -gap && range.y < gap;
}

/// The face itself where it is known to be convex, else its triangles.
std::vector<Outline> convex_parts(const Solid& solid, uint32_t index) {
    const Polygons& shape = solid.shape();
    const Face& face = shape.faces[index];
    if (solid.convex) return {shape.corners(face)};
    std::vector<uint32_t> corners;
    triangulate(shape, face, solid.faces[index].plane.normal, 0, corners);
    std::vector<Outline> parts(corners.size() / 3);
    for (size_t k = 0; k < corners.size(); ++k) parts[k / 3].push_back(shape.corner(face, corners[k]));
    return parts;
}

double area_of(const Outline& outline) {
    Vec3 sum(0);
    for (size_t k = 2; k < outline.size(); ++k) sum += glm::cross(outline[k - 1] - outline[0], outline[k] - outline[0]);
    return glm::length(sum) / 2;
}

/// Removes from `remainders` whatever lies within the convex `cover`, which faces along `normal`.
void subtract(std::vector<Outline>& remainders, const Outline& cover, const Vec3& normal) {
    if (area_of(cover) < plane_tolerance) return;
    std::vector<Outline> outside;
    for (Outline& inside : remainders) {
        for (size_t k = 0; k < cover.size() && inside.size() >= 3; ++k) {
            const Vec3 outward = glm::cross(cover[(k + 1) % cover.size()] - cover[k], normal);
            if (!has_area(outward)) continue;
            const Plane edge = Plane::through(cover[k], glm::normalize(outward));
            if (extent(inside, edge).y <= plane_tolerance) continue;
            outside.push_back(clip_outline(inside, edge.flipped()));
            inside = clip_outline(inside, edge);
        }
    }
    remainders = std::move(outside);
}

/// How much of the sphere around `eye` the triangle takes up, which is positive from behind.
double solid_angle(const Outline& triangle, const Vec3& eye) {
    const Vec3 a = glm::normalize(triangle[0] - eye), b = glm::normalize(triangle[1] - eye),
               c = glm::normalize(triangle[2] - eye);
    return 2 * std::atan2(glm::dot(a, glm::cross(b, c)), 1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
}

/// Decides about one face at a time, reusing its lists.
class Judge {
public:
    bool is_hidden(const Solid& solid, uint32_t index, std::span<const Solid* const> neighbours) {
        solid_ = &solid;
        face_ = &solid.faces[index];
        if (face_->bounds.empty()) return false;
        const Polygons& shape = solid.shape();
        corners_.clear();
        for (const uint32_t corner : shape.indices_of(shape.faces[index])) corners_.push_back(shape.vertices[corner]);
        covers_.clear();
        const Box reach = face_->bounds.grown(gap);
        const auto near = [&](const Box& box) { return box.touches(reach); };
        for (const Solid* other : neighbours) {
            if (other == &solid || !near(other->node->bounds)) continue;
            if (solid.closed && is_buried_in(*other)) return true;
            const auto consider = [&](uint32_t face) {
                if (covers(*other, face, reach)) covers_.push_back({other, face});
            };
            if (other->face_index) {
                other->face_index->search(near, consider);
            } else {
                for (uint32_t face = 0; face < other->faces.size(); ++face) consider(face);
            }
        }
        return might_be_covered() && is_covered(index);
    }

private:
    bool is_buried_in(const Solid& other) const {
        if (!other.sealed || !encloses(other.node->bounds.grown(flatness_tolerance), face_->bounds)) return false;
        if (!other.convex) return is_buried_in_concave(other);
        return std::ranges::all_of(other.faces, [&](const FaceShape& side) {
            const double margin = gap * std::abs(glm::dot(side.plane.normal, face_->plane.normal));
            return extent(corners_, side.plane).y + margin <= flatness_tolerance;
        });
    }

    /// A face that no triangle comes near is on one side of the surface, which any of its corners then tells.
    bool is_buried_in_concave(const Solid& other) const {
        const auto straddles = [](const Vec2& range) { return range.x < gap && range.y > -gap; };
        const Box reach = face_->bounds.grown(gap);
        double winding = 0;
        for (uint32_t index = 0; index < other.faces.size(); ++index) {
            for (const Outline& triangle : convex_parts(other, index)) {
                const Vec3 area = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
                if (!has_area(area)) continue;
                if (other.faces[index].bounds.touches(reach) &&
                    straddles(extent(corners_, Plane::through(triangle[0], glm::normalize(area)))))
                    return false;
                winding += solid_angle(triangle, corners_[0]);
            }
        }
        return winding > 2 * std::numbers::pi;
    }

    bool covers(const Solid& other, uint32_t index, const Box& reach) const {
        const FaceShape& face = other.faces[index];
        const double cosine = glm::dot(face.plane.normal, face_->plane.normal);
        if (std::abs(cosine) <= parallel_cosine || !face.bounds.touches(reach) || !lie_on(corners_, face.plane))
            return false;
        const Polygons& shape = other.shape();
        if (!other.convex && !lie_on(shape.corners(shape.faces[index]), face.plane)) return false;
        if (cosine > 0)
            return std::tuple(other.rank, other.node->id, &other) < std::tuple(solid_->rank, solid_->node->id, solid_);
        // The far side of a wafer counts as lying on this face too, and the two would hide each other.
        const auto is_deep = [&](const Vec3& vertex) { return face.plane.distance(vertex) < -2 * gap; };
        return solid_->closed && other.sealed && std::ranges::any_of(shape.vertices, is_deep);
    }

    double negligible_area() const { return std::min(least_area, face_->area / 1000); }

    bool might_be_covered() const {
        Box bounds;
        double area = 0;
        for (const Cover& cover : covers_) {
            bounds.add(cover.solid->faces[cover.face].bounds);
            area += cover.solid->faces[cover.face].area;
        }
        return area > face_->area - negligible_area() && encloses(bounds.grown(gap), face_->bounds);
    }

    bool is_covered(uint32_t index) {
        // The largest first, since one cover is usually enough.
        std::ranges::sort(covers_, {}, [](const Cover& cover) {
            return std::tuple(-cover.solid->faces[cover.face].area, cover.solid, cover.face);
        });
        std::vector<Outline> remainders = convex_parts(*solid_, index);
        for (const Cover& cover : covers_) {
            for (const Outline& part : convex_parts(*cover.solid, cover.face))
                subtract(remainders, part, cover.solid->faces[cover.face].plane.normal);
            if (remainders.empty() || remainders.size() > max_remainders) return remainders.empty();
        }
        double left = 0;
        for (const Outline& remainder : remainders) left += area_of(remainder);
        return left < negligible_area();
    }

    const Solid* solid_ = nullptr;
    const FaceShape* face_ = nullptr;
    Outline corners_;
    std::vector<Cover> covers_;
};

}  // namespace

HiddenFaces::HiddenFaces(std::span<const Node* const> nodes, const std::function<bool(Name)>& is_opaque)
    : starts_(nodes.size() + 1) {
    for (size_t at = 0; at < nodes.size(); ++at)
        starts_[at + 1] = starts_[at] + (takes_part(nodes[at]) ? nodes[at]->polygons()->faces.size() : 0);
    hidden_.resize(starts_.back());

    std::vector<FaceShape> faces(starts_.back());
    std::vector<Solid> solids(nodes.size());
    parallel_for(nodes.size(), 256, [&](size_t at) {
        if (const size_t count = starts_[at + 1] - starts_[at])
            solids[at] = measure(*nodes[at], std::span(faces).subspan(starts_[at], count), is_opaque);
    });
    BoxTree index;
    for (uint32_t at = 0; at < nodes.size(); ++at)
        if (solids[at].node) index.set(at, nodes[at]->bounds);
    index.settle();

    parallel_ranges(nodes.size(), 256, [&](size_t begin, size_t end) {
        Judge judge;
        std::vector<const Solid*> neighbours;
        for (size_t at = begin; at < end; ++at) {
            const Solid& solid = solids[at];
            for (uint32_t face = 0; face < solid.faces.size(); ++face) {
                if (face % face_run == 0) {
                    Box run;
                    for (const FaceShape& next :
                         solid.faces.subspan(face, std::min(face_run, solid.faces.size() - face)))
                        run.add(next.bounds.grown(gap));
                    neighbours.clear();
                    index.search([&](const Box& box) { return box.touches(run); },
                                 [&](uint32_t other) { neighbours.push_back(&solids[other]); });
                }
                hidden_[starts_[at] + face] = judge.is_hidden(solid, face, neighbours);
            }
        }
    });
}

}  // namespace trowel
