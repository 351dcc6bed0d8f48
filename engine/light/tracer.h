#pragma once

// Follows paths back from a point. A path ends at the first face with a chart, where the light of the pass before
// stands for the rest of it, so each pass adds a bounce at the cost of one ray.

#include "engine/light/glow_tree.h"
#include "engine/light/lamps.h"

namespace trowel::baking {

/// The running sums of one site.
struct Gathered {
    vec3 light{0};
    float squares = 0;  ///< Of each sample's luminance.
    float openness = 0;
};

/// A sample is this many rays, and one that is aimed at a glowing face.
constexpr int rays_a_sample = 4;

class Tracer {
public:
    Tracer(const Stage& stage, const Atlas& atlas, const Rays& rays, const Lamps& lamps, float lift);

    /// From now on paths bounce once more, and find this light on the charts.
    void add_bounce(std::vector<vec3> by_texel);

    /// Adds the samples from `begin` to `end`, of the `total` that the site will take in this pass.
    void gather(const Site& site, int begin, int end, int total, Gathered& sums) const;

    struct ProbeView {
        ProbeLight light{};
        bool is_usable = true;  ///< Not if it is inside something, or in the dark outside the level.
    };
    ProbeView probe(const ProbeSpot& spot, int ray_count) const;

private:
    vec3 sky(const vec3& direction) const;
    /// What comes back along a ray that ended so.
    vec3 radiance(const vec3& from, const vec3& direction, const std::optional<RayHit>& hit, int bounces,
                  Dice& dice) const;
    vec3 aimed_glow(const vec3& from, const vec3& normal, float choice, const vec2& point) const;

    const Stage& stage_;
    const Atlas& atlas_;
    const Rays& rays_;
    const Lamps& lamps_;
    const GlowTree glow_;
    const float lift_;
    std::array<vec3, 512> sky_{};  ///< By the height of the direction.
    int bounces_ = 0;
    std::vector<vec3> by_texel_;
};

}  // namespace trowel::baking
