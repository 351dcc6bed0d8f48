#pragma once

// What worldspawn's and lights' keys say about light, with the format's defaults. The Godot build and the lit view
// both read them here. Colours are sRGB.

#include "engine/map/node.h"

namespace trowel {

struct Environment {
    bool has_sun = false;
    bool has_sky = false;  ///< With it come ambient light, fog and filmic tone mapping.
    Mat3 sun_basis{1};     ///< The sun shines along its -Z.
    Color sun_color{1};
    double sun_energy = 1;
    std::optional<Color> ambient_color;  ///< If it is there, ambient light is half this and half the sky's.
    double ambient_energy = 1;
    Color sky_top{1}, sky_horizon{1}, sky_ground{1};
    double sky_energy = 1;
    Color fog_color{1};
    double fog_density = 0;  ///< For each metre. 0 is off.

    static constexpr double shadow_distance = 400;  ///< Metres.
    static constexpr double fog_sky_share = 0.3;
    static constexpr double ambient_sky_share = 0.5;
};

/// The values are filled in even where `has_sun` and `has_sky` say that they are not built.
Environment read_environment(const Properties& worldspawn);

struct Light {
    bool is_spot = false;  ///< It shines along the entity's -Z.
    bool starts_on = true;
    Color color{1};
    double energy = 1;
    double range = 10;  ///< Metres.
    double attenuation = 1;
    double angle = 35;  ///< Half the opening of a spot's cone, in degrees.
    double angle_attenuation = 1;
};

/// Nothing unless it is a `light` or a `light_spot`.
std::optional<Light> read_light(const Entity& entity);

}  // namespace trowel
