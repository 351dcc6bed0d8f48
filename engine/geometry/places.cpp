#include "engine/geometry/places.h"

#include <algorithm>
#include <numeric>

namespace trowel {
namespace {

/// Orders points along a slant that no grid follows, so that few of them share a rank.
double rank_of(const Vec3& point) {
    return glm::dot(point, Vec3(0.4142135623, 0.3183098861, 0.2360679774));
}

using RankedPoints = std::vector<std::pair<double, uint32_t>>;

/// Many points are first dealt into even bins of rank, which leaves only short runs to sort.
RankedPoints by_rank(std::span<const Vec3> points) {
    RankedPoints ranked(points.size());
    double low = infinity, high = -infinity;
    for (uint32_t k = 0; k < points.size(); ++k) {
        ranked[k] = {rank_of(points[k]), k};
        low = std::min(low, ranked[k].first);
        high = std::max(high, ranked[k].first);
    }
    const size_t bins = points.size() / 8;
    const double scale = static_cast<double>(bins) / (high - low);
    if (bins < 256 || !std::isnormal(scale)) return std::ranges::sort(ranked), ranked;
    const auto bin_of = [&](double rank) { return static_cast<size_t>(std::max(0.0, (rank - low) * scale)); };
    std::vector<uint32_t> starts(bins + 3);
    for (const auto& entry : ranked) ++starts[bin_of(entry.first) + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    RankedPoints dealt(points.size());
    for (const auto& entry : ranked) dealt[starts[bin_of(entry.first) + 1]++] = entry;
    for (size_t bin = 0; bin <= bins; ++bin) std::sort(dealt.begin() + starts[bin], dealt.begin() + starts[bin + 1]);
    return dealt;
}

}  // namespace

std::vector<uint32_t> first_at_place_of_each(std::span<const Vec3> points) {
    RankedPoints ranked = by_rank(points);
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
    std::vector<Vec3> distinct;
    for (const uint32_t index : first_at_each_place(points)) bounds_.add(distinct.emplace_back(points[index]));
    bounds_ = bounds_.grown(weld_tolerance);
    for (const auto& [rank, index] : by_rank(distinct)) points_.push_back(distinct[index]);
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
