#include "editor/tools/uv/regions.h"

#include <algorithm>

namespace trowel {
namespace {

bool holds(const TexelBox& region, const Vec2& at, double margin = 0) {
    return glm::clamp(at, region.min - margin, region.max + margin) == at;
}

}  // namespace

std::optional<size_t> region_at(std::span<const TexelBox> regions, const Vec2& at) {
    const auto area = [&](size_t index) { return regions[index].size().x * regions[index].size().y; };
    std::optional<size_t> smallest;
    for (size_t index = 0; index < regions.size(); ++index)
        if (holds(regions[index], at) && (!smallest || area(index) <= area(*smallest))) smallest = index;
    return smallest;
}

std::optional<glm::ivec2> grip_region(const TexelBox& region, const Vec2& at, double reach) {
    if (!holds(region, at, reach)) return std::nullopt;
    // A thin one keeps its middle third to be moved by.
    const Vec2 inner = glm::min(region.size() / 3.0, reach);
    return glm::ivec2(glm::greaterThan(at, region.max - inner)) - glm::ivec2(glm::lessThan(at, region.min + inner));
}

std::optional<double> RegionSnap::side_near(int axis, double value) const {
    std::optional<double> nearest;
    const auto offer = [&](const TexelBox& box) {
        for (const double side : {box.min[axis], box.max[axis]})
            if (std::abs(side - value) < (nearest ? std::abs(*nearest - value) : reach)) nearest = side;
    };
    offer({Vec2(0), image});
    for (const TexelBox& other : others) offer(other);
    return nearest;
}

double RegionSnap::settled(int axis, double value) const {
    return std::clamp(side_near(axis, value).value_or(snapped(value, step)), 0.0, image[axis]);
}

TexelBox RegionSnap::drawn(const Vec2& from, const Vec2& to) const {
    TexelBox box;
    for (const Vec2& corner : {from, to}) box.add(Vec2(settled(0, corner.x), settled(1, corner.y)));
    return box;
}

TexelBox RegionSnap::dragged(TexelBox region, const glm::ivec2& sides, const Vec2& by) const {
    for (const int axis : {0, 1}) {
        double &low = region.min[axis], &high = region.max[axis];
        if (sides == glm::ivec2(0)) {
            const double size = high - low;
            const std::optional<double> lead = side_near(axis, low + by[axis]), tail = side_near(axis, high + by[axis]);
            const double wanted = lead ? *lead : tail ? *tail - size : low + snapped(by[axis], step);
            low = std::clamp(wanted, 0.0, std::max(image[axis] - size, 0.0));
            high = low + size;
        } else if (sides[axis] < 0) {
            low = std::min(settled(axis, low + by[axis]), high - 1);
        } else if (sides[axis] > 0) {
            high = std::max(settled(axis, high + by[axis]), low + 1);
        }
    }
    return region;
}

}  // namespace trowel
