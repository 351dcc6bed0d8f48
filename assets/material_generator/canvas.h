// The image that recipes paint on. It wraps at its edges; x runs right and y runs down, in pixels.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cmath>
#include <initializer_list>
#include <vector>

#include "assets/material_generator/noise.h"

namespace trowel::starter {

/// sRGB, from 0 to 1.
using Color = glm::vec3;

inline constexpr float full_turn = 6.2831853f;

struct Texel {
    Color color{0};
    float height = 0;  ///< In pixels, so that slopes are true.
    float roughness = 0.9f;
    float alpha = 1;
};

/// A part of the image that faces can be fitted to.
struct Hotspot {
    glm::ivec2 min, max;
    bool rotate = false, reflect = false, tile = false;
};

constexpr Color rgb(unsigned hex) {
    return Color(hex >> 16, hex >> 8 & 0xff, hex & 0xff) / 255.0f;
}

/// Eases from 0 at `from` to 1 at `to`; either may be the larger.
inline float ramp(float from, float to, float value) {
    return glm::smoothstep(0.0f, 1.0f, (value - from) / (to - from));
}

/// A rounded shoulder that climbs from 0 at an edge to 1 at `width` inside it.
inline float bevel(float inset, float width) {
    const float remaining = 1 - glm::clamp(inset / width, 0.0f, 1.0f);
    return 1 - remaining * remaining;
}

/// The offset of `value` from the nearest multiple of `period`.
inline float repeat(float value, float period) {
    return value - period * std::floor(value / period + 0.5f);
}

inline glm::vec2 direction(float angle) {
    return {std::cos(angle), std::sin(angle)};
}

/// The colour at `position`, from 0 to 1, along evenly spaced `stops`.
Color gradient(std::initializer_list<unsigned> stops, float position);

Texel blend(const Texel& under, const Texel& over, float coverage);

class Canvas {
public:
    /// Fills the image with `shader(pixel centre)`.
    template <typename Shader>
    static Canvas paint(Shader shader) {
        Canvas canvas;
        for (int y = 0; y < image_size; ++y) {
            for (int x = 0; x < image_size; ++x) {
                canvas.at(x, y) = shader(glm::vec2(x, y) + 0.5f);
            }
        }
        return canvas;
    }

    /// Calls `brush(offset from centre, texel)` for each pixel of the square within `reach` of `centre`.
    template <typename Brush>
    void stamp(glm::vec2 centre, float reach, Brush brush) {
        const glm::ivec2 first(glm::floor(centre - reach));
        const glm::ivec2 last(glm::floor(centre + reach));
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) {
                brush(glm::vec2(x, y) + 0.5f - centre, at(x, y));
            }
        }
    }

    Texel& at(int x, int y) { return texels_[index(x, y)]; }
    const Texel& at(int x, int y) const { return texels_[index(x, y)]; }

    /// The surface normal, with x right, y up the image and z out of it: OpenGL's convention.
    glm::vec3 normal(int x, int y) const;

    /// Shades the colours by the heights: light from above, short cast shadows and dark cavities.
    void bake_light();

private:
    static int index(int x, int y) { return (y & (image_size - 1)) * image_size + (x & (image_size - 1)); }

    float cavity(int x, int y) const;
    float cast_shadow(int x, int y) const;

    std::vector<Texel> texels_ = std::vector<Texel>(image_size * image_size);
};

}  // namespace trowel::starter
