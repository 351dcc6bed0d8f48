#include "assets/material_generator/models.h"

#include <glm/mat3x3.hpp>

#include <array>
#include <filesystem>

#include "assets/material_generator/glb.h"

namespace trowel::starter {
namespace {

using glm::vec2;
using glm::vec3;

constexpr vec3 up(0, 1, 0);

vec3 level(float angle) {
    return {std::cos(angle), 0, -std::sin(angle)};
}

/// Shades it flat, but for `softness` of each corner's own normal.
void add_facet(Shell& shell, std::array<Corner, 3> corners, float softness = 0, float shade = 1) {
    const vec3 area = glm::cross(corners[1].position - corners[0].position, corners[2].position - corners[0].position);
    if (glm::length(area) < 1e-7f) {
        return;
    }
    for (Corner& corner : corners) {
        corner.normal = glm::mix(glm::normalize(area), corner.normal, softness);
        corner.color = glm::min(corner.color * shade, 1.0f);
        shell.corners.push_back(corner);
    }
}

/// Calls `visit` with the three unit corners of each triangle of an octahedron whose edges are cut into `cuts`.
template <typename Visit>
void for_each_ball_facet(int cuts, Visit visit) {
    for (int octant = 0; octant < 8; ++octant) {
        const vec3 sign(octant & 1 ? -1 : 1, octant & 2 ? -1 : 1, octant & 4 ? -1 : 1);
        const auto point = [&](int i, int j) { return glm::normalize(vec3(i, j, cuts - i - j) * sign + 0.0f); };
        const auto facet = [&](vec3 a, vec3 b, vec3 c) {
            sign.x* sign.y* sign.z > 0 ? visit(a, b, c) : visit(a, c, b);
        };
        for (int i = 0; i < cuts; ++i) {
            for (int j = 0; i + j < cuts; ++j) {
                facet(point(i, j), point(i + 1, j), point(i, j + 1));
                if (i + j + 1 < cuts) {
                    facet(point(i + 1, j), point(i + 1, j + 1), point(i, j + 1));
                }
            }
        }
    }
}

Seed seed_at(Seed seed, vec3 point) {
    const glm::ivec3 cell(glm::round(point * 64.0f));
    return hash(hash(hash(seed, cell.x), cell.y), cell.z);
}

vec3 jitter(Seed seed, float reach) {
    return {random(seed, 1, -reach, reach), random(seed, 2, -reach, reach), random(seed, 3, -reach, reach)};
}

/// A lumpy mass of leaves, dark underneath and sunlit on top.
void add_clump(Shell& shell, vec3 centre, float radius, Seed seed) {
    const auto corner = [&](vec3 way) {
        const vec3 offset = (way + jitter(seed_at(seed, way), 0.11f)) * vec3(1, way.y < 0 ? 0.6f : 0.85f, 1);
        return Corner{
            centre + offset * radius, way, vec2(0),
            gradient({0x27491f, 0x3f6c29, 0x5f8f34, 0x86ab45}, 0.45f + 0.45f * way.y + random(seed, 9, -0.1f, 0.1f))};
    };
    for_each_ball_facet(3, [&](vec3 a, vec3 b, vec3 c) {
        add_facet(shell, {corner(a), corner(b), corner(c)}, 0.35f, random(seed_at(seed, a + b + c), 0, 0.93f, 1.07f));
    });
}

/// A tapering limb through `path`, each point of which has its radius.
void add_limb(Shell& shell, std::initializer_list<glm::vec4> path, int sides) {
    const auto corner = [&](glm::vec4 at, int side) {
        const vec3 way = level(full_turn * static_cast<float>(side % sides) / static_cast<float>(sides));
        return Corner{vec3(at) + way * at.w, way, vec2(0), gradient({0x43301f, 0x684c32}, random(7, side % sides))};
    };
    for (const glm::vec4* low = path.begin(); low + 1 != path.end(); ++low) {
        for (int side = 0; side < sides; ++side) {
            add_facet(shell, {corner(low[0], side), corner(low[0], side + 1), corner(low[1], side + 1)}, 0.4f);
            add_facet(shell, {corner(low[0], side), corner(low[1], side + 1), corner(low[1], side)}, 0.4f);
        }
    }
}

std::vector<Shell> tree() {
    Shell bark{"bark"}, leaves{"leaves"};
    // It starts below the ground, so that it also stands on a slope.
    add_limb(bark,
             {{0, -0.3f, 0, 0.42f},
              {0, 0.3f, 0, 0.25f},
              {0.07f, 1.4f, 0.03f, 0.19f},
              {-0.04f, 2.4f, 0, 0.16f},
              {0, 3.9f, 0, 0.07f}},
             7);
    add_clump(leaves, {0, 4.3f, 0}, 1.35f, 1);
    for (Seed limb = 0; limb < 5; ++limb) {
        const vec3 way = level(full_turn * (static_cast<float>(limb) + random(limb, 1, 0, 0.4f)) / 5);
        const vec3 end = way * random(limb, 2, 1.05f, 1.35f) + up * random(limb, 3, 3.0f, 3.7f);
        add_limb(bark, {{0, end.y - 1.5f, 0, 0.11f}, {way * 0.65f + up * (end.y - 0.85f), 0.08f}, {end, 0.04f}}, 5);
        add_clump(leaves, end, random(limb, 4, 0.85f, 1.1f), limb + 2);
    }
    return {bark, leaves};
}

std::vector<Shell> bush() {
    Shell leaves{"leaves"};
    add_clump(leaves, {0, 0.4f, 0}, 0.6f, 11);
    add_clump(leaves, {0.45f, 0.2f, 0.15f}, 0.42f, 12);
    add_clump(leaves, {-0.35f, 0.2f, -0.25f}, 0.45f, 13);
    return {leaves};
}

std::vector<Shell> pine() {
    constexpr int tiers = 6, points = 14;
    Shell bark{"bark"}, needles{"needles"};
    add_limb(bark, {{0, -0.3f, 0, 0.3f}, {0, 0.3f, 0, 0.19f}, {0, 2.2f, 0, 0.13f}}, 6);
    for (int tier = 0; tier < tiers; ++tier) {
        const float share = static_cast<float>(tier) / tiers, base = 1.2f + 5.0f * share, radius = 1.65f - 1.4f * share;
        const auto rim = [&](int point) {
            const Seed seed = hash(tier, point % points);
            const vec3 way = level(full_turn * (static_cast<float>(point % points) / points + share));
            const bool is_tip = point % 2 == 0;
            return Corner{way * radius * (is_tip ? random(seed, 1, 0.9f, 1.1f) : 0.72f) +
                              up * (base + (is_tip ? random(seed, 2, -0.2f, -0.05f) : 0.12f)),
                          way, vec2(0), gradient({0x24492c, 0x4a7c42}, (is_tip ? 0.7f : 0.2f) + 0.3f * share)};
        };
        const Corner top{up * (base + 1.7f - 0.5f * share), up, vec2(0), gradient({0x1a3822, 0x3b6a3a}, share)};
        const Corner under{up * (base + 0.3f), -up, vec2(0), rgb(0x142a1a)};
        for (int point = 0; point < points; ++point) {
            add_facet(needles, {rim(point), rim(point + 1), top});
            add_facet(needles, {rim(point + 1), rim(point), under}, 0, 0.8f);
        }
    }
    return {bark, needles};
}

/// A ball with flats knocked off it.
std::vector<Shell> rock() {
    Shell stone{"stone", "../textures/stone/rock.png"};
    const auto place = [](vec3 way) {
        float reach = 1;
        for (Seed cut = 0; cut < 16; ++cut) {
            const float along = glm::dot(way, glm::normalize(jitter(hash(5, cut), 1)));
            reach = std::min(reach, random(cut, 8, 0.66f, 0.9f) / std::max(along, 0.01f));
        }
        return way * reach * vec3(0.95f, 0.62f, 0.75f) + up * 0.2f;
    };
    for_each_ball_facet(5, [&](vec3 a, vec3 b, vec3 c) {
        const vec3 facing = glm::abs(a + b + c);
        const auto corner = [&](vec3 way) {
            const vec3 at = place(way);
            const vec2 uv = facing.y > std::max(facing.x, facing.z) ? vec2(at.x, at.z)
                            : facing.x > facing.z                   ? vec2(at.z, -at.y)
                                                                    : vec2(at.x, -at.y);
            return Corner{at, way, uv * 0.35f, glm::mix(rgb(0xb4b8a8), Color(1), ramp(-0.1f, 0.4f, at.y))};
        };
        add_facet(stone, {corner(a), corner(b), corner(c)}, 0.2f);
    });
    return {stone};
}

/// Blades that are lit as the ground is, from both sides, so that a meadow does not sparkle.
std::vector<Shell> grass_tuft() {
    Shell blades{"grass"};
    for (Seed blade = 0; blade < 9; ++blade) {
        const float angle = full_turn * (static_cast<float>(blade) + random(blade, 1)) / 9;
        const vec3 way = level(angle), root = way * random(blade, 2, 0.03f, 0.16f) - up * 0.03f;
        const vec3 side = level(angle + random(blade, 6, 0.8f, 2.3f)) * 0.035f;
        const vec3 tip = root + way * random(blade, 3, 0.08f, 0.24f) + up * random(blade, 4, 0.3f, 0.55f);
        const Corner left{root - side, up, vec2(0), rgb(0x3c5c24)}, right{root + side, up, vec2(0), rgb(0x3c5c24)};
        const Corner top{tip, up, vec2(0), gradient({0x79a03e, 0xb2bd5c}, random(blade, 5))};
        add_facet(blades, {left, right, top}, 1);
        add_facet(blades, {right, left, top}, 1);
    }
    return {blades};
}

/// A box between the ends of `axes`, which are right-handed, with its grain along the first.
void add_board(Shell& shell, vec3 centre, const std::array<vec3, 3>& axes, Color tint) {
    for (int face = 0; face < 6; ++face) {
        const float sign = face < 3 ? 1 : -1;
        const vec3 out = axes[face % 3] * sign, along = axes[(face + 1) % 3] * sign, across = axes[(face + 2) % 3];
        const auto corner = [&](float s, float t) {
            const vec2 uv(s * glm::length(along), t * glm::length(across));
            return Corner{centre + out + along * s + across * t, out,
                          (face % 3 == 1 ? vec2(uv.y, uv.x) : uv) * 0.5f + vec2(0.25f, 0.3125f), tint};
        };
        add_facet(shell, {corner(-1, -1), corner(1, -1), corner(1, 1)});
        add_facet(shell, {corner(-1, -1), corner(1, 1), corner(-1, 1)});
    }
}

std::vector<Shell> crate() {
    constexpr float beam = 0.055f, edge = 0.5f - beam;
    const vec3 centre = up * 0.5f;
    Shell wood{"wood", "../textures/wood/planks.png"};
    add_board(wood, centre, {vec3(0.46f, 0, 0), vec3(0, 0.46f, 0), vec3(0, 0, 0.46f)}, Color(0.8f));
    for (int axis = 0; axis < 3; ++axis) {
        const glm::mat3 unit(1);
        const vec3 a = unit[axis], b = unit[(axis + 1) % 3], c = unit[(axis + 2) % 3];
        for (const vec2 at : {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, 1)}) {
            add_board(wood, centre + (b * at.x + c * at.y) * edge,
                      {a * (axis == 1 ? 0.5f : edge - beam), b * beam, c * beam}, Color(1));
        }
        for (const float side : {-1.0f, 1.0f}) {
            const vec3 slant = glm::normalize(b + c * side);
            if (axis != 1) {
                add_board(wood, centre + a * side * 0.47f, {slant * 0.58f, glm::cross(a, slant) * 0.05f, a * 0.02f},
                          Color(0.95f));
            }
        }
    }
    return {wood};
}

}  // namespace

void write_models(const std::string& folder) {
    std::filesystem::create_directories(folder);
    for (const auto& [name, recipe] : {std::pair("tree", &tree),
                                       {"pine", &pine},
                                       {"bush", &bush},
                                       {"rock", &rock},
                                       {"grass", &grass_tuft},
                                       {"crate", &crate}}) {
        write_glb(folder + "/" + name + ".glb", recipe());
    }
}

}  // namespace trowel::starter
