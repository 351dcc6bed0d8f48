#include "engine/modelling/recovery.h"

#include <glm/trigonometric.hpp>

#include "engine/geometry/triangulate.h"
#include "engine/modelling/planar.h"
#include "engine/modelling/remesher.h"

namespace trowel {
namespace {

class Recovery {
public:
    explicit Recovery(const Topology& mesh)
        : mesh_(mesh), out_(mesh), rings_(mesh.shape.faces.size()), taken_(rings_.size()) {}

    void follow(std::span<const uint32_t> polygons) {
        const auto is_diagonal = [&](uint32_t side) {
            return polygons[mesh_.face_of(side)] == polygons[mesh_.face_of(mesh_.twin(side))];
        };
        for (const std::vector<uint32_t>& set : face_sets(mesh_, mesh_.face_list(), is_diagonal))
            if (const std::vector<uint32_t> sides = outline_of(set); sides.size() > 3) take(set, sides);
    }

    /// A quad is bent by no more than `most_fold` degrees, since it is shaded as one.
    void guess(double most_fold) {
        const auto is_level = [&](uint32_t side) { return is_seamless(side) && mesh_.fold_at(side) < 0.05; };
        for (const std::vector<uint32_t>& set : face_sets(mesh_, mesh_.face_list(), is_level)) try_polygon(set);
        std::vector<std::pair<double, uint32_t>> diagonals;
        for (const uint32_t side : NumberRun{0, mesh_.side_count()})
            if (side < mesh_.twin(side) && !taken_[mesh_.face_of(side)] && mesh_.fold_at(side) <= most_fold)
                if (const double cost = quad_cost(side); cost < infinity) diagonals.emplace_back(cost, side);
        std::ranges::sort(diagonals);
        for (const auto& [cost, side] : diagonals) {
            const std::array pair{mesh_.face_of(side), mesh_.face_of(mesh_.twin(side))};
            if (!taken_[pair[0]] && !taken_[pair[1]]) take(pair, *quad_on(side));
        }
    }

    Polygons finish() {
        for (const uint32_t face : mesh_.faces()) {
            if (!taken_[face]) out_.keep(face);
            if (rings_[face].empty()) continue;
            CornerRing ring;
            for (const uint32_t side : rings_[face]) ring.push_back(out_.corner(side));
            out_.add_piece(face, std::move(ring));
        }
        return out_.take_shape();
    }

private:
    bool is_seamless(uint32_t side) const {
        const uint32_t twin = mesh_.twin(side);
        if (twin == Topology::none || mesh_.is_hard(side)) return false;
        const auto same = [&](uint32_t a, uint32_t b) {
            return glm::distance(out_.corner(a).uv, out_.corner(b).uv) < 1e-5f &&
                   out_.corner(a).color == out_.corner(b).color;
        };
        return mesh_.shape.faces[mesh_.face_of(side)].material == mesh_.shape.faces[mesh_.face_of(twin)].material &&
               same(side, mesh_.next(twin)) && same(twin, mesh_.next(side));
    }

    /// The corners of `sides` as a face of their own.
    const Face& lay_out(std::span<const uint32_t> sides) {
        scratch_.vertices.clear();
        scratch_.indices.clear();
        for (const uint32_t side : sides) {
            scratch_.indices.push_back(static_cast<uint32_t>(scratch_.vertices.size()));
            scratch_.vertices.push_back(mesh_.place(mesh_.from(side)));
        }
        scratch_.faces = {{.count = static_cast<uint32_t>(sides.size())}};
        return scratch_.faces[0];
    }

    /// Whether the triangle of `side` and its twin's, carried on, agree about the far corner of the second.
    bool continues_evenly(uint32_t side) const {
        const FaceCorner far = out_.corner(mesh_.previous(mesh_.twin(side)));
        return glm::distance(out_.hem(side).uv_at(out_.place(far)), Vec2(far.uv)) < 0.004 &&
               far.color == out_.corner(side).color && far.color == out_.corner(mesh_.twin(side)).color &&
               far.color == out_.corner(mesh_.previous(side)).color;
    }

