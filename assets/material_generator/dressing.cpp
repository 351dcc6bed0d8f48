#include "assets/material_generator/recipes.h"

namespace trowel::starter {
namespace {

/// Five pointed lobes, with a pale vein along each.
void add_ivy_leaf(Canvas& canvas, glm::vec2 centre, float radius, Seed id) {
    const float hang = full_turn / 4 + random(id, 1, -0.9f, 0.9f), height = random(id, 2, 2, 7);
    const Color color = gradient({0x2c4a22, 0x44692b, 0x6b8a35}, random(id, 3));
    canvas.stamp(centre, radius, [&](glm::vec2 offset, Texel& texel) {
        const float angle = repeat(std::atan2(offset.y, offset.x) - hang, full_turn), off_vein = repeat(angle, 1.1f);
        const float reach = radius * (0.8f + 0.2f * std::cos(angle)) * (1 - 0.6f * std::abs(off_vein));
        const float distance = glm::length(offset), vein = ramp(1, 0, std::abs(off_vein) * distance);
        if (height < texel.height) return;
        texel = blend(texel, {color * (1 + 0.3f * vein), height, 0.6f}, ramp(-0.7f, 0.7f, reach - distance));
    });
}

}  // namespace

Canvas ivy() {
    Canvas canvas = Canvas::paint([](glm::vec2) { return Texel{.color = rgb(0x35502a), .alpha = 0}; });
    for (int stem = 0; stem < 13; ++stem) {
        const Seed id = hash(300, stem);
        const float lean = (static_cast<float>(stem) - 6) / 6;
        glm::vec2 point(image_span * (0.5f + 0.14f * lean), image_span - 4);
        for (int step = 0; step < random(id, 1, 200, 300) * (1 - 0.45f * std::abs(lean)); ++step) {
            point += 1.6f * direction(-full_turn / 4 + 0.5f * lean + noise(point, {9, 9}, id));
            if (glm::min(point.x, point.y) < 36 || point.x > image_span - 36) break;
            canvas.stamp(point, 3, [](glm::vec2 offset, Texel& texel) {
                if (texel.height <= 1) texel = blend(texel, {rgb(0x4a3a28), 1}, ramp(2.6f, 1.4f, glm::length(offset)));
            });
            if (const Seed leaf = hash(id, step); point.y < image_span - 36 && step % 5 == 0)
                add_ivy_leaf(canvas, point + 16.0f * direction(random(leaf, 4) * full_turn), random(leaf, 5, 10, 18),
                             leaf);
        }
    }
    return canvas;
}

Canvas damp_stain() {
    return Canvas::paint([](glm::vec2 point) {
        const glm::vec2 place = point / image_span;
        const float run = 0.6f + 0.45f * fractal({point.x, 0}, {22, 1}, 3, 310);
        const float edges =
            ramp(0.5f, 0.25f, std::abs(place.x - 0.5f)) * ramp(0, 0.04f, place.y) * ramp(1, 0.8f, place.y);
        const float mottle = 0.6f + 0.25f * fractal(point, {30, 8}, 3, 311);
        return Texel{.color = gradient({0x26301c, 0x3d362a}, place.y), .alpha = ramp(run, 0, place.y) * edges * mottle};
    });
}

Canvas lamp_glass() {
    return Canvas::paint(
        [](glm::vec2 point) { return Texel{gradient({0xffc878, 0xffe2ac}, 0.5f + fractal(point, {6, 6}, 2, 320))}; });
}

Canvas still_water() {
    return Canvas::paint([](glm::vec2 point) {
        const float ripple = fractal(warp(point, 5, 18, 330), {9, 12}, 2, 331);
        return Texel{gradient({0x2c5f68, 0x3d7d80}, 0.5f + 0.6f * ripple), 5 * ripple, 0.12f};
    });
}

}  // namespace trowel::starter
