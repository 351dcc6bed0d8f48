#pragma once

// What worldspawn's and lights' keys say about light, with the format's defaults. The Godot build, the lit view
// and the bake all read them here. Where a Quake map's keys are all that there is, they are translated. Colours are
// sRGB.

#include "engine/map/node.h"

namespace trowel {

/// What a bake holds of a light. The numbers are those of Godot's `light_bake_mode`.
enum class BakeMode : uint8_t {
    realtime = 0,  ///< Nothing.
    baked = 1,     ///< All, so it must not be added to a light-mapped surface. It still shines on what probes light.
    bounce = 2,    ///< Only its bounced light.
};

struct Environment {
    bool has_sun = false;
    bool has_sky = false;  ///< With it come ambient light, fog and filmic tone mapping.
    Mat3 sun_basis{1};     ///< The sun shines along its -Z.
    Color sun_color{1};
    double sun_energy = 1;
    BakeMode sun_mode = BakeMode::baked;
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
    BakeMode mode = BakeMode::baked;
    double indirect_energy = 1;
    double size = 0;  ///< The source's radius in metres.
    /// Its colour, energy or range do not come from the keys of its class, so the build has to set them.
    bool is_translated = false;
};

/// Nothing unless it is a `light`, a `light_spot`, or one of Quake's lamps, torches and flames.
std::optional<Light> read_light(const Entity& entity);

}  // namespace trowel