    /// The quad with `side` as its diagonal, if it is convex and is drawn as these two triangles are.
    std::optional<std::array<uint32_t, 4>> quad_on(uint32_t side) {
        const uint32_t twin = mesh_.twin(side);
        const std::array quad{side, mesh_.previous(twin), twin, mesh_.previous(side)};
        const Face& face = lay_out(quad);
        const Vec3 normal = direction_of(scratch_.area_normal(face));
        if (!has_area(normal) || !is_strictly_convex(face, normal)) return std::nullopt;
        corners_.clear();
        triangulate(scratch_, face, normal, 0, corners_);
        if (corners_[2] == 2 || (mesh_.fold_at(side) < 0.05 && continues_evenly(side))) return quad;
        // Where the diagonals are as long as each other, rounding decides, and there was no telling in the file either.
        const double ratio = glm::length(mesh_.run(side)) / glm::distance(scratch_.vertices[1], scratch_.vertices[3]);
        return mesh_.fold_at(side) < 0.05 && ratio < 1.001 &&
                       !CornerLook::of(mesh_.shape.faces[mesh_.face_of(side)]).painted
                   ? std::optional(quad)
                   : std::nullopt;
    }

    bool is_strictly_convex(const Face& face, const Vec3& normal) const {
        for (uint32_t k = 0; k < face.count; ++k)
            if (turn_at(face, k, normal) < 1e-3) return false;
        return true;
    }
    /// The sine of the turn after corner `k` of the laid out face.
    double turn_at(const Face& face, uint32_t k, const Vec3& normal) const {
        const auto at = [&](uint32_t j) { return scratch_.vertices[j % face.count]; };
        return glm::dot(glm::cross(direction_of(at(k + 1) - at(k)), direction_of(at(k + 2) - at(k + 1))), normal);
    }

    /// Lower for a squarer quad, and for triangles that follow each other in the file.
    double quad_cost(uint32_t side) {
        if (!is_seamless(side) || !quad_on(side)) return infinity;
        double cost = mesh_.face_of(mesh_.twin(side)) == mesh_.face_of(side) + 1 ? 0 : 2;
        for (uint32_t k = 0; k < 4; ++k) cost += 1 - turn_at(scratch_.faces[0], k, mesh_.normal(mesh_.face_of(side)));
        return cost + mesh_.fold_at(side) / 45;
    }

    /// The sides round these triangles, if they make one polygon with no vertex inside it.
    std::vector<uint32_t> outline_of(const std::vector<uint32_t>& set) const {
        const auto on_outline = [&](uint32_t side) {
            return mesh_.twin(side) == Topology::none ||
                   !std::ranges::binary_search(set, mesh_.face_of(mesh_.twin(side)));
        };
        std::vector<uint32_t> all;
        for (const uint32_t face : set)
            for (const uint32_t side : mesh_.sides_of(face))
                if (on_outline(side)) all.push_back(side);
        if (all.size() != set.size() + 2) return {};
        std::vector<uint32_t> sides{all[0]};
        for (uint32_t side = all[0]; (side = next_on_outline(mesh_, side, on_outline)) != all[0];)
            sides.push_back(side);
        return sides.size() == all.size() ? sides : std::vector<uint32_t>();
    }

