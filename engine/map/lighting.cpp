#include "engine/map/lighting.h"

#include <algorithm>

#include "engine/map/keys.h"

namespace trowel {
namespace {

constexpr std::string_view environment_keys[] = {
    "sun_angles",     "sun_color",     "sun_energy",        "sun_bake_mode",    "ambient_color",
    "ambient_energy", "sky_top_color", "sky_horizon_color", "sky_ground_color", "sky_energy",
    "sky_panorama",   "fog_color",     "fog_density",       "glow_intensity",   "ssr"};

BakeMode bake_mode_of(std::string_view mode, bool switchable) {
    if (mode == "baked" || mode == "static") return BakeMode::baked;
    if (mode == "bounce" || mode == "dynamic") return BakeMode::bounce;
    return mode == "realtime" || mode == "disabled" || switchable ? BakeMode::realtime : BakeMode::baked;
}

// Quake's keys are those of ericw-tools. Its light levels act on sRGB colours and it fades in other ways than Godot, so
// these only give about the same look.

constexpr double quake_units_a_meter = 32;

double quake_brightness(double level) {
    return std::copysign(1.3 * std::pow(std::abs(level) / 256, 1.5), level);
}

Color quake_color(const Properties& keys, std::string_view key) {
    const std::vector<double> parts = key_numbers(keys, key);
    if (parts.size() < 3) return Color(1);
    return {Vec3(parts[0], parts[1], parts[2]) / (std::ranges::max(parts) <= 1 ? 1.0 : 255.0), 1};
}

bool is_quake_light(const Entity& entity) {
    const std::string& name = entity.classname.str();
    if (name == "light")
        return std::ranges::any_of(std::array{"light", "wait", "delay", "_color"},
                                   [&](const char* key) { return entity.properties.contains(key); });
    return std::ranges::any_of(std::array{"light_torch", "light_flame", "light_fluoro", "light_globe"},
                               [&](const char* family) { return name.starts_with(family); });
}

Light quake_light(const Properties& keys) {
    const double level = key_number(keys, "light", 300), wait = key_number(keys, "wait", 1);
    const double stretch = 1 / (wait > 0 ? wait : 1) / quake_units_a_meter, formula = key_number(keys, "delay", 0);
    Light light{.is_spot = keys.contains("mangle"), .color = quake_color(keys, "_color"), .is_translated = true};
    light.energy = quake_brightness(level);
    if (formula == 3 || formula == 4) {
        light.attenuation = 0;
        light.range = 64;
    } else if (formula == 1 || formula == 2 || formula == 5) {
        // These have their full level 128 units away, or a quarter of it.
        light.attenuation = 2;
        light.energy *= std::pow(128 * stretch, 2) / (formula == 5 ? 4 : 1);
        light.range = std::sqrt(std::abs(level)) * (formula == 1 ? 60 : 30) * stretch;
    } else {
        light.range = std::abs(level) * stretch;
        light.energy *= light.range / 6;
    }
    // Its cone has a hard edge.
    light.angle = key_number(keys, "angle", 40) / 2 + 5;
    light.angle_attenuation = 0.25;
    // These stand for the sun, the sky, or a glowing texture.
    if (keys.contains("_sun") || keys.contains("_sunlight2") || keys.contains("_surface")) light.energy = 0;
    return light;
}

}  // namespace

Environment read_environment(const Properties& worldspawn) {
    const auto amount = [&](std::string_view key, double fallback) {
        return std::max(key_number(worldspawn, key, fallback), 0.0);
    };
    const double quake_sun = quake_brightness(amount("_sunlight", 0));
    const double quake_sky = quake_brightness(amount("_sunlight2", 0));
    const bool is_quake = quake_sun > 0 || quake_sky > 0;
    const std::string_view wanted = property(worldspawn, "environment");
    const bool has_sky = wanted != "0" && wanted != "none" && wanted != "sun_only" &&
                         (is_quake || std::ranges::any_of(environment_keys, [&](std::string_view key) {
                              return worldspawn.contains(key);
                          }));
    std::vector<double> angles = key_numbers(worldspawn, "sun_angles");
    if (angles.size() < 2 && is_quake) {
        const std::vector<double> mangle =
            key_numbers(worldspawn, worldspawn.contains("_sun_mangle") ? "_sun_mangle" : "_sunlight_mangle");
        angles = mangle.size() < 2 ? std::vector{-90.0, 0.0} : std::vector{mangle[1], mangle[0] + 180};
    }
    if (angles.size() < 2) angles = {-40, -45};
    const Color ambient = key_color(worldspawn, "ambient_color", {0.26, 0.28, 0.33});
    return {.has_sun = has_sky || wanted == "sun_only",
            .has_sky = has_sky,
            .sun_basis = rotation_from_angles({angles[0], angles[1], 0}),
            .sun_color = key_color(worldspawn, "sun_color",
                                   is_quake ? quake_color(worldspawn, "_sunlight_color") : Color(1, 0.96, 0.88, 1)),
            .sun_energy = amount("sun_energy", is_quake ? quake_sun : 1.1),
            .sun_mode = bake_mode_of(property(worldspawn, "sun_bake_mode"), false),
            .ambient_color = worldspawn.contains("ambient_color") ? std::optional(ambient) : std::nullopt,
            .ambient_energy = amount("ambient_energy", 1),
            .sky_top = key_color(worldspawn, "sky_top_color", {0.32, 0.5, 0.78}),
            .sky_horizon = key_color(worldspawn, "sky_horizon_color", {0.72, 0.8, 0.88}),
            .sky_ground = key_color(worldspawn, "sky_ground_color", {0.42, 0.44, 0.46}),
            .sky_energy = amount("sky_energy", is_quake ? 2 * quake_sky : 1),
            .fog_color = key_color(worldspawn, "fog_color", {0.7, 0.78, 0.86}),
            .fog_density = amount("fog_density", 0)};
}

std::optional<Light> read_light(const Entity& entity) {
    const Properties& keys = entity.properties;
    Light light;
    if (is_quake_light(entity)) {
        light = quake_light(keys);
    } else if (entity.classname.str() == "light_spot") {
        light = {.is_spot = true, .energy = 1.5, .range = 15};
    } else if (entity.classname.str() != "light") {
        return std::nullopt;
    }
    const bool has_spot_keys = entity.classname.str() == "light_spot";
    light.starts_on = key_flag(keys, "start_on", true);
    light.color = key_color(keys, "light_color", light.color);
    light.energy = key_number(keys, "light_energy", light.energy);
    light.range = key_number(keys, has_spot_keys ? "spot_range" : "omni_range", light.range);
    light.attenuation = key_number(keys, has_spot_keys ? "spot_attenuation" : "omni_attenuation", light.attenuation);
    light.angle = key_number(keys, "spot_angle", light.angle);
    light.angle_attenuation = key_number(keys, "spot_angle_attenuation", light.angle_attenuation);
    light.mode = bake_mode_of(property(keys, "bake_mode"), !light.starts_on || !property(keys, name_key).empty());
    light.indirect_energy = std::max(key_number(keys, "light_indirect_energy", 1), 0.0);
    light.size = std::max(key_number(keys, "light_size", 0), 0.0);
    return light;
}

}  // namespace trowel
