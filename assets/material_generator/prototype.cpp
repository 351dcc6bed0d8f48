#include "assets/material_generator/recipes.h"

namespace trowel::starter {
namespace {

constexpr float pixels_per_unit = image_span / 128;

float grid_lines(glm::vec2 point, float spacing_in_units, float half_width) {
    const float spacing = spacing_in_units * pixels_per_unit;
    return glm::min(std::abs(repeat(point.x, spacing)), std::abs(repeat(point.y, spacing))) < half_width ? 1 : 0;
}

/// An arrow pointing up with a foot to the right, so that every flip and turn of it looks different.
float orientation_mark(glm::vec2 point) {
    const glm::vec2 from_tip = point - glm::vec2(28, 12);
    const float head = glm::min((from_tip.y - std::abs(from_tip.x) * 1.2f) * 0.64f, 17 - from_tip.y);
    const float shaft = glm::min(3 - std::abs(from_tip.x), 14 - std::abs(from_tip.y - 26));
    const float foot = glm::min(11 - std::abs(from_tip.x - 11), 3 - std::abs(from_tip.y - 37));
    return ramp(-0.5f, 0.5f, glm::max(head, glm::max(shaft, foot)));
}

}  // namespace

Canvas prototype_grid(Color background, Color ink) {
    return Canvas::paint([&](glm::vec2 point) {
        const glm::ivec2 metre(point / (32 * pixels_per_unit));
        const float checker = (metre.x + metre.y) % 2 == 0 ? 1 : 0.95f;
        const float lines = glm::max(glm::max(0.16f * grid_lines(point, 16, 1), 0.42f * grid_lines(point, 32, 1)),
                                     0.75f * grid_lines(point, 128, 2));
        return Texel{glm::mix(background * checker, ink, glm::max(lines, 0.7f * orientation_mark(point)))};
    });
}

}  // namespace trowel::starter