    /// A flat patch with no vertex inside it was one polygon, unless it is a row of quads.
    void try_polygon(const std::vector<uint32_t>& set) {
        const std::vector<uint32_t> sides = set.size() < 3 ? std::vector<uint32_t>() : outline_of(set);
        if (sides.empty()) return;
        size_t quads = 0;
        for (size_t k = 0; k < set.size(); ++k) {
            for (const uint32_t side : mesh_.sides_of(set[k])) {
                if (mesh_.twin(side) == Topology::none ||
                    !std::ranges::binary_search(set, mesh_.face_of(mesh_.twin(side))))
                    continue;
                if (!is_seamless(side) || !continues_evenly(side)) return;
                quads += k % 2 == 0 && mesh_.face_of(mesh_.twin(side)) == set[k] + 1 && quad_on(side);
            }
        }
        const Face& face = lay_out(sides);
        if (draws_true(scratch_, face) && (2 * quads < set.size() || is_strictly_convex(face, mesh_.normal(set[0]))))
            take(set, sides);
    }

    void take(std::span<const uint32_t> faces, std::span<const uint32_t> sides) {
        for (const uint32_t face : faces) taken_[face] = true;
        rings_[faces[0]].assign(sides.begin(), sides.end());
    }

    const Topology& mesh_;
    Remesher out_;
    std::vector<std::vector<uint32_t>> rings_;  ///< For the first triangle of each polygon, the sides at its corners.
    std::vector<bool> taken_;
    Polygons scratch_;
    std::vector<uint32_t> corners_;
};

}  // namespace

Polygons with_polygons_recovered(const Polygons& triangles, double smooth_angle, std::span<const uint32_t> polygons) {
    const Topology mesh(triangles);
    Recovery recovery(mesh);
    polygons.empty() ? recovery.guess(std::clamp(smooth_angle, 1.0, 45.0)) : recovery.follow(polygons);
    return recovery.finish();
}

float shade_like(Polygons& shape, std::span<const Vec3> normals) {
    constexpr size_t most_compared = 64;
    const Topology mesh(shape);
    const auto alike = [&](uint32_t a, uint32_t b) { return glm::dot(normals[a], normals[b]) > 0.9999; };
    const auto cosine = [&](uint32_t a, uint32_t b) {
        return glm::dot(mesh.normal(mesh.face_of(a)), mesh.normal(mesh.face_of(b)));
    };
    // Visits each corner at a point with those before it, or where there are very many with some of them.
    const auto for_each_pair = [&](uint32_t point, const auto& visit) {
        const std::span<const uint32_t> sides = mesh.sides_from(point);
        for (size_t k = 0; k < sides.size(); ++k)
            for (size_t j = 0; j < std::min(k, most_compared); ++j) visit(sides[j], sides[k]);
    };
    const NumberRun points{0, static_cast<uint32_t>(shape.vertices.size())};
    double least = 1;
    for (const uint32_t point : points)
        for_each_pair(point, [&](uint32_t a, uint32_t b) {
            if (alike(a, b)) least = std::min(least, cosine(a, b));
        });
    const double widest = glm::degrees(std::acos(std::max(least, -1.0)));
    const double degrees = widest < 1 ? 0 : std::min(std::ceil(widest + 0.01), 180.0);

    std::vector<Vec3> vertices;
    std::vector<uint32_t> indices(shape.indices.size(), Topology::none);
    for (const uint32_t point : points) {
        bool splits = false;
        for_each_pair(point, [&](uint32_t a, uint32_t b) {
            splits |= degrees > 0 && !alike(a, b) && cosine(a, b) > std::cos(glm::radians(degrees + 0.01));
        });
        const std::span<const uint32_t> sides = mesh.sides_from(point);
        for (size_t k = 0; k < sides.size(); ++k) {
            const auto earlier = sides.first(std::min(k, most_compared));
            const auto same =
                std::ranges::find_if(earlier, [&](uint32_t other) { return !splits || alike(other, sides[k]); });
            indices[sides[k]] = same != earlier.end() ? indices[*same] : static_cast<uint32_t>(vertices.size());
            if (same == earlier.end()) vertices.push_back(mesh.place(point));
        }
    }
    shape.vertices = std::move(vertices);
    shape.indices = std::move(indices);
    return static_cast<float>(degrees);
}

}  // namespace trowel
