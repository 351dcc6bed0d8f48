// Repeatable randomness. Positions are in pixels, and every field repeats after one image.
#pragma once

#include <glm/vec2.hpp>

#include <cstdint>

namespace trowel::starter {

inline constexpr int image_size = 512;
inline constexpr float image_span = image_size;

using Seed = std::uint32_t;

/// Mixes `salt` into `seed`. Randomness is stateless, so no result depends on evaluation order or threads.
constexpr Seed hash(Seed seed, Seed salt) {
    std::uint64_t bits = (std::uint64_t{seed} << 32 | salt) * 0x9e3779b97f4a7c15 + 1;
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
    return static_cast<Seed>(bits >> 32);
}

constexpr float random(Seed seed, Seed salt, float low = 0, float high = 1) {
    return low + (high - low) * static_cast<float>(hash(seed, salt) >> 8) * 0x1p-24f;
}

/// A point anywhere on the image.
glm::vec2 random_point(Seed seed);

/// Gradient noise in about [-1, 1], with `cells` features across and down the image.
float noise(glm::vec2 point, glm::ivec2 cells, Seed seed);

/// Octaves of noise, each twice as fine as the last and a little weaker.
float fractal(glm::vec2 point, glm::ivec2 cells, int octaves, Seed seed);

/// `point` pushed about by roughly `reach` pixels, to take the ruler out of straight edges.
glm::vec2 warp(glm::vec2 point, int cells, float reach, Seed seed);

}  // namespace trowel::starter
