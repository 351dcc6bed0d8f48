#include "engine/geometry/line_work.h"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <queue>
#include <set>
#include <utility>

#include "engine/geometry/box_tree.h"

namespace trowel {
namespace {

using Line = std::array<uint32_t, 2>;

Line ordered(uint32_t a, uint32_t b) {
    return {std::min(a, b), std::max(a, b)};
}

Box bounds_of(std::span<const Vec3> points) {
    Box box;
    for (const Vec3& point : points) box.add(point);
    return box;
}

/// Finds points within a millionth of the whole's size, which covers the rounding of a model file.
class PointFinder {
public:
    explicit PointFinder(std::span<const Vec3> points)
        : points_(points), tolerance_(2e-6 * glm::length(bounds_of(points).size())), firsts_(points.size(), ~0u) {
        for (uint32_t k = 0; k < points.size(); ++k) tree_.set(k, {points[k], points[k]});
        tree_.settle();
        for (uint32_t k = 0; k < points.size(); ++k)
            if (firsts_[k] == ~0u)
                for_each_near({points[k], points[k]},
                              [&](uint32_t other) { firsts_[other] = std::min(firsts_[other], k); });
    }

    /// The first point at the same place.
    uint32_t first(uint32_t point) const { return firsts_[point]; }

    /// The places on the line between two points, in order and with both ends.
    std::vector<uint32_t> along(uint32_t from, uint32_t to) const {
        const Vec3 start = points_[from], span = points_[to] - start;
        const auto share = [&](uint32_t k) { return glm::dot(points_[k] - start, span) / glm::dot(span, span); };
        std::vector<uint32_t> stops = {from, to};
        for_each_near(bounds_of(std::array{start, points_[to]}), [&](uint32_t k) {
            if (first(k) == k && k != to && share(k) > 0 && share(k) < 1 &&
                glm::distance(start + span * share(k), points_[k]) <= tolerance_)
                stops.push_back(k);
        });
        std::ranges::sort(stops, {}, share);
        return stops;
    }

private:
    void for_each_near(const Box& box, const auto& visit) const {
        const Box reach = box.grown(tolerance_);
        tree_.search([&](const Box& other) { return reach.touches(other); },
                     [&](uint32_t k) {
                         if (reach.touches({points_[k], points_[k]})) visit(k);
                     });
    }

    std::span<const Vec3> points_;
    double tolerance_;
    std::vector<uint32_t> firsts_;
    BoxTree tree_;
};

/// A face where it meets a line.
struct Wing {
    Line line;
    Vec3 inward;  ///< Square to the line, and into the face.
};

bool is_feature(std::span<const Wing> wings, double cosine) {
    // Faces that lie on each other are where two solids touch, or the two sides of a sheet.
    std::vector<Vec3> single, doubled;
    for (const Wing& wing : wings) {
        const auto twin =
            std::ranges::find_if(single, [&](const Vec3& other) { return glm::dot(other, wing.inward) > 1 - 1e-9; });
        twin == single.end() ? single.push_back(wing.inward) : (doubled.push_back(*twin), void(single.erase(twin)));
    }
    if (single.empty() && doubled.size() > 2) return false;
    const std::vector<Vec3>& open = single.empty() ? doubled : single;
    return open.size() != 2 || -glm::dot(open[0], open[1]) < cosine;
}

std::vector<std::set<uint32_t>> neighbours_in(const LineWork& work) {
    std::vector<std::set<uint32_t>> neighbours(work.points.size());
    for (const auto& [a, b] : work.lines) neighbours[a].insert(b), neighbours[b].insert(a);
    return neighbours;
}

LineWork from_neighbours(std::vector<Vec3> points, std::span<const std::set<uint32_t>> neighbours) {
    LineWork work{std::move(points)};
    for (uint32_t a = 0; a < neighbours.size(); ++a)
        for (const uint32_t b : neighbours[a])
            if (a < b) work.lines.push_back({a, b});
    return merged(work);
}

/// Joins lines that run straight on.
LineWork straightened(const LineWork& work) {
    std::vector<std::set<uint32_t>> neighbours = neighbours_in(work);
    for (uint32_t middle = 0; middle < neighbours.size(); ++middle) {
        if (neighbours[middle].size() != 2) continue;
        const uint32_t a = *neighbours[middle].begin(), b = *neighbours[middle].rbegin();
        const Vec3& at = work.points[middle];
        if (glm::dot(glm::normalize(work.points[a] - at), glm::normalize(work.points[b] - at)) > -1 + 1e-8) continue;
        neighbours[middle].clear();
        for (const auto& [end, other] : {std::pair(a, b), {b, a}})
            neighbours[end].erase(middle), neighbours[end].insert(other);
    }
    return from_neighbours(work.points, neighbours);
}

/// A sum of squared distances, as a function of a point.
struct Quadric {
    Mat3 square{0};
    Vec3 linear{0};
    double constant = 0;

