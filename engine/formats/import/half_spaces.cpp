#include "engine/formats/import/half_spaces.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/limits.h"
#include "engine/geometry/brush.h"

namespace trowel {
namespace {

constexpr uint32_t none = ~0u;
constexpr double whole_number_tolerance = 1e-3;
constexpr double shortest_edge = 0.01;

enum class Outcome { solid, empty, open, tangled };

/// Without the noise of intersecting: a coordinate that is all but a short decimal becomes it.
double denoised(double value) {
    const double rounded = static_cast<double>(static_cast<int64_t>(value * 1e6 + std::copysign(0.5, value))) / 1e6;
    return std::abs(value - rounded) < 1e-8 ? rounded : value;
}

/// Cuts a box down, a plane at a time. Faces share their corners throughout, so the result is closed however nearly
/// the planes meet in a point. It keeps its memory from brush to brush.
class Carver {
public:
    /// Corners within `tolerance` of a plane are taken to be on it.
    Outcome carve(std::span<const HalfSpace> sides, double tolerance) {
        if (!start(sides)) return Outcome::empty;
        for (uint32_t side = 0; side < sides.size(); ++side) {
            const Plane& plane = sides[side].plane;
            const auto repeats = [&](const HalfSpace& earlier) { return earlier.plane.coincides(plane); };
            if (axis_of(plane) >= 0 || std::ranges::any_of(sides.first(side), repeats)) continue;
            if (const Outcome outcome = cut(plane, side, tolerance); outcome != Outcome::solid) return outcome;
        }
        std::ranges::sort(rings_, {}, &Ring::side);
        return rings_.back().side == none ? Outcome::open : Outcome::solid;
    }

    /// Also says whether `rounds` moved a corner by more than noise, or merged two.
    std::pair<Polygons, bool> result(std::span<HalfSpace> sides, bool rounds) {
        bool altered = false;
        links_.resize(points_.size());
        finals_.resize(points_.size());
        for (const uint32_t corner : alive_) {
            links_[corner] = corner;
            for (int axis = 0; axis < 3; ++axis) {
                const double value = points_[corner][axis];
                const auto whole = static_cast<double>(static_cast<int32_t>(value + std::copysign(0.5, value)));
                const double gap = std::abs(value - whole);
                const bool snaps = gap < (rounds ? whole_number_tolerance : plane_tolerance);
                finals_[corner][axis] = snaps ? whole : denoised(value);
                altered |= snaps && gap > plane_tolerance;
            }
        }
        if (rounds) altered |= merge_close_corners();
        return {polygons(sides), altered};
    }

private:
    struct Ring {
        uint32_t side, first, count;
    };
    struct Crossing {
        uint32_t inner, outer, corner;
    };

    static int axis_of(const Plane& plane) {
        const Vec3& n = plane.normal;
        return n.y == 0 && n.z == 0 ? 0 : n.x == 0 && n.z == 0 ? 1 : n.x == 0 && n.y == 0 ? 2 : -1;
    }

    /// With the box of the sides that face along an axis, which for most brushes is all of them.
    bool start(std::span<const HalfSpace> sides) {
        static const Polygons cube = box_brush({Vec3(-1), Vec3(1)}, {});
        std::array<double, 6> reach;
        reach.fill(import_reach + 1);
        rings_.clear();
        for (uint32_t face = 0; face < 6; ++face) rings_.push_back({none, 4 * face, 4});
        for (uint32_t side = 0; side < sides.size(); ++side) {
            const Plane& plane = sides[side].plane;
            const int axis = axis_of(plane), face = axis < 0 ? 0 : 2 * axis + (plane.normal[axis] < 0);
            if (axis < 0 || !(plane.offset < reach[face] - weld_tolerance)) continue;
            reach[face] = plane.offset;
            rings_[face].side = side;
        }
        const Box box{{-reach[1], -reach[3], -reach[5]}, {reach[0], reach[2], reach[4]}};
        indices_ = cube.indices;
        points_.clear();
        for (int corner = 0; corner < 8; ++corner) points_.push_back(box.corner(corner));
        alive_ = {0, 1, 2, 3, 4, 5, 6, 7};
        return glm::all(glm::greaterThan(box.size(), Vec3(weld_tolerance)));
    }

    Outcome cut(const Plane& plane, uint32_t side, double tolerance) {
        heights_.resize(points_.size());
        bool any_inside = false, any_outside = false;
        for (const uint32_t corner : alive_) {
            const double height = plane.distance(points_[corner]);
            heights_[corner] = std::abs(height) <= tolerance ? 0 : height;
            any_inside |= height < -tolerance;
            any_outside |= height > tolerance;
        }
        if (!any_outside) return Outcome::solid;
        if (!any_inside) return Outcome::empty;

        std::swap(indices_, old_indices_);
        indices_.clear();
        crossings_.clear();
        rim_.clear();
        std::erase_if(rings_, [&](Ring& ring) { return !trim(ring); });
        std::erase_if(alive_, [&](uint32_t corner) { return heights_[corner] > 0; });
        return cap(side) ? Outcome::solid : Outcome::tangled;
    }

    /// Whether any of the face is left.
    bool trim(Ring& ring) {
        const std::span old = std::span(old_indices_).subspan(ring.first, ring.count);
        ring.first = static_cast<uint32_t>(indices_.size());
        size_t inside = 0;
        uint32_t from = old.back();
        for (const uint32_t to : old) {
            if (heights_[from] * heights_[to] < 0)
                indices_.push_back(heights_[from] < 0 ? crossing(from, to) : crossing(to, from));
            if (heights_[to] <= 0) indices_.push_back(to);
            inside += heights_[to] < 0;
            from = to;
        }
        ring.count = static_cast<uint32_t>(indices_.size()) - ring.first;
        if (inside == 0 || inside == ring.count) return inside > 0;
        from = indices_.back();
        for (const uint32_t to : std::span(indices_).subspan(ring.first)) {
            // An edge on the plane borders the cap, unless the face across it stays too.
            if (heights_[from] == 0 && heights_[to] == 0 && std::erase(rim_, std::pair(from, to)) == 0)
                rim_.emplace_back(to, from);
            from = to;
        }
        return true;
    }

