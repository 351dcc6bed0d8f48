#include "assets/material_generator/canvas.h"

namespace trowel::starter {

static_assert((image_size & (image_size - 1)) == 0, "Canvas wraps coordinates with a bit mask");

Color gradient(std::initializer_list<unsigned> stops, float position) {
    const int last = static_cast<int>(stops.size()) - 1;
    const float scaled = glm::clamp(position, 0.0f, 1.0f) * static_cast<float>(last);
    const int stop = glm::min(static_cast<int>(scaled), last - 1);
    return glm::mix(rgb(stops.begin()[stop]), rgb(stops.begin()[stop + 1]), scaled - static_cast<float>(stop));
}

Texel blend(const Texel& under, const Texel& over, float coverage) {
    return {glm::mix(under.color, over.color, coverage), glm::mix(under.height, over.height, coverage),
            glm::mix(under.roughness, over.roughness, coverage), glm::mix(under.alpha, over.alpha, coverage)};
}

glm::vec3 Canvas::normal(int x, int y) const {
    return glm::normalize(
        glm::vec3(at(x - 1, y).height - at(x + 1, y).height, at(x, y + 1).height - at(x, y - 1).height, 2));
}

/// From -1 on a ridge to 1 in a crevice.
float Canvas::cavity(int x, int y) const {
    float rise = 0;
    for (const int reach : {1, 2, 4, 7}) {
        const float around =
            at(x - reach, y).height + at(x + reach, y).height + at(x, y - reach).height + at(x, y + reach).height;
        rise += (around / 4 - at(x, y).height) / static_cast<float>(reach + 1);
    }
    return rise / (1 + std::abs(rise));
}

/// From 0 in the open to 1 under a ledge.
float Canvas::cast_shadow(int x, int y) const {
    float steepest = 0;
    for (const int reach : {2, 3, 5, 7, 10, 14}) {
        steepest = glm::max(steepest, (at(x, y - reach).height - at(x, y).height) / static_cast<float>(reach));
    }
    return ramp(0.25f, 1.5f, steepest);
}

void Canvas::bake_light() {
    // Warm light and cool shade keep dark areas from turning muddy.
    const Color tint(1, 0.98f, 0.9f);
    for (int y = 0; y < image_size; ++y) {
        for (int x = 0; x < image_size; ++x) {
            const glm::vec3 facing = normal(x, y);
            const float light = 0.26f * facing.y - 0.08f * facing.x - 0.3f * cavity(x, y) - 0.2f * cast_shadow(x, y);
            at(x, y).color *= 1.0f + light * tint;
        }
    }
}

}  // namespace trowel::starter
