#include "engine/texturing/wrap.h"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <queue>

#include "engine/core/parallel.h"
#include "engine/texturing/fit.h"

namespace trowel {
namespace {

/// The texel at a point of the face's outline. UVs of its own run straight from corner to corner.
Vec2 texel_on_outline(const TexturedFace& on, const Vec3& point) {
    if (!on.has_own_uvs()) return on.face.uv.texel(point);
    double nearest = infinity;
    Vec2 texel(0);
    for (uint32_t k = 0; k < on.face.count; ++k) {
        const uint32_t next = (k + 1) % on.face.count;
        const Vec3 from = on.shape.corner(on.face, k), along = on.shape.corner(on.face, next) - from;
        const double share =
            std::clamp(glm::dot(point - from, along) / std::max(glm::dot(along, along), 1e-30), 0.0, 1.0);
        const double distance = glm::distance(from + along * share, point);
        if (distance < nearest) texel = glm::mix(on.texel(k), on.texel(next), share);
        nearest = std::min(nearest, distance);
    }
    return texel;
}

/// The face's projection, corrected to be exact along `edge` where it only comes close to UVs of the face's own.
Projection projection_along(const TexturedFace& on, const std::array<Vec3, 2>& edge) {
    Projection result = on.projection();
    if (!on.has_own_uvs()) return result;
    const Vec2 start = texel_on_outline(on, edge[0]), run = result.texel(edge[1]) - result.texel(edge[0]);
    if (glm::length(run) < 1e-9) return result;
    const Vec2 error = texel_on_outline(on, edge[1]) - start - run;
    if (glm::length(error) > 1e-9)
        result = remapped(result, {Mat2(1) + glm::outerProduct(error, run) / glm::dot(run, run)});
    result.offset += start - result.texel(edge[0]);
    return result;
}

/// The turn about `hinge` that takes the unit normal `from` to `to`. A bent face's normal need not be square to it.
Transform fold(const Ray& hinge, const Vec3& from, const Vec3& to) {
    const auto frame = [&](const Vec3& normal) {
        const Vec3 across = glm::normalize(glm::cross(hinge.direction, normal));
        return Mat3(hinge.direction, across, glm::cross(hinge.direction, across));
    };
    const Mat3 turn = frame(to) * glm::transpose(frame(from));
    return {turn, hinge.origin - turn * hinge.origin};
}

bool parallel(const Vec3& a, const Vec3& b) {
    return glm::length(glm::cross(a, b)) < 1e-6;
}

bool joined_along(const TexturedFace& a, const TexturedFace& b, const std::array<Vec3, 2>& edge) {
    return std::ranges::all_of(edge, [&](const Vec3& end) {
        return glm::distance(texel_on_outline(a, end), texel_on_outline(b, end)) < 0.05;
    });
}

/// Of each edge, in degrees of folding. With `keep_joins` a seam is only crossed where there is no other way.
std::vector<uint16_t> crossing_costs(std::span<const TexturedFace> faces, std::span<const Vec3> normals,
                                     const Adjacency& adjacency, bool keep_joins) {
    constexpr int upright_bonus = 45, seam_penalty = 1000;
    std::vector<uint16_t> costs(adjacency.edges().size());
    parallel_for(costs.size(), 1024, [&](size_t k) {
        const Adjacency::Edge& edge = adjacency.edges()[k];
        const double cosine = std::clamp(glm::dot(normals[edge.a], normals[edge.b]), -1.0, 1.0);
        const auto fold = static_cast<int>(cosine == 0 ? 90 : std::lround(glm::degrees(std::acos(cosine))));
        const auto [from, to] = adjacency.side_of(edge);
        const Vec3 side = to - from;
        const bool upright = side.x * side.x + side.z * side.z < 1e-12 * side.y * side.y;
        // Faces that lie back to back may match along one of their edges by chance.
        const bool seam =
            keep_joins && (cosine < -0.999 || !joined_along(faces[edge.a], faces[edge.b], adjacency.ends_of(edge)));
        costs[k] = static_cast<uint16_t>(std::max(fold - (upright ? upright_bonus : 0), 0) + (seam ? seam_penalty : 0));
    });
    return costs;
}

/// Visits faces over shared edges, the cheapest first. Walks over separate sets of faces may run at once.
class Walker {
public:
    Walker(const Adjacency& adjacency, std::vector<uint16_t> costs, size_t faces)
        : adjacency_(adjacency), costs_(std::move(costs)), to_beat_(faces, ~0u) {}

