#include <array>

#include "assets/material_generator/details.h"
#include "assets/material_generator/recipes.h"

namespace trowel::starter {
namespace {

/// A spot in each cell of a `cells` by `cells` grid: scattered, but without clumps that would mark the repeat.
glm::vec2 spread_point(int index, int cells, Seed id) {
    return (glm::vec2(index % cells, index / cells) * image_span + random_point(id)) / static_cast<float>(cells);
}

/// Pushes a faceted lump of rock out through whatever lies lower.
void add_crag(Canvas& canvas, glm::vec2 centre, glm::vec2 radius, float top, Seed id) {
    // Each side is a steep wall with a shallow chamfer above it.
    struct Side {
        glm::vec2 outward;
        float chamfer_start;
        float chamfer_slope;
    };
    std::array<Side, 7> sides{};
    for (Seed side = 0; side < sides.size(); ++side) {
        const float turn = (static_cast<float>(side) + random(id, 10 + side, -0.35f, 0.35f)) / sides.size();
        sides[side] = {direction((turn + random(id, 1)) * full_turn) / radius * random(id, 20 + side, 1, 1.3f),
                       random(id, 30 + side, 0.15f, 0.8f), random(id, 40 + side, 0.4f, 0.95f) * radius.y};
    }
    const glm::vec2 tilt(random(id, 2, -0.12f, 0.12f), random(id, 3, -0.1f, 0.2f));
    const Color color = gradient({0x85817a, 0x89847a, 0x8c857a}, random(id, 4));
    canvas.stamp(centre, 1.6f * glm::max(radius.x, radius.y), [&](glm::vec2 offset, Texel& texel) {
        float height = glm::dot(tilt, offset);
        for (const Side& side : sides) {
            const float out = glm::dot(side.outward, offset);
            height = glm::min(height,
                              glm::min((side.chamfer_start - out) * side.chamfer_slope, (0.85f - out) * 2 * radius.y));
        }
        if (top + height > texel.height) {
            texel = {color, top + height};
        }
    });
}

/// `canvas` between its pixels.
Texel sample(const Canvas& canvas, glm::vec2 point) {
    const glm::ivec2 corner(glm::floor(point));
    const glm::vec2 within = glm::fract(point);
    const auto along_row = [&](int y) { return blend(canvas.at(corner.x, y), canvas.at(corner.x + 1, y), within.x); };
    return blend(along_row(corner.y), along_row(corner.y + 1), within.y);
}

void add_pebble(Canvas& canvas, glm::vec2 centre, float radius, Color color, Seed id) {
    const glm::vec2 axis = direction(random(id, 1) * full_turn);
    const float squash = random(id, 2, 1, 1.6f);
    canvas.stamp(centre, 1.4f * radius + 1, [&](glm::vec2 offset, Texel& texel) {
        const glm::vec2 local(glm::dot(offset, axis), squash * (offset.y * axis.x - offset.x * axis.y));
        const float inset = radius * (1 + 0.3f * noise(offset, {56, 56}, id)) - glm::length(local);
        const Texel pebble{color, texel.height + 0.5f * radius * bevel(inset, 0.8f * radius), 0.78f};
        texel = blend(texel, pebble, ramp(-0.6f, 1, inset));
    });
}

/// A curved blade that rises and lightens from root to tip.
void add_blade(Canvas& canvas, glm::vec2 root, glm::vec2 heading, Color color, Seed id) {
    const float length = random(id, 1, 11, 24);
    const float bend = random(id, 2, -0.3f, 0.3f) * length;
    const float lift = random(id, 3, 1.2f, 2.8f);
    canvas.stamp(root + heading * length / 2.0f, 0.6f * length + 2, [&](glm::vec2 offset, Texel& texel) {
        const float along = glm::dot(offset, heading) / length + 0.5f;
        const float aside = offset.y * heading.x - offset.x * heading.y - bend * along * along;
        const float inset = 1.6f * (1 - along * along) - std::abs(aside);
        if (along > 0 && along < 1 && inset > -0.6f && lift * along > texel.height - 0.3f) {
            const Texel blade{color * (0.8f + 0.3f * along), lift * along, 0.75f};
            texel = blend(texel, blade, ramp(-0.6f, 0.6f, inset));
        }
    });
}

}  // namespace

Canvas cliff_rock() {
    Canvas crags = Canvas::paint([](glm::vec2) { return Texel{rgb(0x6a665f), -24}; });
    for (int crag = 0; crag < 6 * 6; ++crag) {
        const Seed id = hash(100, crag);
        add_crag(crags, spread_point(crag, 6, id), {random(id, 5, 75, 125), random(id, 6, 42, 68)},
                 random(id, 7, 4, 16), id);
    }
    for (int crag = 0; crag < 11 * 11; ++crag) {
        const Seed id = hash(101, crag);
        add_crag(crags, spread_point(crag, 11, id), {random(id, 5, 36, 66), random(id, 6, 20, 34)},
                 random(id, 7, -6, 6), id);
    }
    Canvas canvas = Canvas::paint([&](glm::vec2 point) {
        const Texel crag = sample(crags, warp(warp(point, 9, 4, 102), 40, 1.3f, 103));
        const float strata = fractal(point + glm::vec2(0, 1.5f * crag.height), {5, 40}, 3, 104);
        Texel texel = stone_face(point, crag.color * (1 + 0.05f * strata + 0.004f * crag.height), 1.3f, 105);
        texel.height += crag.height + 0.7f * strata;
        return texel;
    });
    add_cracks(canvas, 14, 60, 0.14f, 106);
    return canvas;
}

Canvas grass() {
    Canvas canvas = Canvas::paint([](glm::vec2 point) {
        return Texel{gradient({0x4b6135, 0x56673a}, 0.5f + fractal(point, {24, 24}, 2, 110)), 0, 0.95f};
    });
    constexpr int tufts_across = 56;
    for (int tuft = 0; tuft < tufts_across * tufts_across; ++tuft) {
        const Seed id = hash(111, tuft);
        const glm::vec2 root = spread_point(tuft, tufts_across, id);
        const float dryness = 0.45f + 0.25f * noise(root, {9, 9}, 112) + random(id, 1, -0.2f, 0.2f);
        const float lean = random(id, 2) * full_turn;
        for (int blade = 0; blade < 7; ++blade) {
            const Seed blade_id = hash(id, 10 + blade);
            const Color color =
                gradient({0x53733e, 0x658344, 0x7a914b, 0x98a15c}, dryness + random(blade_id, 4, -0.15f, 0.15f));
            add_blade(canvas, root, direction(lean + random(blade_id, 5, -1.1f, 1.1f)), color, blade_id);
        }
    }
    return canvas;
}

Canvas dirt() {
    Canvas canvas = Canvas::paint([](glm::vec2 point) {
        const float lumps = fractal(point, {10, 10}, 5, 120);
        const float damp = fractal(point, {8, 8}, 4, 121);
        const float clods = ramp(0.1f, 0.7f, fractal(point, {44, 44}, 2, 122) + 0.4f * lumps);
        const float grit = noise(point, {220, 220}, 123);
        const Color color = gradient({0x6a523b, 0x7e6447, 0x8f7655}, 0.5f + 0.22f * lumps - 0.14f * damp);
        return Texel{color * (1 + 0.05f * grit), 2.2f * lumps + 0.8f * clods + 0.15f * grit, 0.93f - 0.06f * damp};
    });
    add_cracks(canvas, 36, 44, 0.08f, 124);
    const auto scatter = [&](int across, float smallest, float largest, Seed seed) {
        for (int pebble = 0; pebble < across * across; ++pebble) {
            const Seed id = hash(seed, pebble);
            const Color color = gradient({0x70593f, 0x7f6a4f, 0x87755c, 0x8a7e6c}, random(id, 3));
            add_pebble(canvas, spread_point(pebble, across, id), random(id, 4, smallest, largest), color, id);
        }
    };
    scatter(28, 1.2f, 3, 125);
    scatter(11, 2.5f, 5.5f, 126);
    scatter(5, 5, 9, 127);
    return canvas;
}

}  // namespace trowel::starter
