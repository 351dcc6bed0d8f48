#include "engine/light/probe_grid.h"

#include <glm/matrix.hpp>

#include <algorithm>

namespace trowel::baking {
namespace {

constexpr double probe_spacing = 2;  // Metres, where that gives no more than:
constexpr double most_grid_probes = 4096;
constexpr size_t most_object_probes = 4096;

class ProbeGrid {
public:
    explicit ProbeGrid(const Stage& stage) : middle_(stage.middle) {
        // The outermost traced probes lie within the level, so that a closed room is not lit by ones outside it.
        const Vec3 inset = glm::min(stage.bounds.size() / 4.0, double{stage.meter});
        Box box{stage.bounds.min + inset, stage.bounds.max - inset};
        for (const ProbeSpot& spot : stage.probe_spots)
            if (spot.own.empty()) box.add(Box{spot.position, spot.position}.grown(stage.meter / 8));
        box.max = glm::max(box.max, box.min + std::max(stage.meter / 8.0, 1e-4 * glm::length(box.max + middle_)));
        Vec3 cells;
        for (double spacing = probe_spacing * stage.meter;; spacing *= 1.05) {
            cells = glm::max(glm::round(box.size() / spacing), 1.0);
            if ((cells.x + 1) * (cells.y + 2) * (cells.z + 1) <= most_grid_probes) break;
        }
        for (int axis = 0; axis < 3; ++axis)
            for (int k = 0; k <= cells[axis]; ++k)
                ticks_[axis].push_back(middle_[axis] + glm::mix(box.min[axis], box.max[axis], k / cells[axis]));
        // For whatever stands on top of it all.
        ticks_[1].push_back(std::max(ticks_[1].back(), middle_.y + stage.bounds.max.y) + probe_spacing * stage.meter);
        // Godot overdoes the light of an object outside the grid, so a shell of probes that only copy lies around it.
        for (int axis = 0; axis < 3; ++axis) {
            std::vector<double>& ticks = ticks_[axis];
            const double margin = inset[axis] + 2 * probe_spacing * stage.meter;
            ticks.insert(ticks.begin(), ticks.front() - margin);
            ticks.push_back(ticks.back() + margin);
        }
        counts_ = {ticks_[0].size(), ticks_[1].size(), ticks_[2].size()};
        for (const double z : ticks_[2])
            for (const double y : ticks_[1])
                for (const double x : ticks_[0]) {
                    probes_.points.emplace_back(x, y, z);
                    spots_.push_back({Vec3(x, y, z) - middle_});
                }
        divide(glm::ivec3(0), counts_ - 1);
    }

    /// Those of the grid come first.
    const std::vector<ProbeSpot>& spots() const { return spots_; }

    bool is_in_shell(size_t probe) const {
        const glm::ivec3 at = place_of(static_cast<int>(probe));
        return at.z < counts_.z && at != glm::clamp(at, glm::ivec3(1), counts_ - 2);
    }

    void insert(const ProbeSpot& spot) {
        const Vec3 wanted = Vec3(spot.position) + middle_;
        int32_t node = 0;
        while (node >= 0)
            node = resolved(
                probes_.children[node][glm::dot(Vec3(probes_.planes[node]), wanted) > probes_.planes[node].w ? 0 : 1]);
        const int32_t cut = -1 - node;
        const glm::ivec4 old = probes_.tetrahedra[cut];
        std::array<Vec3, 4> corners{};
        for (int k = 0; k < 4; ++k) corners[k] = probes_.points[old[k]];
        // It is drawn in from the sides, so that no tetrahedron is flat. Its light is still measured where it was put.
        glm::dvec4 shares = glm::max(corner_shares(corners, wanted), 0.02);
        shares /= glm::dot(shares, glm::dvec4(1));
        const double volume =
            glm::determinant(Mat3(corners[1] - corners[0], corners[2] - corners[0], corners[3] - corners[0]));
        if (!(std::abs(volume) > 1 + 1e-12 * std::pow(glm::length(wanted), 3)) || !(shares.x > 0)) return;
        const Vec3 point =
            glm::vec3(corners[0] * shares.x + corners[1] * shares.y + corners[2] * shares.z + corners[3] * shares.w);

        std::array<int32_t, 4> without{};  // The four parts, by the corner that each lacks.
        for (int k = 0; k < 4; ++k) {
            glm::ivec4 part = old;
            part[k] = static_cast<int>(probes_.points.size());
            without[k] = add_tetrahedron(part);
        }
        probes_.points.emplace_back(point);
        spots_.push_back(spot);
        // A knockout: the plane through the point and two corners tells which of the other two a place is further from.
        const auto base = static_cast<int32_t>(probes_.planes.size());
        const auto match = [&](int a, int b, int32_t if_a, int32_t if_b) {
            std::vector<Vec3> others;
            for (int k = 0; k < 4; ++k)
                if (k != a && k != b) others.push_back(corners[k] - point);
            const Vec3 normal = glm::normalize(glm::cross(others[0], others[1]));
            add_node(Plane::through(point, glm::dot(normal, corners[b] - point) > 0 ? normal : -normal), if_a, if_b);
        };
        match(0, 1, base + 1, base + 2);
        match(0, 2, base + 3, base + 5);
        match(1, 2, base + 4, base + 5);
        for (int k = 0; k < 3; ++k) match(k, 3, without[k], without[3]);
        cuts_[cut] = base;
    }

