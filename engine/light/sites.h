#pragma once

// Light is measured at sites. Most texels have one, at their middle. A texel in or beside a wall has one on each side
// of the wall from which a filter would show it, so that it can be kept from carrying light through.

#include "engine/light/atlas.h"
#include "engine/light/rays.h"

namespace trowel::baking {

struct Site {
    vec3 position, normal;
    uint32_t chart = 0;
    uint32_t texel = 0;  ///< In the atlas.
    /// For the four directions, which are back and forth along each axis of the chart: the next site that it can see,
    /// on whatever face, and how far a sample may stray from it, in 255ths of `sample_spread`.
    std::array<uint32_t, 4> links{no_index, no_index, no_index, no_index};
    std::array<uint8_t, 4> reach{255, 255, 255, 255};
    uint8_t weight = 255;  ///< Of its texel in the filter here.
    uint8_t pattern = 0;   ///< Its place in a tile of 8 by 8 texels, which all take different samples.
    bool in_the_open = false;
};

/// In texels.
constexpr float sample_spread = 0.95f;

/// One point as two charts show it.
struct SeamPoint {
    std::array<uint32_t, 8> texels;
    std::array<float, 8> weights;  ///< Those of the second chart are negative.
};

struct Sites {
    std::vector<Site> all;        ///< Those of one texel follow one another.
    std::vector<uint32_t> first;  ///< By texel, or `no_index`.
    std::vector<SeamPoint> seams;
    float lift = 0;  ///< How far off a surface a ray starts.

    std::span<const Site> of(uint32_t texel) const;
};

/// One texel's step along each axis of the chart, in the plane that touches the surface at the site.
std::array<vec3, 2> site_steps(const Site& site, const ChartGrid& grid, const LitFace& face);

Sites place_sites(const Stage& stage, const Atlas& atlas, const Rays& rays, Pace& pace, double share);

}  // namespace trowel::baking
