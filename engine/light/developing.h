#pragma once

// From what the sites have measured to the texels of the atlas.

#include "engine/light/tracer.h"

namespace trowel::baking {

struct Estimate {
    vec3 light;
    float variance;  ///< Of its luminance.
    float openness;
};

/// Each site has taken `samples`.
std::vector<Estimate> denoised(const Sites& sites, std::span<const Gathered> gathered, int samples, Pace& pace);

/// A value for each texel that has sites, and 0 for the others. Where a wall parts them, the texel is hardly brighter
/// than the darker side, since a shadow at the foot of a wall looks natural and light through it does not.
std::vector<vec3> to_texels(const Sites& sites, Pace& pace, const std::function<vec3(size_t site)>& light);

/// Without probes.
LightMap develop(const Atlas& atlas, const Sites& sites, std::span<const DirectLight> direct,
                 std::span<const Estimate> estimates, Pace& pace);

}  // namespace trowel::baking
