#include "engine/modelling/planar.h"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/geometry/triangulate.h"

namespace trowel {
namespace {

using Loops = std::vector<std::vector<uint32_t>>;

/// Follows the links, always turning as far left as it can.
Loops loops_of(std::span<const Vec2> points, const std::vector<PointLink>& links) {
    using Way = std::tuple<uint32_t, double, uint32_t>;
    const auto way = [&](uint32_t from, uint32_t to) {
        return Way(from, std::atan2(points[to].y - points[from].y, points[to].x - points[from].x), to);
    };
    std::vector<Way> ways;
    ways.reserve(links.size());
    for (const auto& [from, to] : links) ways.push_back(way(from, to));
    std::ranges::sort(ways);
    std::vector<bool> taken(ways.size());
    Loops loops;
    for (size_t start = 0; start < ways.size(); ++start) {
        if (taken[start]) continue;
        std::vector<uint32_t>& loop = loops.emplace_back();
        size_t at = start;
        do {
            if (taken[at]) return {};
            taken[at] = true;
            const auto [from, angle, to] = ways[at];
            loop.push_back(from);
            auto after = std::ranges::lower_bound(ways, way(to, from));
            if (after == ways.begin() || std::get<0>(after[-1]) != to)
                after = std::ranges::lower_bound(ways, Way(to, infinity, 0));
            if (after == ways.begin() || std::get<0>(after[-1]) != to) return {};
            at = after - ways.begin() - 1;
        } while (at != start);
    }
    return loops;
}

/// Sweeps down the plane and links each point that nothing leads down to with the last point above it. After a sweep
/// each way, no region has a hole or touches itself. With `every`, it also cuts across after so many points.
void add_diagonals(std::span<const Vec2> points, std::vector<PointLink>& links, size_t every) {
    struct Crossing {
        uint32_t top, bottom;
        bool filled_on_right;
        uint32_t last_on_right;
    };
    std::set<PointLink> known(links.begin(), links.end());
    std::vector<std::vector<Crossing>> starting(points.size());
    std::vector<uint32_t> order;
    for (const auto& [from, to] : known) {
        order.push_back(from);
        if (points[from].y > points[to].y) {
            starting[from].push_back({from, to, true, from});
        } else if (!known.contains({to, from})) {
            starting[to].push_back({to, from, false, to});
        }
    }
    order.erase(std::unique(order.begin(), order.end()), order.end());
    std::ranges::sort(order, std::greater(), [&](uint32_t point) { return points[point].y; });

    std::vector<Crossing> crossings;
    size_t since = 0;
    for (const uint32_t point : order) {
        const auto link_to = [&](const Crossing& wall) {
            const uint32_t other = wall.last_on_right;
            if (!wall.filled_on_right || known.contains({other, point}) || !known.insert({point, other}).second) return;
            links.insert(links.end(), {{point, other}, {other, point}});
            since = 0;
        };
        const bool due = every > 0 && ++since > every;
        const size_t ended = std::erase_if(crossings, [&](const Crossing& crossing) {
            if (crossing.bottom == point && due) link_to(crossing);
            return crossing.bottom == point;
        });
        Crossing* left = nullptr;
        double nearest = -infinity;
        for (Crossing& crossing : crossings) {
            const Vec2 &top = points[crossing.top], &bottom = points[crossing.bottom];
            const double x = glm::mix(top.x, bottom.x, (top.y - points[point].y) / (top.y - bottom.y));
            if (x >= points[point].x || x <= nearest) continue;
            nearest = x;
            left = &crossing;
        }
        if (left && (ended == 0 || due)) link_to(*left);
        if (left) left->last_on_right = point;
        crossings.insert(crossings.end(), starting[point].begin(), starting[point].end());
    }
}

bool are_faces(Polygons& shape, const Loops& loops, const Vec3& normal) {
    return !loops.empty() && std::ranges::all_of(loops, [&](std::vector<uint32_t> loop) {
        if (loop.size() < 3) return false;
        shape.add_face({}, loop);
        std::ranges::sort(loop);
        return std::ranges::adjacent_find(loop) == loop.end() &&
               glm::dot(shape.area_normal(shape.faces.back()), normal) > 1e-6 && draws_true(shape, shape.faces.back());
    });
}

}  // namespace

std::vector<Vec2> flattened(std::span<const Vec3> points, const Vec3& normal) {
    const Vec3 across = glm::normalize(glm::cross(unit_axis((major_axis(normal) + 1) % 3), normal));
    const Vec3 along = glm::cross(normal, across);
    std::vector<Vec2> flat(points.size());
    for (size_t k = 0; k < points.size(); ++k) flat[k] = {glm::dot(points[k], across), glm::dot(points[k], along)};
    return flat;
}

double depth_in(std::span<const Vec2> outline, const Vec2& point) {
    double distance = infinity;
    bool inside = false;
    for (size_t k = 0; k < outline.size(); ++k) {
        const Vec2 &a = outline[k], &b = outline[(k + 1) % outline.size()];
        distance = std::min(distance, glm::distance(point, glm::mix(a, b, nearest_share(a, b, point))));
        if ((a.y > point.y) != (b.y > point.y) && (turn_of(a, b, point) > 0) == (b.y > a.y)) inside = !inside;
    }
    return inside ? distance : -distance;
}

bool is_convex(const Polygons& shape, const Face& face, const Vec3& normal) {
    for (uint32_t k = 0; k < face.count; ++k) {
        const Vec3 &a = shape.corner(face, k), &b = shape.corner(face, (k + 1) % face.count),
                   &c = shape.corner(face, (k + 2) % face.count);
        if (glm::dot(glm::cross(b - a, c - b), normal) < -1e-6 * glm::distance(a, c)) return false;
    }
    return true;
}

bool is_flat(const Polygons& shape, const Face& face) {
    const std::optional<Plane> plane = shape.plane(face);
    return plane && std::ranges::all_of(shape.indices_of(face), [&](uint32_t vertex) {
               return std::abs(plane->distance(shape.vertices[vertex])) <= flatness_tolerance;
           });
}

bool draws_true(const Polygons& shape, const Face& face) {
    const Vec3 area = shape.area_normal(face);
    if (!has_area(area)) return false;
    std::vector<uint32_t> corners;
    triangulate(shape, face, glm::normalize(area), 0, corners);
    for (size_t k = 0; k < corners.size(); k += 3) {
        const Vec3& a = shape.corner(face, corners[k]);
        const Vec3 part = glm::cross(shape.corner(face, corners[k + 1]) - a, shape.corner(face, corners[k + 2]) - a);
        if (glm::dot(part, area) < -1e-6 * glm::dot(area, area)) return false;
    }
    return true;
}

std::vector<uint32_t> sound_triangles(const Polygons& shape, const Face& face) {
    std::vector<uint32_t> corners;
    const Vec3 area = shape.area_normal(face);
    if (has_area(area)) triangulate(shape, face, glm::normalize(area), 0, corners);
    const auto next = [](size_t k) { return k - k % 3 + (k + 1) % 3; };
    const auto at = [&](size_t k) -> const Vec3& { return shape.corner(face, corners[k]); };
    // Whether the triangle's third corner lies on its side from `k`.
    const auto is_sliver = [&](size_t k) {
        const Vec3 &a = at(k), &b = at(next(k)), &c = at(next(next(k)));
        return glm::distance(c, glm::mix(a, b, nearest_share(a, b, c))) < weld_tolerance;
    };
    const auto has_sliver = [&](size_t k) { return is_sliver(k) || is_sliver(next(k)) || is_sliver(next(next(k))); };
    // Turns that side into the other diagonal of its two triangles, which leaves one sliver fewer each time.
    for (bool changed = face.count > 3; std::exchange(changed, false);) {
        for (size_t k = 0; k < corners.size(); ++k) {
            if (!is_sliver(k)) continue;
            for (size_t other = 0; other < corners.size(); ++other) {
                const uint32_t a = corners[k], b = corners[next(k)];
                if (corners[other] != b || corners[next(other)] != a) continue;
                corners[next(k)] = corners[next(next(other))];
                corners[next(other)] = corners[next(next(k))];
                if (has_sliver(k) || has_sliver(other)) {
                    corners[next(k)] = b;
                    corners[next(other)] = a;
                } else {
                    changed = true;
                }
                break;
            }
        }
    }
    return corners;
}

std::vector<std::vector<uint32_t>> regions_of(std::span<const Vec3> points, std::vector<PointLink> links,
                                              const Vec3& normal) {
    std::vector<Vec2> flat = flattened(points, normal);
    Polygons scratch{.vertices = {points.begin(), points.end()}};
    Loops loops = loops_of(flat, links);
    if (loops.empty() || are_faces(scratch, loops, normal)) return loops;
    // A slant that no grid follows gives each point a height of its own.
    for (Vec2& point : flat) point.y += point.x * 0.0318309886;
    for (const size_t every : {0, 16}) {
        for (int sweep = 0; sweep < 2; ++sweep) {
            add_diagonals(flat, links, sweep == 0 ? every : 0);
            for (Vec2& point : flat) point = -point;
        }
        loops = loops_of(flat, links);
        if (are_faces(scratch, loops, normal)) return loops;
    }
    return {};
}

}  // namespace trowel
