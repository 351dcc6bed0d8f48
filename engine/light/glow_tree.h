#pragma once

// Rays that are sent every which way seldom find a small glowing face, so more are aimed at those. Each way of sampling
// gets a share of every point's light, and the two shares add up to 1.

#include "engine/light/rays.h"

namespace trowel::baking {

/// The level's glowing triangles. Those of models are only found by chance.
class GlowTree {
public:
    GlowTree(const Stage& stage, const Rays& rays, float lift);

    bool empty() const { return branches_.empty(); }
    /// The share of a point of the level's face that goes to a ray that meets it by chance from so far.
    static float chance_share(const StageFace& face, float distance);

    struct Sample {
        vec3 direction{0};
        vec3 light{0};  ///< Its radiance times the solid angle that the sample stands for.
    };
    /// One aimed ray. `normal` may be 0, for light from all sides.
    Sample aim(const vec3& from, const vec3& normal, float choice, vec2 point) const;

private:
    struct Branch {
        vec3 center, half;
        std::array<vec3, 2> power{};  ///< Of what faces the low and the high end of each axis.
        uint32_t second = 0;          ///< The first child follows its parent. 0 on a leaf.
        uint32_t triangle = 0;
    };

    void grow(std::span<Branch> leaves);
    static float importance(const Branch& branch, const vec3& from, const vec3& normal);

    const Stage& stage_;
    const Rays& rays_;
    const float lift_;
    std::vector<Branch> branches_;
};

}  // namespace trowel::baking