    Probes finish(std::vector<Tracer::ProbeView> views) {
        fill_grid(views);
        for (const Tracer::ProbeView& view : views) probes_.lights.push_back(view.light);
        for (glm::ivec2& children : probes_.children) children = {resolved(children.x), resolved(children.y)};
        std::vector<glm::ivec4> whole;
        std::vector<int32_t> renumbered(probes_.tetrahedra.size());
        for (size_t k = 0; k < renumbered.size(); ++k) {
            renumbered[k] = -1 - static_cast<int32_t>(whole.size());
            if (cuts_[k] == 0) whole.push_back(probes_.tetrahedra[k]);
        }
        probes_.tetrahedra = std::move(whole);
        for (glm::ivec2& children : probes_.children)
            for (int side = 0; side < 2; ++side)
                if (children[side] < 0) children[side] = renumbered[-1 - children[side]];
        return std::move(probes_);
    }

private:
    int index(const glm::ivec3& at) const { return (at.z * counts_.y + at.y) * counts_.x + at.x; }
    glm::ivec3 place_of(int probe) const {
        return {probe % counts_.x, probe / counts_.x % counts_.y, probe / counts_.x / counts_.y};
    }
    int32_t resolved(int32_t child) const { return child < 0 && cuts_[-1 - child] > 0 ? cuts_[-1 - child] : child; }

    int32_t add_node(const Plane& plane, int32_t above = 0, int32_t below = 0) {
        probes_.planes.emplace_back(plane.normal, plane.offset);
        probes_.children.emplace_back(above, below);
        return static_cast<int32_t>(probes_.planes.size() - 1);
    }

    int32_t add_tetrahedron(const glm::ivec4& corners) {
        probes_.tetrahedra.push_back(corners);
        cuts_.push_back(0);
        return -static_cast<int32_t>(probes_.tetrahedra.size());
    }

    /// No space is left empty, in which Godot would turn an object black.
    int32_t divide(const glm::ivec3& low, const glm::ivec3& high) {
        if (high == low + 1) return divide_cell(low);
        const int axis = major_axis(Vec3(high - low));
        glm::ivec3 upper = low, lower = high;
        upper[axis] = lower[axis] = (low[axis] + high[axis]) / 2;
        const int32_t node = add_node({unit_axis(axis), ticks_[axis][upper[axis]]});
        const int32_t above = divide(upper, high), below = divide(low, lower);
        probes_.children[node] = {above, below};
        return node;
    }

    /// Each tetrahedron goes from the cell's lowest corner to its highest, along the axes in one order.
    int32_t divide_cell(const glm::ivec3& low) {
        const Vec3 start = probes_.points[index(low)], size = Vec3(probes_.points[index(low + 1)]) - start;
        const auto further_along = [&](int a, int b) {
            return Plane::through(start, glm::normalize(unit_axis(a) / size[a] - unit_axis(b) / size[b]));
        };
        const auto along = [&](int first, int second) {
            const glm::ivec3 next = low + glm::ivec3(unit_axis(first));
            return add_tetrahedron(
                {index(low), index(next), index(next + glm::ivec3(unit_axis(second))), index(low + 1)});
        };
        const auto base = static_cast<int32_t>(probes_.planes.size());
        add_node(further_along(0, 1), base + 1, base + 3);
        for (const int a : {0, 1}) {
            const int b = 1 - a;
            add_node(further_along(b, 2), along(a, b), base + 2 + 2 * a);
            const int32_t above = along(a, 2), below = along(2, a);
            add_node(further_along(a, 2), above, below);
        }
        return base;
    }

    /// A probe that is no use takes the mean of its nearest neighbours that are.
    void fill_grid(std::vector<Tracer::ProbeView>& views) const {
        for (std::vector<int> filled = {0}; !filled.empty();) {
            filled.clear();
            for (int k = 0; k < counts_.x * counts_.y * counts_.z; ++k) {
                if (views[k].is_usable) continue;
                const glm::ivec3 at = place_of(k);
                ProbeLight sum{};
                float count = 0;
                for (int way = 0; way < 6; ++way) {
                    glm::ivec3 next = at;
                    const int axis = way / 2;
                    next[axis] += way % 2 * 2 - 1;
                    if (next[axis] < 0 || next[axis] >= counts_[axis] || !views[index(next)].is_usable) continue;
                    for (size_t part = 0; part < sum.size(); ++part) sum[part] += views[index(next)].light[part];
                    ++count;
                }
                if (count == 0) continue;
                for (size_t part = 0; part < sum.size(); ++part) views[k].light[part] = sum[part] / count;
                filled.push_back(k);
            }
            for (const int k : filled) views[k].is_usable = true;
        }
    }

    const Vec3 middle_;
    std::array<std::vector<double>, 3> ticks_;
    glm::ivec3 counts_{0};
    std::vector<ProbeSpot> spots_;
    std::vector<int32_t> cuts_;  ///< By tetrahedron: the node that has taken its place, or 0.
    Probes probes_;
};

}  // namespace

Probes bake_probes(const Stage& stage, const Tracer& tracer, int ray_count, Pace& pace, double share) {
    ProbeGrid grid(stage);
    size_t for_objects = 0;
    for (const ProbeSpot& spot : stage.probe_spots) {
        const bool is_wanted = spot.own.empty() || (stage.bounds.grown(probe_spacing * stage.meter).touches(spot.own) &&
                                                    ++for_objects <= most_object_probes);
        if (is_wanted && !stage.is_buried(spot.position)) grid.insert(spot);
    }
    std::vector<Tracer::ProbeView> views(grid.spots().size());
    pace.each(views.size(), 8, share, [&](size_t k) {
        views[k] =
            grid.is_in_shell(k) ? Tracer::ProbeView{.is_usable = false} : tracer.probe(grid.spots()[k], ray_count);
    });
    return grid.finish(std::move(views));
}

}  // namespace trowel::baking
