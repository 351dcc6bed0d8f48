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

/// In degrees of folding.
uint32_t crossing_cost(const TexturedFace& a, const TexturedFace& b, const std::array<Vec3, 2>& edge, bool keep_joins) {
    constexpr int upright_bonus = 45, seam_penalty = 1000;
    const double fold = glm::degrees(std::acos(std::clamp(glm::dot(a.normal(), b.normal()), -1.0, 1.0)));
    const bool upright = parallel(glm::normalize(edge[1] - edge[0]), unit_axis(up_axis));
    return std::max(static_cast<int>(std::round(fold)) - (upright ? upright_bonus : 0), 0) +
           (keep_joins && !joined_along(a, b, edge) ? seam_penalty : 0);
}

}  // namespace

Projection wrapped(const TexturedFace& source, const TexturedFace& target) {
    const Vec3 from = source.normal(), to = target.normal();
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

Projection copied(const TexturedFace& source, const TexturedFace& target) {
    const Projection projection = source.projection();
    return projection.usable_on(target.normal()) == projection ? projection : wrapped(source, target);
}

bool seamless(const TexturedFace& a, const TexturedFace& b) {
    const auto edge = shared_edge(a, b);
    return edge && joined_along(a, b, *edge);
}

std::vector<Reached> walk_over(std::span<const TexturedFace> faces, size_t first, bool keep_joins) {
    const Adjacency adjacency(faces);
    std::vector<uint32_t> costs(adjacency.edges().size());
    parallel_for(costs.size(), 1024, [&](size_t k) {
        const Adjacency::Edge& edge = adjacency.edges()[k];
        costs[k] = crossing_cost(faces[edge.a], faces[edge.b], edge.ends, keep_joins);
    });
    // The cost of crossing, and then the order in which the faces were reached, which makes ties go breadth first.
    using Crossing = std::array<uint32_t, 3>;
    std::priority_queue<Crossing, std::vector<Crossing>, std::greater<>> crossings;
    std::vector<Reached> order;
    order.reserve(faces.size());
    std::vector<bool> done(faces.size());
    std::vector<uint32_t> cheapest(faces.size(), ~0u);
    const auto reach = [&](size_t face, size_t from) {
        done[face] = true;
        for (const auto& [other, edge] : adjacency.of(face)) {
            const uint32_t cost = costs[edge];
            if (done[other] || cost >= cheapest[other]) continue;
            cheapest[other] = cost;
            crossings.push({cost, static_cast<uint32_t>(order.size()), other});
        }
        order.push_back({face, from});
    };
    for (size_t start = first, unreached = 0; start < faces.size(); start = unreached) {
        for (reach(start, start); !crossings.empty();) {
            const auto [cost, from, face] = crossings.top();
            crossings.pop();
            if (!done[face]) reach(face, order[from].face);
        }
        while (unreached < faces.size() && done[unreached]) ++unreached;
    }
    return order;
}

std::vector<Face> wrapped_over(std::span<const TexturedFace> faces, size_t first, bool keep_joins) {
    const std::vector<Reached> order = walk_over(faces, first, keep_joins);
    std::vector<size_t> set_starts;
    for (size_t k = 0; k < order.size(); ++k)
        if (order[k].face == order[k].from) set_starts.push_back(k);

    std::vector<Face> result(faces.size());
    std::vector<uint8_t> kept(faces.size());
    // A connected set takes from no other face than `first`, which stays as it is.
    parallel_for(set_starts.size(), 16, [&](size_t set) {
        const size_t end = set + 1 < set_starts.size() ? set_starts[set + 1] : order.size();
        for (const auto& [index, from] : std::span(order).first(end).subspan(set_starts[set])) {
            const TexturedFace& target = faces[index];
            kept[index] = index == first || (keep_joins && kept[from] && seamless(faces[from], target));
            const TexturedFace source =
                index == from ? faces[first] : TexturedFace{faces[from].shape, result[from], faces[from].tile};
            result[index] = kept[index] ? target.face : target.projected(wrapped(source, target));
        }
    });
    return result;
}

}  // namespace trowel
