#pragma once

// Samples are functions of their numbers, so that no result depends on which thread takes them.

#include <glm/gtc/constants.hpp>

#include "engine/light/stage.h"

namespace trowel::baking {

inline float unit_of(uint32_t bits) {
    return static_cast<float>(bits >> 8) / (1 << 24);
}

/// Multiples of the inverse plastic number and its square, any run of which covers the unit square evenly.
inline vec2 even_point(uint32_t index) {
    return {unit_of(0x4CCCCCCCu + index * 0xC13FA9A9u), unit_of(0xB3333333u + index * 0x91E10DA5u)};
}

/// The same on a line, from the golden ratio.
inline float even_number(uint32_t index) {
    return unit_of(0x80000000u + index * 0x9E3779B9u);
}

/// For the choices deep in a path, where evenness gains nothing.
class Dice {
public:
    explicit Dice(uint64_t seed) : state_(seed * 0x9E3779B97F4A7C15u) {}

    float next() {
        state_ = state_ * 6364136223846793005u + 1442695040888963407u;
        return unit_of(static_cast<uint32_t>((state_ ^ state_ >> 29) * 0xBF58476D1CE4E5B9u >> 32));
    }

private:
    uint64_t state_;
};

/// From a table, which is fine enough for rays.
inline vec2 on_circle(float turns) {
    constexpr int steps = 2048;
    static const std::array<vec2, steps> table = [] {
        std::array<vec2, steps> points{};
        for (int k = 0; k < steps; ++k)
            points[k] = {std::cos((k + 0.5) * glm::two_pi<double>() / steps),
                         std::sin((k + 0.5) * glm::two_pi<double>() / steps)};
        return points;
    }();
    return table[static_cast<int>(turns * steps) % steps];
}

inline vec3 on_sphere(const vec2& point) {
    const float height = 1 - 2 * point.x;
    return {on_circle(point.y) * std::sqrt(std::max(1 - height * height, 0.0f)), height};
}

/// Directions around a normal, as many at each angle as its cosine says.
class Hemisphere {
public:
    explicit Hemisphere(const vec3& normal)
        : normal_(normal),
          across_(glm::normalize(glm::cross(std::abs(normal.y) < 0.9f ? vec3(0, 1, 0) : vec3(1, 0, 0), normal))),
          along_(glm::cross(normal, across_)) {}

    vec3 operator()(const vec2& point) const {
        const vec2 flat = on_circle(point.y) * std::sqrt(point.x);
        return across_ * flat.x + along_ * flat.y + normal_ * std::sqrt(1 - point.x);
    }

private:
    vec3 normal_, across_, along_;
};

}  // namespace trowel::baking