    static Quadric about(const Vec3& point, const Mat3& weights) {
        return {weights, -2.0 * (weights * point), glm::dot(point, weights * point)};
    }
    Quadric operator+(const Quadric& other) const {
        return {square + other.square, linear + other.linear, constant + other.constant};
    }
    double at(const Vec3& point) const { return glm::dot(point, square * point + linear) + constant; }
};

}  // namespace

LineWork feature_edges(const Polygons& faces, double degrees, std::span<const Line> loose) {
    const PointFinder finder(faces.vertices);
    std::vector<Wing> wings;
    for (const Face& face : faces.faces) {
        const Vec3 normal = faces.area_normal(face);
        const std::span<const uint32_t> corners = faces.indices_of(face);
        for (size_t k = 0; k < corners.size(); ++k) {
            const uint32_t from = finder.first(corners[k]), to = finder.first(corners[(k + 1) % corners.size()]);
            const Vec3 inward = glm::cross(normal, faces.vertices[to] - faces.vertices[from]);
            if (inward == Vec3(0)) continue;
            const std::vector<uint32_t> stops = finder.along(from, to);
            for (size_t stop = 1; stop < stops.size(); ++stop)
                wings.push_back({ordered(stops[stop - 1], stops[stop]), glm::normalize(inward)});
        }
    }
    std::ranges::sort(wings, {}, &Wing::line);
    LineWork work{faces.vertices};
    for (auto first = wings.begin(), last = first; first != wings.end(); first = last) {
        while (last != wings.end() && last->line == first->line) ++last;
        if (is_feature({first, last}, std::cos(glm::radians(degrees)))) work.lines.push_back(first->line);
    }
    for (const auto& [from, to] : loose) work.lines.push_back({finder.first(from), finder.first(to)});
    return straightened(merged(work));
}

LineWork merged(const LineWork& work) {
    LineWork result;
    std::map<std::array<double, 3>, uint32_t> numbers;
    const auto number_of = [&](const Vec3& point) {
        const auto [entry, is_new] = numbers.try_emplace({point.x, point.y, point.z}, result.points.size());
        if (is_new) result.points.push_back(point);
        return entry->second;
    };
    for (const auto& [from, to] : work.lines) {
        if (work.points[from] == work.points[to]) continue;
        const uint32_t first = number_of(work.points[from]);
        result.lines.push_back(ordered(first, number_of(work.points[to])));
    }
    std::ranges::sort(result.lines);
    result.lines.erase(std::unique(result.lines.begin(), result.lines.end()), result.lines.end());
    return result;
}

LineWork simplified(LineWork work, size_t max_points, size_t max_lines) {
    std::vector<Vec3>& points = work.points;
    std::vector<std::set<uint32_t>> neighbours = neighbours_in(work);
    // A point should stay on its lines, and less firmly where it is. A loose end has only that to hold it.
    std::vector<Quadric> errors(points.size());
    for (uint32_t a = 0; a < points.size(); ++a) {
        for (const uint32_t b : neighbours[a]) {
            const Vec3 way = glm::normalize(points[b] - points[a]);
            const Mat3 weights = Mat3(neighbours[a].size() == 1 ? 2 : 1.02) - glm::outerProduct(way, way);
            errors[a] = errors[a] + Quadric::about(points[a], weights * glm::distance(points[a], points[b]));
        }
    }
    // The cost, the point that stays, the one that goes, and how many merges those had seen between them.
    using Offer = std::tuple<double, uint32_t, uint32_t, uint32_t>;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
    std::vector<uint32_t> merges(points.size());
    const auto offer = [&](uint32_t a, uint32_t b) {
        const Quadric error = errors[a] + errors[b];
        offers.push(std::min(Offer{error.at(points[a]), a, b, merges[a] + merges[b]},
                             Offer{error.at(points[b]), b, a, merges[a] + merges[b]}));
    };
    for (const auto& [a, b] : work.lines) offer(a, b);
    for (size_t point_count = points.size(), line_count = work.lines.size();
         point_count > max_points || line_count > max_lines;) {
        const auto [cost, kept, gone, age] = offers.top();
        offers.pop();
        if (age != merges[kept] + merges[gone]) continue;
        for (const uint32_t other : std::exchange(neighbours[gone], {})) {
            neighbours[other].erase(gone);
            const bool is_new = other != kept && neighbours[other].insert(kept).second;
            is_new ? void(neighbours[kept].insert(other)) : void(--line_count);
        }
        point_count -= neighbours[kept].empty() ? 2 : 1;
        errors[kept] = errors[kept] + errors[gone];
        ++merges[kept], ++merges[gone];
        for (const uint32_t other : neighbours[kept]) offer(kept, other);
    }
    return from_neighbours(std::move(points), neighbours);
}

}  // namespace trowel
