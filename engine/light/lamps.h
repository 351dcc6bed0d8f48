#pragma once

// The direct light of the sun and the lamps, in Godot's units: a light of energy 1 that meets a surface squarely, from
// one metre if it is a lamp, gives it a texel of 1.

#include "engine/light/sampling.h"
#include "engine/light/sites.h"

namespace trowel::baking {

struct DirectLight {
    vec3 shown{0};    ///< Of the lights that are baked whole.
    vec3 bounced{0};  ///< What bounces on, of all of them.
    float sun = 1;    ///< How much of the sun is in view.
};

class Lamps {
public:
    Lamps(const Stage& stage, const Rays& rays, double softness, float lift);

    /// The lamps that may reach a box, for `at`.
    std::vector<uint32_t> near(const Box& box) const;
    /// Over the site's texel, with `samples` shadow rays a light, and four times as many at a shadow's edge.
    DirectLight at(const Site& site, const std::array<vec3, 2>& steps, std::span<const uint32_t> lamps,
                   int samples) const;
    /// `bounced` at any point, roughly, from two rays.
    vec3 glimpse(const vec3& point, const vec3& normal, Dice& dice) const;

    static constexpr int most_samples = 64;

private:
    struct Lamp {
        vec3 position, direction, color;
        float range, attenuation;
        float opening, edge_power;  ///< The first is 0 unless it is a spot.
        float shown, bounced;       ///< Factors on its colour.
        std::array<vec3, most_samples> points;
    };

    float strength(const Lamp& lamp, const vec3& point, const vec3& normal) const;
    bool sees(const vec3& point, const vec3& source) const;

    const Rays& rays_;
    const float meter_, lift_;
    std::vector<Lamp> lamps_;
    BoxTree tree_;
    bool has_sun_ = false;
    vec3 to_sun_{0}, sun_shown_{0}, sun_bounced_{0};
    std::array<vec3, most_samples> sun_ways_{};
    std::array<vec2, most_samples> strays_{};  ///< Within a diamond of radius 1. Each four are symmetrical.
};

}  // namespace trowel::baking
