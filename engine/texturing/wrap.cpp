#include "engine/texturing/wrap.h"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <numeric>
#include <queue>
#include <utility>

#include "engine/core/parallel.h"
#include "engine/geometry/box_tree.h"
#include "engine/texturing/fit.h"

namespace trowel {
namespace {

/// Edges this close count as one. Imported brushes meet less exactly than those made here.
constexpr double edge_tolerance = 0.01;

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

Box box_of(const TexturedFace& on) {
    Box box;
    for (const uint32_t index : on.shape.indices_of(on.face)) box.add(on.shape.vertices[index]);
    return box.grown(edge_tolerance);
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

/// Which faces share an edge, and what it costs to cross it.
class Borders {
public:
    struct Border {
        uint32_t other, cost;
    };

    Borders(std::span<const TexturedFace> faces, bool keep_joins) : starts_(faces.size() + 1) {
        // Faces are found a run of one shape at a time, which takes a far smaller tree.
        constexpr uint32_t longest_run = 16;
        std::vector<Box> boxes(faces.size());
        parallel_for(faces.size(), 1024, [&](size_t k) { boxes[k] = box_of(faces[k]); });
        std::vector<uint32_t> runs;
        std::vector<Box> run_boxes;
        for (uint32_t k = 0; k < faces.size(); ++k) {
            if (k == 0 || &faces[k].shape != &faces[k - 1].shape || k - runs.back() == longest_run) {
                runs.push_back(k);
                run_boxes.emplace_back();
            }
            run_boxes.back().add(boxes[k]);
        }
        runs.push_back(static_cast<uint32_t>(faces.size()));
        BoxTree tree;
        for (uint32_t run = 0; run < run_boxes.size(); ++run) tree.set(run, run_boxes[run]);
        tree.settle();

        std::vector<std::vector<std::pair<uint32_t, Border>>> found(run_boxes.size());
        parallel_for(found.size(), 64, [&](size_t run) {
            const auto meet = [&](uint32_t other_run) {
                for (uint32_t a = runs[run]; a < runs[run + 1] && other_run >= run; ++a) {
                    if (!boxes[a].touches(run_boxes[other_run])) continue;
                    for (uint32_t b = std::max(runs[other_run], a + 1); b < runs[other_run + 1]; ++b)
                        if (const auto edge =
                                boxes[a].touches(boxes[b]) ? shared_edge(faces[a], faces[b]) : std::nullopt)
                            found[run].push_back({a, {b, crossing_cost(faces[a], faces[b], *edge, keep_joins)}});
                }
            };
            tree.search([&](const Box& box) { return run_boxes[run].touches(box); }, meet);
        });
        const auto for_each_way = [&](const auto& visit) {
            for (const auto& of_run : found) {
                for (const auto& [face, border] : of_run) {
                    visit(face, border);
                    visit(border.other, Border{face, border.cost});
                }
            }
        };
        for_each_way([&](uint32_t face, const Border&) { ++starts_[face]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        borders_.resize(starts_.back());
        for_each_way([&](uint32_t face, const Border& border) { borders_[--starts_[face]] = border; });
    }

    std::span<const Border> of(size_t face) const {
        return std::span(borders_).subspan(starts_[face], starts_[face + 1] - starts_[face]);
    }

private:
    std::vector<size_t> starts_;
    std::vector<Border> borders_;
};

}  // namespace

std::optional<std::array<Vec3, 2>> shared_edge(const TexturedFace& a, const TexturedFace& b) {
    std::optional<std::array<Vec3, 2>> longest;
    double most = edge_tolerance;
    const Box around = box_of(b);
    for (uint32_t i = 0; i < a.face.count; ++i) {
        const Vec3 &start = a.shape.corner(a.face, i), &end = a.shape.corner(a.face, i + 1 < a.face.count ? i + 1 : 0);
        // Most edges miss the other face's box, or only end in it.
        const Vec3 overlap = glm::min(glm::max(start, end), around.max) - glm::max(glm::min(start, end), around.min);
        if (std::min({overlap.x, overlap.y, overlap.z}) < 0 ||
            std::max({overlap.x, overlap.y, overlap.z}) < 2 * edge_tolerance)
            continue;
        const double length = glm::distance(start, end);
        const Ray line{start, (end - start) / length};
        const auto along = [&](uint32_t corner) -> std::optional<double> {
            const Vec3& point = b.shape.corner(b.face, corner);
            const double distance = glm::dot(point - start, line.direction);
            const Vec3 off = point - line.at(distance);
            return glm::dot(off, off) < edge_tolerance * edge_tolerance ? std::optional(distance) : std::nullopt;
        };
        std::optional<double> to = along(b.face.count - 1);
        for (uint32_t j = 0; j < b.face.count; ++j) {
            const std::optional<double> from = std::exchange(to, along(j));
            if (!from || !to) continue;
            const double low = std::max(std::min(*from, *to), 0.0), high = std::min(std::max(*from, *to), length);
            if (high - low <= most) continue;
            most = high - low;
            longest = {line.at(low), line.at(high)};
        }
    }
    return longest;
}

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
    if (edge) {
        const Vec3 along = glm::normalize((*edge)[1] - (*edge)[0]);
        if (!parallel(along, from) && !parallel(along, to)) return start.carried(fold({(*edge)[0], along}, from, to));
    }
    const Vec3 along = glm::normalize(glm::cross(from, to)), across = glm::cross(along, from);
    return start.carried(fold({here + across * (glm::dot(there - here, to) / glm::dot(across, to)), along}, from, to));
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
    const Borders borders(faces, keep_joins);
    // The cost of crossing, and then the order in which the faces were reached, which makes ties go breadth first.
    using Crossing = std::array<uint32_t, 3>;
    std::priority_queue<Crossing, std::vector<Crossing>, std::greater<>> crossings;
    std::vector<Reached> order;
    order.reserve(faces.size());
    std::vector<bool> done(faces.size());
    std::vector<uint32_t> cheapest(faces.size(), ~0u);
    const auto reach = [&](size_t face, size_t from) {
        done[face] = true;
        for (const auto& [other, cost] : borders.of(face)) {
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
