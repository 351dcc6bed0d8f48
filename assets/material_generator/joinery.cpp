#include <algorithm>
#include <array>

#include "assets/material_generator/details.h"
#include "assets/material_generator/recipes.h"

namespace trowel::starter {
namespace {

/// Wood whose grain parts around a knot that lies `from_knot` away.
Texel knotted_wood(glm::vec2 point, glm::vec2 from_knot, float radius, Color dark, Color light, Seed seed) {
    const float distance = glm::length(from_knot / glm::vec2(1.8f, 1)) / radius;
    const float pull = ramp(5, 0, distance);
    Texel texel = wood_face(point - glm::vec2(0, from_knot.y * pull), dark, light, seed);
    const Color heart = dark * (0.86f + 0.09f * std::cos(11 * distance));
    texel.color = glm::mix(texel.color * (1 - 0.08f * pull), heart, 0.85f * ramp(1.3f, 0.7f, distance));
    return texel;
}

/// A half-round moulding of height 1 between `top` and `bottom`.
float bead(float y, float top, float bottom) {
    return bevel(glm::min(y - top, bottom - y), (bottom - top) / 2);
}

/// A flat band of height 1 between `top` and `bottom`.
float fillet(float y, float top, float bottom) {
    return bevel(glm::min(y - top, bottom - y), 2.5f);
}

/// Dressed stone carved to `height`, with a joint every `length` pixels.
Texel carved_stone(glm::vec2 point, float height, float length, Seed seed) {
    const Seed id = hash(seed, static_cast<int>(point.x / length));
    const Color color = gradient({0xa8a294, 0xb5ab96}, random(id, 1));
    Texel texel = stone_face(point, color, 0.55f, id);
    const float joint = ramp(2, 0.3f, std::abs(repeat(point.x, length)));
    texel.color *= 0.88f + 0.016f * height - 0.15f * joint;
    texel.height += height - 1.2f * joint;
    return texel;
}

// The strips of the trim sheet. Each takes a point measured from its own top edge.

Texel cornice(glm::vec2 point) {
    const float y = point.y;
    const float ogee = y > 20 && y < 56 ? 4 + 7 * ramp(54, 20, y) : 0;
    const float dentils = fillet(y, 64, 94) * fillet(repeat(point.x - 16, 32), -10, 10);
    const float height = 13 * fillet(y, -2, 20) + ogee + 6 * fillet(y, 55, 66) + 5.5f * dentils +
                         5 * bead(y, 102, 116) + 3 * fillet(y, 116, 130);
    return carved_stone(point, glm::min(height, 13.0f), 128, 150);
}

Texel frieze(glm::vec2 point) {
    const glm::vec2 offset(repeat(point.x - 64, 128), point.y - 64);
    const float panel = Block{0, offset, {52, 44}}.inset(2);
    const float radius = glm::length(offset);
    const float petal_reach = 22 + 12 * std::abs(std::cos(4 * std::atan2(offset.y, offset.x)));
    const float rosette = 3.5f * bevel(petal_reach - radius, 7) * ramp(4, 16, radius) + 6 * bevel(9 - radius, 9);
    return carved_stone(point, 7 - 2.5f * ramp(0, 3, panel) - 3 * ramp(6, 10, panel) + rosette, 128, 151);
}

Texel plinth(glm::vec2 point) {
    const float y = point.y;
    return carved_stone(point, 4 * fillet(y, -2, 9) + 8 * bead(y, 15, 35) + 8 * fillet(y, 36, 66), 128, 152);
}

Texel rope(glm::vec2 point) {
    const float strand = bead(repeat(point.x + 0.8f * point.y, 16), -8, 8);
    return carved_stone(point, 2 + bead(point.y, 2, 30) * (4 + 3 * strand), 256, 153);
}

Texel wood_beam(glm::vec2 point) {
    Texel texel = wood_face(point, rgb(0x432e20), rgb(0x725036), 154);
    texel.height +=
        3 * fillet(point.y, 0, 64) + 3 * (bead(point.y, 2, 12) + bead(point.y, 52, 62)) + 2 * fillet(point.y, 15, 49);
    return texel;
}

Texel wood_rail(glm::vec2 point) {
    Texel texel = wood_face(point, rgb(0x765132), rgb(0xb08755), 155);
    texel.height += 2 + 2 * (fillet(point.y, 0, 7) + fillet(point.y, 25, 32)) + 5 * bead(point.y, 7, 25);
    return texel;
}

Texel iron_band(glm::vec2 point) {
    Texel texel = metal_face(point, rgb(0x5c6166), 156);
    texel.height += 2 + 3 * fillet(point.y, 1, 31);
    add_rivet(texel, {repeat(point.x - 16, 32), point.y - 16}, 5.5f, rgb(0x7d8286));
    return texel;
}

Texel brass_band(glm::vec2 point) {
    Texel texel = metal_face(point, rgb(0xa5854a), 157);
    texel.height += 2 + 3 * (bead(point.y, 0, 8) + bead(point.y, 24, 32));
    add_rivet(texel, {repeat(point.x - 8, 16), point.y - 16}, 4.5f, rgb(0xbf9f5c));
    return texel;
}

struct Strip {
    int height_in_units;
    Texel (*shader)(glm::vec2);
    bool may_turn = true;  ///< Mouldings have a right way up.
};

// Tallest first, so that every strip starts on a multiple of its own height.
constexpr std::array<Strip, 8> strips{{{32, cornice, false},
                                       {32, frieze, false},
                                       {16, plinth, false},
                                       {16, wood_beam},
                                       {8, rope},
                                       {8, wood_rail},
                                       {8, iron_band},
                                       {8, brass_band}}};

/// Where the panel sheet is cut, both ways, in pixels. Each span is half the one before, but for the last two.
constexpr std::array<int, 7> panel_cuts{0, 256, 384, 448, 480, 496, 512};

}  // namespace

Canvas wood_planks() {
    return Canvas::paint([](glm::vec2 point) {
        const Courses boards{.rows = 8, .columns = 1, .stagger = 0.375f, .jitter = 0.07f, .seed = 130};
        const Block board = boards.block_at(point);
        const Color light = gradient({0x9a7653, 0xac8459, 0xb89468}, random(board.id, 1));
        const Color dark = light * Color(0.68f, 0.62f, 0.58f);
        const glm::vec2 knot(random(board.id, 2, -180, 180), random(board.id, 3, -16, 16));
        Texel texel = random(board.id, 4) < 0.6f ? knotted_wood(point, board.offset - knot,
                                                                random(board.id, 5, 3.5f, 6), dark, light, board.id)
                                                 : wood_face(point, dark, light, board.id);

        const float inset = board.inset(3) - 1.1f - 0.7f * fractal(point, {10, 30}, 3, board.id);
        texel.color *= 0.9f + 0.1f * ramp(0, 12, inset);
        texel.height += 2.6f * bevel(inset, 3.5f);
        add_rivet(texel, glm::abs(board.offset) - glm::vec2(board.half_size.x - 13, 16), 2.8f, rgb(0x57514b));
        return blend({rgb(0x43301f), 0, 1}, texel, ramp(-0.6f, 0.8f, inset));
    });
}

Canvas dark_timber() {
    return Canvas::paint([](glm::vec2 point) {
        // No joints, so that a beam of any width can be cut from anywhere.
        const Block patch =
            Courses{.rows = 4, .columns = 1, .stagger = 0.25f, .jitter = 0.3f, .seed = 2}.block_at(point);
        const glm::vec2 knot(random(patch.id, 1, -170, 170), random(patch.id, 2, -25, 25));
        Texel texel =
            knotted_wood(point, patch.offset - knot, random(patch.id, 3, 4, 7), rgb(0x3d2a1e), rgb(0x6a4b33), 135);
        const float splits = ramp(0.62f, 0.95f, noise(warp(point, 10, 1.6f, 136), {4, 70}, 137));
        const float adze_marks = std::abs(noise(point, {9, 12}, 138));
        texel.color *= 1 - 0.3f * splits;
        texel.height = 1.7f * texel.height - 2 * splits - 1.6f * adze_marks;
        return texel;
    });
}

Canvas metal_plate() {
    return Canvas::paint([](glm::vec2 point) {
        const Block plate = Courses{.rows = 2, .columns = 2, .stagger = 0, .seed = 140}.block_at(point);
        const float inset = plate.inset(5) - 1.2f;
        Texel texel = metal_face(point, rgb(0x747c83) * random(plate.id, 1, 0.95f, 1.05f), plate.id);

        // Tread lugs alternate between the two diagonals, inside a plain border that holds the rivets.
        const glm::vec2 cell = glm::floor(plate.offset / 26.0f);
        glm::vec2 lug = plate.offset - (cell + 0.5f) * 26.0f;
        lug.x *= static_cast<int>(cell.x + cell.y) % 2 == 0 ? 1.0f : -1.0f;
        const float along = (lug.x + lug.y) / 19;
        const float tread = inset > 23 ? bevel(3.6f * (1 - along * along) - 0.7f * std::abs(lug.x - lug.y), 2.5f) : 0;
        texel.color *= 1 + 0.12f * tread;
        texel.roughness -= 0.14f * tread;
        texel.height += 3 * bevel(inset, 3.5f) + 1.7f * tread;

        const float rust =
            ramp(0.15f, 1, fractal(point, {16, 16}, 4, 141) + 0.55f * ramp(24, 0, inset) - 0.15f - tread);
        texel = blend(texel, {rgb(0x7a5a42), texel.height, 0.92f}, 0.7f * rust);
        const glm::vec2 rivet = glm::round(plate.offset / 57.5f);
        if (glm::max(std::abs(rivet.x), std::abs(rivet.y)) > 1) {
            add_rivet(texel, plate.offset - rivet * 57.5f, 5, rgb(0x8b9196));
        }
        return blend({rgb(0x35373a), 0, 0.9f}, texel, ramp(-0.6f, 0.8f, inset));
    });
}

Canvas trim_sheet() {
    return Canvas::paint([](glm::vec2 point) {
        for (const Strip& strip : strips) {
            const float height = static_cast<float>(strip.height_in_units) * image_span / 128;
            if (point.y < height) {
                // Strips meet at height 0, so that none shades its neighbour.
                Texel texel = strip.shader(point);
                texel.height *= bevel(glm::min(point.y, height - point.y) - 0.5f, 3);
                return texel;
            }
            point.y -= height;
        }
        return Texel{};
    });
}

std::vector<Hotspot> trim_hotspots() {
    std::vector<Hotspot> hotspots;
    int top = 0;
    for (const Strip& strip : strips) {
        const int bottom = top + strip.height_in_units * image_size / 128;
        hotspots.push_back({.min = {0, top}, .max = {image_size, bottom}, .rotate = strip.may_turn, .tile = true});
        top = bottom;
    }
    return hotspots;
}

Canvas panel_sheet() {
    return Canvas::paint([](glm::vec2 point) {
        glm::ivec2 cell;
        Block panel{};
        for (int axis = 0; axis < 2; ++axis) {
            cell[axis] = static_cast<int>(std::ranges::upper_bound(panel_cuts, point[axis]) - panel_cuts.begin());
            panel.half_size[axis] = static_cast<float>(panel_cuts[cell[axis]] - panel_cuts[cell[axis] - 1]) / 2;
            panel.offset[axis] = point[axis] - static_cast<float>(panel_cuts[cell[axis]]) + panel.half_size[axis];
        }
        const Seed id = hash(hash(158, cell.x), cell.y);
        Texel texel = stone_face(point, gradient({0xa8a294, 0xb5ab96}, random(id, 1)), 0.3f, id);
        const float inset = panel.inset(1), narrow = 2 * glm::min(panel.half_size.x, panel.half_size.y);
        // Those that are wide enough get a sunk field inside a frame.
        const float frame = narrow / 16 + 6;
        const float sunk = narrow < 64 ? 0 : ramp(frame, frame + 3, inset) - 0.6f * ramp(frame + 7, frame + 10, inset);
        texel.height += 3 * bevel(inset, 3.5f) - 2.2f * sunk;
        texel.color *= 0.8f + 0.2f * ramp(0, 2, inset) - 0.08f * sunk;
        return texel;
    });
}

std::vector<Hotspot> panel_hotspots() {
    std::vector<Hotspot> hotspots;
    for (std::size_t row = 1; row < panel_cuts.size(); ++row) {
        for (std::size_t column = 1; column < panel_cuts.size(); ++column) {
            hotspots.push_back({.min = {panel_cuts[column - 1], panel_cuts[row - 1]},
                                .max = {panel_cuts[column], panel_cuts[row]},
                                .reflect = true});
        }
    }
    return hotspots;
}

}  // namespace trowel::starter
