#include "engine/geometry/places.h"

#include <algorithm>

namespace trowel {
namespace {

/// Orders points along a slant that no grid follows, so that few of them share a rank.
double rank_of(const Vec3& point) {
    return glm::dot(point, Vec3(0.4142135623, 0.3183098861, 0.2360679774));
}

}  // namespace

std::vector<uint32_t> first_at_place_of_each(std::span<const Vec3> points) {
    std::vector<std::pair<double, uint32_t>> ranked(points.size());
    for (uint32_t k = 0; k < points.size(); ++k) ranked[k] = {rank_of(points[k]), k};
    std::ranges::sort(ranked);
    std::vector<uint32_t> firsts(points.size()), lowest(points.size(), ~0u);
    size_t kept = 0;
    for (size_t next = 0; next < ranked.size(); ++next) {
        const auto [rank, index] = ranked[next];
        firsts[index] = index;
        for (size_t k = kept; firsts[index] == index && k > 0 && rank - ranked[k - 1].first <= weld_tolerance; --k)
            if (welded(points[ranked[k - 1].second], points[index])) firsts[index] = ranked[k - 1].second;
        if (firsts[index] == index) ranked[kept++] = {rank, index};
        lowest[firsts[index]] = std::min(lowest[firsts[index]], index);
    }
    for (uint32_t& first : firsts) first = lowest[first];
    return firsts;
}

std::vector<uint32_t> first_at_each_place(std::span<const Vec3> points) {
    std::vector<uint32_t> firsts = first_at_place_of_each(points);
    size_t kept = 0;
    for (uint32_t index = 0; index < points.size(); ++index)
        if (firsts[index] == index) firsts[kept++] = index;
    firsts.resize(kept);
    return firsts;
}

Places::Places(std::span<const Vec3> points) {
    for (const uint32_t index : first_at_each_place(points)) {
        points_.push_back(points[index]);
        bounds_.add(points[index]);
    }
    bounds_ = bounds_.grown(weld_tolerance);
    std::ranges::sort(points_, {}, rank_of);
}

bool Places::contains(const Vec3& point) const {
    if (!bounds_.touches({point, point})) return false;
    const double rank = rank_of(point);
    auto next = std::ranges::lower_bound(points_, rank - weld_tolerance, {}, rank_of);
    for (; next != points_.end() && rank_of(*next) <= rank + weld_tolerance; ++next)
        if (welded(*next, point)) return true;
    return false;
}

}  // namespace trowel