    /// Calls `visit(face, from)` once for each other face that is joined to `start`, with an earlier one next to it.
    void walk(uint32_t start, const auto& visit) {
        // The cost, and then the order in which the faces were reached, which makes ties go breadth first.
        using Crossing = std::pair<uint64_t, uint32_t>;
        std::priority_queue<Crossing, std::vector<Crossing>, std::greater<>> crossings;
        std::vector<uint32_t> order;
        const auto reach = [&](uint32_t face) {
            to_beat_[face] = 0;
            for (const auto& [other, edge] : adjacency_.of(face)) {
                if (costs_[edge] + 1u >= to_beat_[other]) continue;
                to_beat_[other] = costs_[edge] + 1u;
                crossings.emplace(uint64_t{costs_[edge]} << 32 | order.size(), other);
            }
            order.push_back(face);
        };
        for (reach(start); !crossings.empty();) {
            const auto [rank, face] = crossings.top();
            crossings.pop();
            if (to_beat_[face] == 0) continue;
            visit(face, order[static_cast<uint32_t>(rank)]);
            reach(face);
        }
    }

private:
    const Adjacency& adjacency_;
    const std::vector<uint16_t> costs_;
    std::vector<uint32_t> to_beat_;  ///< One more than the cheapest way to each face so far, or 0 once it is reached.
};

/// `from` and `to` are the faces' normals.
Projection folded_onto(const TexturedFace& source, const TexturedFace& target, const Vec3& from, const Vec3& to) {
    const auto edge = shared_edge(source, target);
    const Projection start = (edge ? projection_along(source, *edge) : source.projection()).usable_on(from);
    const Vec3 here = source.shape.center(source.face), there = target.shape.center(target.face);
    if (parallel(from, to)) {
        if (glm::dot(from, to) > 0) return start;
        // Back to back: as if it were walked round to the other side, still upright.
        return start.carried(fold({(here + there) / 2.0, flat_on(from).v_axis}, from, to));
    }
    const Vec3 along = glm::normalize(glm::cross(from, to)), across = glm::cross(along, from);
    Ray hinge{here + across * (glm::dot(there - here, to) / glm::dot(across, to)), along};
    if (const Vec3 shared = edge ? glm::normalize((*edge)[1] - (*edge)[0]) : from;
        !parallel(shared, from) && !parallel(shared, to))
        hinge = {(*edge)[0], shared};
    Projection folded = start.carried(fold(hinge, from, to));
    // So that typing a rotation of 0 stands it upright on its new face.
    const double turned = rotation_on(folded.u_axis, to);
    folded.rotation =
        glm::dot(glm::cross(folded.u_axis, folded.v_axis), to) < 0 ? turned : glm::mod(360 - turned, 360.0);
    return folded;
}

}  // namespace

Projection wrapped(const TexturedFace& source, const TexturedFace& target) {
    return folded_onto(source, target, source.normal(), target.normal());
}

Projection copied(const TexturedFace& source, const TexturedFace& target) {
    const Projection projection = source.projection();
    return projection.usable_on(target.normal()) == projection ? projection : wrapped(source, target);
}

bool seamless(const TexturedFace& a, const TexturedFace& b) {
    const auto edge = shared_edge(a, b);
    return edge && joined_along(a, b, *edge);
}

std::vector<Face> wrapped_over(std::span<const TexturedFace> faces, size_t first, bool keep_joins) {
    const Adjacency adjacency(faces);
    std::vector<Vec3> normals(faces.size());
    parallel_for(faces.size(), 1024, [&](size_t k) { normals[k] = faces[k].normal(); });
    Walker walker(adjacency, crossing_costs(faces, normals, adjacency, keep_joins), faces.size());
    std::vector<Face> result(faces.size());
    std::vector<uint8_t> kept(faces.size());
    // A set takes from no other face outside it than `first`, which stays as it is.
    adjacency.for_each_set([&](std::span<const uint32_t> set) {
        const uint32_t start = std::ranges::binary_search(set, first) ? static_cast<uint32_t>(first) : set[0];
        kept[start] = start == first;
        result[start] = kept[start] ? faces[start].face : faces[start].projected(wrapped(faces[first], faces[start]));
        walker.walk(start, [&](uint32_t index, uint32_t from) {
            const TexturedFace &target = faces[index], source{faces[from].shape, result[from], faces[from].tile};
            kept[index] = keep_joins && kept[from] && seamless(source, target);
            result[index] = kept[index] ? target.face
                                        : target.projected(folded_onto(source, target, normals[from], normals[index]));
        });
    });
    return result;
}

}  // namespace trowel