    uint32_t crossing(uint32_t inner, uint32_t outer) {
        for (const Crossing& known : crossings_)
            if (known.inner == inner && known.outer == outer) return known.corner;
        const auto corner = static_cast<uint32_t>(points_.size());
        const double share = heights_[inner] / (heights_[inner] - heights_[outer]);
        points_.push_back(points_[inner] + (points_[outer] - points_[inner]) * share);
        heights_.push_back(0);
        alive_.push_back(corner);
        crossings_.push_back({inner, outer, corner});
        return corner;
    }

    /// Whether the edges that the cut left open make one loop.
    bool cap(uint32_t side) {
        if (rim_.size() < 3) return false;
        links_.resize(points_.size());
        for (const auto& [from, to] : rim_) links_[to] = none;
        for (const auto& [from, to] : rim_) links_[from] = to;
        rings_.push_back({side, static_cast<uint32_t>(indices_.size()), static_cast<uint32_t>(rim_.size())});
        uint32_t corner = rim_[0].first;
        for (size_t step = 0; step < rim_.size(); ++step) {
            indices_.push_back(corner);
            corner = std::exchange(links_[corner], none);
            if (corner == none) return false;
        }
        return corner == rim_[0].first;
    }

    uint32_t survivor(uint32_t corner) const {
        while (links_[corner] != corner) corner = links_[corner];
        return corner;
    }

    bool merge_close_corners() {
        const auto wholeness = [&](uint32_t corner) {
            const glm::ivec3 whole = glm::equal(finals_[corner], glm::round(finals_[corner]));
            return whole.x + whole.y + whole.z;
        };
        bool merged = false;
        for (const Ring& ring : rings_) {
            uint32_t from = indices_[ring.first + ring.count - 1];
            for (const uint32_t to : std::span(indices_).subspan(ring.first, ring.count)) {
                const uint32_t a = survivor(std::exchange(from, to)), b = survivor(to);
                const Vec3 edge = finals_[a] - finals_[b];
                if (a == b || glm::dot(edge, edge) >= shortest_edge * shortest_edge) continue;
                wholeness(a) < wholeness(b) ? links_[a] = b : links_[b] = a;
                merged = true;
            }
        }
        return merged;
    }

    Polygons polygons(std::span<HalfSpace> sides) {
        Polygons brush;
        brush.vertices.reserve(alive_.size());
        brush.indices.reserve(2 * (alive_.size() + rings_.size() - 2));
        brush.faces.reserve(rings_.size());
        numbers_.assign(points_.size(), none);
        for (HalfSpace& side : sides) side.used = false;
        for (const Ring& ring : rings_) {
            old_indices_.clear();
            uint32_t previous = survivor(indices_[ring.first + ring.count - 1]);
            for (const uint32_t corner : std::span(indices_).subspan(ring.first, ring.count))
                if (std::exchange(previous, survivor(corner)) != survivor(corner)) old_indices_.push_back(previous);
            if (old_indices_.size() < 3) continue;
            for (uint32_t& corner : old_indices_) {
                if (numbers_[corner] == none) {
                    numbers_[corner] = static_cast<uint32_t>(brush.vertices.size());
                    brush.vertices.push_back(finals_[corner]);
                }
                corner = numbers_[corner];
            }
            brush.add_face(sides[ring.side].look, old_indices_);
            sides[ring.side].used = true;
        }
        return brush;
    }

    std::vector<Vec3> points_, finals_;
    std::vector<double> heights_;  ///< Above the plane that is cutting.
    std::vector<uint32_t> alive_, indices_, old_indices_, numbers_;
    std::vector<uint32_t> links_;  ///< For each point: the next one around a cap, or the one that it is merged into.
    std::vector<Ring> rings_;
    std::vector<Crossing> crossings_;
    std::vector<std::pair<uint32_t, uint32_t>> rim_;
};

}  // namespace

std::optional<Plane> plane_through(const Vec3& first, const Vec3& second, const Vec3& third) {
    const Vec3 across = third - first, along = second - first, normal = glm::cross(across, along);
    const double squared = glm::dot(normal, normal);
    if (!(squared > 1e-24 * glm::dot(across, across) * glm::dot(along, along)) || !std::isfinite(squared))
        return std::nullopt;
    return Plane::through(first, normal / std::sqrt(squared));
}

Result<Polygons> intersect_half_spaces(std::span<HalfSpace> sides) {
    if (sides.size() < 4) return Error{"has under four faces"};
    if (sides.size() > limits::brush_faces) return Error{fmt::format("has more than {} faces", limits::brush_faces)};
    thread_local Carver carver;
    for (const double tolerance : {weld_tolerance, plane_tolerance, flatness_tolerance}) {
        const Outcome outcome = carver.carve(sides, tolerance);
        if (outcome == Outcome::tangled) continue;
        if (outcome == Outcome::empty) return Error{"has no volume"};
        if (outcome == Outcome::open)
            return Error{fmt::format("is not closed, or reaches past {} units from the origin", import_reach)};
        auto [brush, altered] = carver.result(sides, true);
        if (altered && find_flaw(brush) != BrushFlaw::none) return carver.result(sides, false).first;
        return std::move(brush);
    }
    return Error{"has faces that contradict each other"};
}

}  // namespace trowel
