#include "engine/texturing/adjacency.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/core/parallel.h"
#include "engine/geometry/box_tree.h"

namespace trowel {
namespace {

/// Edges this close count as one. Imported brushes meet less exactly than those made here.
constexpr double edge_tolerance = 0.01;

Box box_of(const TexturedFace& on) {
    Box box;
    for (const uint32_t index : on.shape.indices_of(on.face)) box.add(on.shape.vertices[index]);
    return box.grown(edge_tolerance);
}

/// Ordered by their first face, and then by their second.
std::vector<Adjacency::Edge> find_edges(std::span<const TexturedFace> faces) {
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

    std::vector<std::vector<Adjacency::Edge>> found(run_boxes.size());
    parallel_for(found.size(), 64, [&](size_t run) {
        const auto meet = [&](uint32_t other_run) {
            for (uint32_t a = runs[run]; a < runs[run + 1] && other_run >= run; ++a) {
                if (!boxes[a].touches(run_boxes[other_run])) continue;
                for (uint32_t b = std::max(runs[other_run], a + 1); b < runs[other_run + 1]; ++b)
                    if (const auto ends = boxes[a].touches(boxes[b]) ? shared_edge(faces[a], faces[b]) : std::nullopt)
                        found[run].push_back({a, b, *ends});
            }
        };
        tree.search([&](const Box& box) { return run_boxes[run].touches(box); }, meet);
        std::ranges::sort(found[run], {}, [](const Adjacency::Edge& edge) { return std::pair(edge.a, edge.b); });
    });
    size_t count = 0;
    for (const auto& of_run : found) count += of_run.size();
    std::vector<Adjacency::Edge> edges;
    edges.reserve(count);
    for (const auto& of_run : found) edges.insert(edges.end(), of_run.begin(), of_run.end());
    return edges;
}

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

Adjacency::Adjacency(std::span<const TexturedFace> faces)
    : edges_(find_edges(faces)), starts_(faces.size() + 1), joins_(2 * edges_.size()) {
    for (const Edge& edge : edges_)
        for (const uint32_t face : {edge.a, edge.b}) ++starts_[face];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto k = static_cast<uint32_t>(edges_.size()); k-- > 0;) {
        joins_[--starts_[edges_[k].a]] = {edges_[k].b, k};
        joins_[--starts_[edges_[k].b]] = {edges_[k].a, k};
    }
}

}  // namespace trowel
