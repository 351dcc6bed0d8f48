#include "assets/material_generator/details.h"
#include "assets/material_generator/recipes.h"

namespace trowel::starter {
namespace {

/// How blocks sit in their mortar. Lengths are in pixels.
struct Pointing {
    Color mortar;
    float half_joint;
    float depth;
    float bevel_width;
    float chipping;
};

Texel mortar(glm::vec2 point, Color color) {
    const float sand = noise(point, {200, 200}, 11);
    return {color * (1 + 0.07f * sand + 0.12f * fractal(point, {12, 12}, 2, 12)), 0.25f * sand, 0.97f};
}

/// Sets `face` into mortar as a slightly tilted block with worn edges.
Texel lay_block(glm::vec2 point, const Block& block, Texel face, const Pointing& pointing) {
    const float wear = fractal(point, {20, 20}, 3, block.id);
    const float inset = block.inset(pointing.bevel_width * random(block.id, 21, 0.8f, 1.7f)) - pointing.half_joint -
                        pointing.chipping * (0.15f * wear + ramp(0.15f, 0.9f, wear));
    const glm::vec2 tilt(random(block.id, 22, -1, 1), random(block.id, 23, -1, 1));
    const glm::vec2 across = block.offset / block.half_size;
    face.color *= 1 - 0.03f * across.y + 0.03f * tilt.x * across.x;
    face.height += pointing.depth * (random(block.id, 24, 0.85f, 1.15f) + 0.15f * glm::dot(tilt, across));
    face.height *= bevel(inset, pointing.bevel_width);
    return blend(mortar(point, pointing.mortar), face, ramp(-0.6f, 0.8f, inset));
}

Texel brick(glm::vec2 point, Seed seed) {
    const Courses bond{.rows = 16, .columns = 6, .jitter = 0.035f, .seed = seed};
    const Block block = bond.block_at(warp(point, 14, 0.9f, seed));
    const Color clay = gradient({0x894f41, 0x975342, 0x9e5945, 0xa4624b, 0xab6e54}, random(block.id, 1));
    const Texel face = stone_face(point, clay * random(block.id, 2, 0.95f, 1.04f), 0.8f, block.id);
    return lay_block(point, block, face, {rgb(0xb3a691), 1.9f, 2.6f, 3.5f, 2.2f});
}

/// A tile's outline has square shoulders and a rounded tail; `offset` is from the middle of the tail's edge.
float roof_tile_inset(glm::vec2 offset, float half_width) {
    const float half_length = 100;
    return Block{0, offset + glm::vec2(0, half_length), {half_width, half_length}}.inset(0.8f * half_width);
}

}  // namespace

Canvas red_brick() {
    return Canvas::paint([](glm::vec2 point) { return brick(point, 3); });
}

Canvas white_brick() {
    return Canvas::paint([](glm::vec2 point) {
        // Limewash over brick: the clay tints it, and shows where it has rubbed thin.
        Texel texel = brick(point, 8);
        const float rubbed = ramp(0.42f, 0.8f, fractal(point, {20, 34}, 4, 31));
        const Color wash = glm::mix(rgb(0xc3bdb1), rgb(0xe2e7df), ramp(0, 1.6f, texel.height));
        texel.color = glm::mix(texel.color, wash, 0.88f - 0.24f * rubbed) * (0.82f + 0.42f * texel.color.g);
        texel.height *= 0.75f;
        texel.roughness -= 0.1f * (1 - rubbed);
        return texel;
    });
}

Canvas stone_blocks() {
    Canvas canvas = Canvas::paint([](glm::vec2 point) {
        const Courses ashlar{.rows = 8, .columns = 4, .jitter = 0.2f, .seed = 5};
        const Block block = ashlar.block_at(warp(point, 12, 1.2f, 40));
        const Color color = gradient({0x969288, 0x9e988b, 0xa59e8e, 0xaaa18e}, random(block.id, 1));
        const Texel face = stone_face(point, color * random(block.id, 2, 0.96f, 1.04f), 1.4f, block.id);
        return lay_block(point, block, face, {rgb(0x7b7468), 1.3f, 4.5f, 6, 3.5f});
    });
    add_cracks(canvas, 7, 50, 0.14f, 41);
    return canvas;
}

Canvas stone_cobble() {
    return Canvas::paint([](glm::vec2 point) {
        const Cobble cobble = cobble_at(warp(point, 16, 2, 50), {9, 10}, 3.6f, 51);
        const float inset = cobble.inset - 0.9f + 0.7f * noise(point, {50, 50}, 52);
        const Color color = gradient({0x808180, 0x888681, 0x908b81, 0x968c7c}, random(cobble.id, 1));
        Texel stone = stone_face(point, color * random(cobble.id, 2, 0.92f, 1.08f), 1.1f, cobble.id);
        const float crown = bevel(inset, 20);
        stone.color *= 0.88f + 0.16f * crown - 0.002f * cobble.offset.y;
        stone.height = (stone.height + 3) * bevel(inset, 6) + 5 * crown;
        stone.roughness -= 0.2f * crown;
        const float moss = ramp(0, 0.5f, fractal(point, {9, 9}, 3, 53));
        return blend(mortar(point, glm::mix(rgb(0x645846), rgb(0x5c6a3d), moss)), stone, ramp(-0.6f, 0.9f, inset));
    });
}

Canvas stone_tiles() {
    const Flagstones floor(8, 4);
    Canvas canvas = Canvas::paint([&](glm::vec2 point) {
        const Block block = floor.block_at(warp(point, 10, 0.9f, 60));
        const Color color = gradient({0x9e988b, 0xa39b8b, 0xaba08b, 0xada593}, random(block.id, 1));
        Texel face = stone_face(point, color * random(block.id, 2, 0.96f, 1.03f), 0.9f, block.id);
        const float polish = ramp(0, 26, block.inset(20));
        face.color *= 0.94f + 0.07f * polish;
        face.roughness -= 0.16f * polish;
        return lay_block(point, block, face, {rgb(0x6b6457), 1.3f, 2.8f, 4, 2.6f});
    });
    add_cracks(canvas, 6, 60, 0.11f, 61);
    return canvas;
}

Canvas cream_plaster() {
    Canvas canvas = Canvas::paint([](glm::vec2 point) {
        const float cloud = fractal(point, {7, 7}, 5, 70);
        const float sand = noise(point, {220, 220}, 71);
        return Texel{rgb(0xddd0b5) * (1.0f + Color(0.02f, 0.023f, 0.032f) * cloud + 0.012f * sand),
                     0.7f * cloud + 0.07f * sand, 0.88f + 0.06f * cloud};
    });
    // Each sweep of the trowel leaves a ridge on one side and feathers out on the other.
    for (int sweep = 0; sweep < 170; ++sweep) {
        const Seed id = hash(72, sweep);
        const glm::vec2 ridge_side = direction(random(id, 1) * full_turn);
        const float radius = random(id, 2, 20, 44);
        canvas.stamp(random_point(id), radius + 14, [&](glm::vec2 offset, Texel& texel) {
            const float inset = radius - glm::length(offset) + 18 * (fractal(offset, {9, 9}, 4, id) - 0.3f);
            const float skim = ramp(0, 2.5f, inset) * ramp(0, 0.9f * radius, glm::dot(offset, ridge_side));
            texel.height += 0.42f * skim;
            texel.color *= 1 + random(id, 3, -0.012f, 0.02f) * skim;
            texel.roughness -= 0.04f * skim;
        });
    }
    add_cracks(canvas, 6, 60, 0.035f, 73);
    return canvas;
}

Canvas concrete_panels() {
    return Canvas::paint([](glm::vec2 point) {
        const Block panel = Courses{.rows = 4, .columns = 2, .stagger = 0, .seed = 80}.block_at(point);
        Texel face = stone_face(point, rgb(0x9c9b96) * random(panel.id, 1, 0.96f, 1.04f), 0.3f, panel.id);
        const float runoff = ramp(-0.3f, 0.8f, fractal(point, {36, 3}, 3, panel.id));
        face.color *= 1 - 0.1f * runoff * ramp(50, -70, panel.offset.y);

        // The holes that the formwork's ties leave, each with a stain below it.
        const glm::vec2 from_hole(repeat(panel.offset.x, 96), std::abs(panel.offset.y) - 36);
        const float hole = ramp(5.2f, 3.2f, glm::length(from_hole));
        const float below_hole = panel.offset.y - (panel.offset.y < 30 ? -36.0f : 36.0f);
        const float stain = ramp(6, 0, std::abs(from_hole.x)) * ramp(-2, 3, below_hole) * ramp(36, 0, below_hole);
        face.color *= 1 - 0.25f * hole - 0.16f * stain * runoff;
        face.height -= 2.2f * hole;
        return lay_block(point, panel, face, {rgb(0x6c6b68), 1, 2.4f, 2.5f, 1});
    });
}

Canvas roof_tiles() {
    constexpr int rows = 8;
    constexpr int columns = 9;
    constexpr float tile_width = image_span / columns;
    constexpr float row_height = image_span / rows;
    return Canvas::paint([&](glm::vec2 point) {
        // Lay the rows that can cover this point from the lowest up, so that each overlaps the one below.
        Texel texel{rgb(0x4a2c24)};
        const int own_row = static_cast<int>(point.y / row_height);
        for (int row = own_row + 1; row >= own_row - 1; --row) {
            const float along = point.x / tile_width + 0.5f * static_cast<float>(row & 1);
            const Seed id = hash(hash(90, (row + rows) % rows), static_cast<int>(along) % columns);
            const float tail = static_cast<float>(row + 1) * row_height + random(id, 1, -3, 3);
            const glm::vec2 offset((glm::fract(along) - 0.5f) * tile_width, point.y - tail);
            const float inset = roof_tile_inset(offset, tile_width / 2 - 0.8f) + 0.6f * noise(point, {36, 36}, id);
            texel.color *= 1 - 0.3f * ramp(-11, 2, inset) * ramp(-1.2f * row_height, -0.4f * row_height, offset.y);
            if (inset > -1) {
                const Color clay = gradient({0x9b5843, 0xa85f45, 0xb0684a, 0xb67452}, random(id, 2));
                Texel tile = stone_face(point, clay, 0.6f, id);
                const float exposure = 1 + offset.y / (2 * row_height);
                tile.color *= 0.72f + 0.32f * exposure;
                tile.height += 12 * exposure + 1.5f * bevel(inset, 3) - 0.004f * offset.x * offset.x;
                tile.roughness -= 0.12f;
                texel = blend(texel, tile, ramp(-0.8f, 0.8f, inset));
            }
        }
        return texel;
    });
}

}  // namespace trowel::starter
