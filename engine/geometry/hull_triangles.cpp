#include "engine/geometry/hull_triangles.h"

#include <algorithm>
#include <utility>

namespace trowel {
namespace {

/// Holds the triple product of lattice vectors.
__extension__ using Wide = __int128;
using LatticePoint = glm::vec<3, int64_t>;

constexpr int lattice_bits = 40;
constexpr uint32_t absent = ~0u;

/// Four points far apart, the last of which is behind the first three. Nothing if all are flat.
std::optional<std::array<uint32_t, 4>> first_tetrahedron(std::span<const Vec3> points,
                                                         std::span<const uint32_t> chosen) {
    const auto most = [&](const auto& measure) {
        return std::ranges::max(chosen, {}, [&](uint32_t index) { return measure(points[index]); });
    };
    const uint32_t a = most([&](const Vec3& point) { return glm::distance(point, points[chosen[0]]); });
    const uint32_t b = most([&](const Vec3& point) { return glm::distance(point, points[a]); });
    const auto across = [&](const Vec3& point) { return glm::cross(points[b] - points[a], point - points[a]); };
    const uint32_t c = most([&](const Vec3& point) { return glm::length(across(point)); });
    if (glm::length(across(points[c])) <= flatness_tolerance * glm::distance(points[a], points[b])) return std::nullopt;
    const Plane base = Plane::through(points[a], glm::normalize(across(points[c])));
    const uint32_t d = most([&](const Vec3& point) { return std::abs(base.distance(point)); });
    if (std::abs(base.distance(points[d])) <= flatness_tolerance) return std::nullopt;
    return base.distance(points[d]) < 0 ? std::array{a, b, c, d} : std::array{a, c, b, d};
}

class Quickhull {
public:
    Quickhull(std::span<const Vec3> points, std::span<const uint32_t> chosen, const std::array<uint32_t, 4>& start)
        : lattice_(points.size()), next_outside_(points.size()), facet_from_(points.size()) {
        Box box;
        for (const uint32_t index : chosen) box.add(points[index]);
        // A power of two keeps points of the grid exact.
        const double scale = std::ldexp(1.0, lattice_bits - 1 - std::ilogb(box.size()[major_axis(box.size())]));
        for (const uint32_t index : chosen) lattice_[index] = glm::round((points[index] - box.min) * scale);

        const auto [a, b, c, d] = start;
        facets_.reserve(32);
        add_facet({{a, b, c}, {1, 2, 3}});
        add_facet({{b, a, d}, {0, 3, 2}});
        add_facet({{c, b, d}, {0, 1, 3}});
        add_facet({{a, c, d}, {0, 2, 1}});
        for (const uint32_t index : chosen) file_point(index, 0);
        for (uint32_t facet = 0; facet < facets_.size(); ++facet)
            if (!facets_[facet].buried && facets_[facet].first_outside != absent) grow_from(facet);
    }

    std::vector<HullTriangle> triangles() const {
        std::vector<HullTriangle> kept;
        std::vector<uint32_t> renumbered(facets_.size());
        for (size_t facet = 0; facet < facets_.size(); ++facet) {
            renumbered[facet] = static_cast<uint32_t>(kept.size());
            if (!facets_[facet].buried) kept.push_back(facets_[facet]);
        }
        for (HullTriangle& triangle : kept)
            for (uint32_t& neighbour : triangle.neighbours) neighbour = renumbered[neighbour];
        return kept;
    }

private:
    struct Facet : HullTriangle {
        std::array<Wide, 3> normal;
        uint32_t first_outside = absent;  ///< Heads the list of the points in front of it that wait to be added.
        bool buried = false;
    };

    void add_facet(const HullTriangle& triangle) {
        const auto [a, b, c] = triangle.corners;
        const LatticePoint u = lattice_[b] - lattice_[a], v = lattice_[c] - lattice_[a];
        facets_.push_back({triangle,
                           {Wide{u.y} * v.z - Wide{u.z} * v.y, Wide{u.z} * v.x - Wide{u.x} * v.z,
                            Wide{u.x} * v.y - Wide{u.y} * v.x}});
    }

    Wide height(const Facet& facet, uint32_t point) const {
        const LatticePoint offset = lattice_[point] - lattice_[facet.corners[0]];
        return facet.normal[0] * offset.x + facet.normal[1] * offset.y + facet.normal[2] * offset.z;
    }

    /// Gives the point to a facet from `first` on that it is in front of. With none, it is inside for good.
    void file_point(uint32_t point, size_t first) {
        for (Facet& facet : std::span(facets_).subspan(first)) {
            if (height(facet, point) <= 0) continue;
            next_outside_[point] = std::exchange(facet.first_outside, point);
            return;
        }
    }

    /// Replaces all the facets that the farthest point in front of this one sees by a cone to that point.
    void grow_from(uint32_t start) {
        uint32_t apex = facets_[start].first_outside;
        for (uint32_t point = apex; point != absent; point = next_outside_[point])
            if (height(facets_[start], point) > height(facets_[start], apex)) apex = point;

        const auto first_new = static_cast<uint32_t>(facets_.size());
        seen_.assign(1, start);
        facets_[start].buried = true;
        for (size_t next = 0; next < seen_.size(); ++next) {
            const HullTriangle old = facets_[seen_[next]];
            for (size_t k = 0; k < 3; ++k) {
                Facet& beyond = facets_[old.neighbours[k]];
                if (beyond.buried) continue;
                if (height(beyond, apex) > 0) {
                    beyond.buried = true;
                    seen_.push_back(old.neighbours[k]);
                    continue;
                }
                const uint32_t from = old.corners[k], to = old.corners[(k + 1) % 3];
                facet_from_[from] = static_cast<uint32_t>(facets_.size());
                beyond.neighbours[std::ranges::find(beyond.corners, to) - beyond.corners.begin()] = facet_from_[from];
                add_facet({{from, to, apex}, {old.neighbours[k], absent, absent}});
            }
        }
        for (uint32_t facet = first_new; facet < facets_.size(); ++facet) {
            const uint32_t following = facet_from_[facets_[facet].corners[1]];
            facets_[facet].neighbours[1] = following;
            facets_[following].neighbours[2] = facet;
        }
        for (const uint32_t old : seen_)
            for (uint32_t point = facets_[old].first_outside; point != absent;)
                file_point(std::exchange(point, next_outside_[point]), first_new);
    }

    std::vector<LatticePoint> lattice_;
    std::vector<uint32_t> next_outside_;
    std::vector<uint32_t> facet_from_;  ///< By point on the horizon: the new facet whose base starts there.
    std::vector<uint32_t> seen_;
    std::vector<Facet> facets_;
};

}  // namespace

std::vector<HullTriangle> hull_triangles(std::span<const Vec3> points, std::span<const uint32_t> chosen) {
    const auto start = chosen.size() < 4 ? std::nullopt : first_tetrahedron(points, chosen);
    return start ? Quickhull(points, chosen, *start).triangles() : std::vector<HullTriangle>();
}

}  // namespace trowel
