#include "assets/material_generator/details.h"

namespace trowel::starter {

Texel stone_face(glm::vec2 point, Color color, float relief, Seed seed) {
    const float mottle = fractal(point, {14, 16}, 4, hash(seed, 1));
    const float grit = noise(point, {230, 230}, hash(seed, 2));
    const float pits = ramp(0.62f, 0.9f, noise(point, {90, 110}, hash(seed, 3)) - 0.25f * mottle);
    // Steps in the height read as layers that have flaked away.
    const float layers = fractal(point, {8, 11}, 4, hash(seed, 4));
    const float flakes = ramp(0.2f, 0.3f, layers) - ramp(-0.22f, -0.32f, layers);
    const Color warmth = Color(0.02f, 0.003f, -0.022f) * layers;
    return {color * (1 + 0.075f * mottle + 0.03f * grit + 0.015f * flakes - 0.08f * pits + warmth),
            relief * (0.7f * mottle + 0.45f * flakes + layers - 0.5f * pits) + 0.08f * grit, 0.84f - 0.1f * mottle};
}

Texel wood_face(glm::vec2 point, Color dark, Color light, Seed seed) {
    // Contours of a stretched field give the long arches of flat-sawn timber.
    const float sweep = noise(point, {2, 7}, hash(seed, 1)) + 0.16f * noise(point, {6, 16}, hash(seed, 2));
    const float fibres = fractal(point + glm::vec2(0, 7 * sweep), {7, 110}, 2, hash(seed, 3));
    const float ring = glm::fract(point.y / 16 + 2.6f * sweep + 0.14f * fibres);
    const float latewood = ramp(0.35f, 0.85f, ring) * ramp(1, 0.85f, ring);
    const float streaks = fractal(point, {3, 22}, 2, hash(seed, 4));
    const float tone = 0.64f - 0.3f * latewood + 0.24f * fibres + 0.3f * streaks;
    return {glm::mix(dark, light, tone), 0.22f * fibres - 0.22f * latewood, 0.82f - 0.2f * tone};
}

Texel metal_face(glm::vec2 point, Color color, Seed seed) {
    const float patina = fractal(point, {8, 8}, 5, hash(seed, 1));
    const float brushing = noise(point, {14, 240}, hash(seed, 2));
    return {color * (1 + 0.08f * patina + 0.025f * brushing), 0.5f * noise(point, {14, 14}, hash(seed, 3)),
            0.52f - 0.14f * patina + 0.05f * brushing};
}

void add_rivet(Texel& texel, glm::vec2 offset, float radius, Color color) {
    const float inset = radius - glm::length(offset);
    texel.color *= 1 - 0.25f * ramp(-2.5f, 0, inset);
    texel = blend(texel, {color, texel.height + 0.75f * radius * bevel(inset, radius), 0.42f}, ramp(-0.5f, 1, inset));
}

void add_cracks(Canvas& canvas, int count, int length, float darkness, Seed seed) {
    for (int crack = 0; crack < count; ++crack) {
        const Seed id = hash(seed, crack);
        const int steps = static_cast<int>(random(id, 1, 0.5f, 1) * static_cast<float>(length));
        const float heading = random(id, 2) * full_turn;
        glm::vec2 tip = random_point(id);
        for (int step = 0; step < steps; ++step) {
            const float taper = std::sin(full_turn / 2 * static_cast<float>(step) / static_cast<float>(steps));
            tip +=
                direction(heading + random(id, 100 + step / 4, -0.7f, 0.7f) + random(id, 500 + step / 15, -0.6f, 0.6f));
            canvas.stamp(tip, 2, [&](glm::vec2 offset, Texel& texel) {
                const float cut = taper * ramp(1.5f, 0, glm::length(offset));
                texel.color *= 1 - darkness * cut;
                texel.height -= 3 * darkness * cut;
            });
        }
    }
}

}  // namespace trowel::starter
