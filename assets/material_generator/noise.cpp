#include "assets/material_generator/noise.h"

#include <cmath>

namespace trowel::starter {
namespace {

/// Where a coordinate falls between two lines of a repeating lattice.
struct LatticeSpan {
    int before;
    int after;
    float offset;
    float blend;
};

LatticeSpan lattice_span(float coordinate, int cells) {
    const float turns = coordinate / image_span;
    const float scaled = (turns - std::floor(turns)) * static_cast<float>(cells);
    const int line = static_cast<int>(scaled);
    const float t = scaled - static_cast<float>(line);
    const int before = line < cells ? line : 0;
    return {before, before + 1 < cells ? before + 1 : 0, t, t * t * (3 - 2 * t)};
}

float corner_slope(Seed seed, int column, int row, float x, float y) {
    const Seed bits = hash(seed, column << 16 | row);
    return (static_cast<float>(bits & 0xffff) * 0x1p-15f - 1) * x + (static_cast<float>(bits >> 16) * 0x1p-15f - 1) * y;
}

}  // namespace

glm::vec2 random_point(Seed seed) {
    return glm::vec2(random(seed, 1001), random(seed, 1002)) * image_span;
}

float noise(glm::vec2 point, glm::ivec2 cells, Seed seed) {
    // Gradient noise is zero on its lattice; a shift per seed keeps those zeros from lining up between layers.
    const Seed shift = hash(seed, 0);
    const LatticeSpan x = lattice_span(point.x + static_cast<float>(shift & 0xfff) / 8, cells.x);
    const LatticeSpan y = lattice_span(point.y + static_cast<float>(shift >> 20) / 8, cells.y);
    const auto along_row = [&](int row, float offset) {
        return corner_slope(seed, x.before, row, x.offset, offset) * (1 - x.blend) +
               corner_slope(seed, x.after, row, x.offset - 1, offset) * x.blend;
    };
    return 2 * (along_row(y.before, y.offset) * (1 - y.blend) + along_row(y.after, y.offset - 1) * y.blend);
}

float fractal(glm::vec2 point, glm::ivec2 cells, int octaves, Seed seed) {
    float sum = 0;
    float weight = 0.7f;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += weight * noise(point, cells, hash(seed, octave));
        cells *= 2;
        weight *= 0.62f;
    }
    return sum;
}

glm::vec2 warp(glm::vec2 point, int cells, float reach, Seed seed) {
    const glm::ivec2 lattice(cells);
    return point + reach * glm::vec2(noise(point, lattice, hash(seed, 1)), noise(point, lattice, hash(seed, 2)));
}

}  // namespace trowel::starter
