#pragma once

#include "engine/light/stage.h"

namespace trowel::baking {

/// A chart as the bake sees it. A place in it counts texels from the middle of its first one.
struct ChartGrid {
    glm::ivec2 first{0};  ///< In the atlas. A border of one texel lies around the chart.
    glm::ivec2 count{2};
    glm::ivec2 phase{0};  ///< Of the first texel among those of its whole plane, modulo 8.
    vec3 origin{0};       ///< The first texel's middle, on the stage.
    std::array<vec3, 2> steps{};
    std::array<vec3, 2> rates{};  ///< Texels for each map unit.

    vec2 place_of(const vec3& point) const {
        return {glm::dot(point - origin, rates[0]), glm::dot(point - origin, rates[1])};
    }
    vec3 point_at(const vec2& place) const { return origin + steps[0] * place.x + steps[1] * place.y; }
    bool holds(const glm::ivec2& texel) const {
        return texel.x >= 0 && texel.y >= 0 && texel.x < count.x && texel.y < count.y;
    }
};

struct Atlas {
    LightMap layout;               ///< Without texels.
    std::vector<ChartGrid> grids;  ///< By chart.

    size_t texel_count() const { return static_cast<size_t>(layout.size.x) * layout.size.y; }
    uint32_t index(const ChartGrid& grid, const glm::ivec2& texel) const {
        return (grid.first.y + texel.y) * layout.size.x + grid.first.x + texel.x;
    }
    uint32_t nearest(const ChartGrid& grid, const vec3& point) const {
        return index(grid, glm::ivec2(glm::clamp(grid.place_of(point) + 0.5f, vec2(0), vec2(grid.count - 1))));
    }
};

/// Fails only if there are more faces than the atlas holds at any texel size.
Result<Atlas> make_atlas(const Stage& stage, double texel_size, Pace& pace);

}  // namespace trowel::baking
