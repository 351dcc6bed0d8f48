#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/geometry/space.h"

namespace trowel {

/// Finds boxes by place. Keys are small whole numbers. A change costs about the logarithm of the size; the tree is
/// rebuilt only once changes have made it slow to search.
class BoxTree {
public:
    /// Adds, moves or, given an empty box, removes `key`. Call `settle` after a run of changes and before searching.
    void set(uint32_t key, const Box& box);
    void settle();

    /// Around everything, rounded outward to single precision.
    Box bounds() const;
    /// The box of `key`, rounded likewise. Empty if it has none.
    Box box_of(uint32_t key) const {
        return key < places_.size() && places_[key] != absent ? entries_[places_[key]].bounds.box() : Box();
    }

    /// Calls `visit(key)` for each box that `wanted(box)` accepts. `wanted` must also accept any box around those.
    template <class Wanted, class Visit>
    void search(const Wanted& wanted, const Visit& visit) const {
        walk([&](const Bounds& bounds) { return !bounds.empty() && wanted(bounds.box()) ? 0.0 : infinity; },
             [&](uint32_t key) { return visit(key), infinity; });
    }

    /// Calls `visit(key)` for the boxes that `ray` crosses, near ones first as a rule. `visit` returns the distance
    /// past which boxes no longer matter.
    template <class Visit>
    void trace(const Ray& ray, const Visit& visit) const {
        // A huge slope in place of an infinite one keeps NaN out of the products.
        const Vec3 slope = glm::clamp(1.0 / ray.direction, -1e30, 1e30);
        walk(
            [&](const Bounds& bounds) {
                const Vec3 a = (Vec3(bounds.min) - ray.origin) * slope, b = (Vec3(bounds.max) - ray.origin) * slope;
                const Vec3 enters = glm::min(a, b), leaves = glm::max(a, b);
                const double entry = std::max(std::max(enters.x, enters.y), std::max(enters.z, 0.0));
                return !bounds.empty() && entry <= std::min(std::min(leaves.x, leaves.y), leaves.z) ? entry : infinity;
            },
            visit);
    }

private:
    struct Bounds {
        glm::vec3 min{std::numeric_limits<float>::max()};
        glm::vec3 max{std::numeric_limits<float>::lowest()};

        bool empty() const { return min.x > max.x; }
        Box box() const { return empty() ? Box() : Box{min, max}; }
        Bounds joined(const Bounds& other) const { return {glm::min(min, other.min), glm::max(max, other.max)}; }
        double girth() const { return empty() ? 0 : glm::dot(Vec3(max) - Vec3(min), Vec3(1)); }
    };
    struct Entry {
        Bounds bounds;
        uint32_t key = 0;
    };
    static constexpr size_t leaf_size = 4;
    static constexpr uint32_t absent = ~0u;

    size_t leaf_count() const { return branches_.size() / 2; }
    /// Leaves share the sorted entries evenly.
    size_t leaf_start(size_t leaf) const { return leaf * sorted_ / leaf_count(); }
    void refit(size_t branch);
    void refit_all();
    void rebuild();

    /// `cost(bounds)` orders the search; whatever costs as much as the last result of `visit` is passed over.
    template <class Cost, class Visit>
    void walk(const Cost& cost, const Visit& visit) const {
        double limit = infinity;
        const auto visit_entries = [&](size_t begin, size_t end) {
            for (size_t at = begin; at < end; ++at)
                if (cost(entries_[at].bounds) < limit) limit = visit(entries_[at].key);
        };
        visit_entries(sorted_, entries_.size());
        if (branches_.empty()) return;
        struct Pending {
            double cost;
            size_t branch;
        };
        Pending stack[64];
        size_t depth = 0;
        stack[depth++] = {cost(branches_[1]), 1};
        while (depth > 0) {
            const Pending next = stack[--depth];
            if (next.cost >= limit) continue;
            if (next.branch >= leaf_count()) {
                visit_entries(leaf_start(next.branch - leaf_count()), leaf_start(next.branch - leaf_count() + 1));
                continue;
            }
            Pending nearer{cost(branches_[2 * next.branch]), 2 * next.branch};
            Pending farther{cost(branches_[2 * next.branch + 1]), 2 * next.branch + 1};
            if (farther.cost < nearer.cost) std::swap(nearer, farther);
            if (farther.cost < limit) stack[depth++] = farther;
            if (nearer.cost < limit) stack[depth++] = nearer;
        }
    }

    std::vector<Entry> entries_;    ///< The first `sorted_` are under the tree; later arrivals are searched one by one.
    std::vector<uint32_t> places_;  ///< By key: its index in `entries_`.
    std::vector<Bounds> branches_;  ///< A binary heap from index 1, whose second half is the leaves.
    std::vector<uint32_t> changed_;
    size_t sorted_ = 0;
    double girth_ = 0;  ///< Of all branches, which is what a search costs.
    double girth_when_built_ = 0;
};

}  // namespace trowel
