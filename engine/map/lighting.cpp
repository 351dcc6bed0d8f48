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

}  // namespace

Environment read_environment(const Properties& worldspawn) {
    const auto amount = [&](std::string_view key, double fallback) {
        return std::max(key_number(worldspawn, key, fallback), 0.0);
    };
    const std::string_view wanted = property(worldspawn, "environment");
    const bool has_sky =
        wanted != "0" && wanted != "none" && wanted != "sun_only" &&
        std::ranges::any_of(environment_keys, [&](std::string_view key) { return worldspawn.contains(key); });
    std::vector<double> angles = key_numbers(worldspawn, "sun_angles");
    if (angles.size() < 2) angles = {-40, -45};
    const Color ambient = key_color(worldspawn, "ambient_color", {0.26, 0.28, 0.33});
    return {.has_sun = has_sky || wanted == "sun_only",
            .has_sky = has_sky,
            .sun_basis = rotation_from_angles({angles[0], angles[1], 0}),
            .sun_color = key_color(worldspawn, "sun_color", {1, 0.96, 0.88}),
            .sun_energy = amount("sun_energy", 1.1),
            .sun_mode = bake_mode_of(property(worldspawn, "sun_bake_mode"), false),
            .ambient_color = worldspawn.contains("ambient_color") ? std::optional(ambient) : std::nullopt,
            .ambient_energy = amount("ambient_energy", 1),
            .sky_top = key_color(worldspawn, "sky_top_color", {0.32, 0.5, 0.78}),
            .sky_horizon = key_color(worldspawn, "sky_horizon_color", {0.72, 0.8, 0.88}),
            .sky_ground = key_color(worldspawn, "sky_ground_color", {0.42, 0.44, 0.46}),
            .sky_energy = amount("sky_energy", 1),
            .fog_color = key_color(worldspawn, "fog_color", {0.7, 0.78, 0.86}),
            .fog_density = amount("fog_density", 0)};
}

std::optional<Light> read_light(const Entity& entity) {
    const bool is_spot = entity.classname.str() == "light_spot";
    if (!is_spot && entity.classname.str() != "light") return std::nullopt;
    const Properties& keys = entity.properties;
    const bool starts_on = key_flag(keys, "start_on", true);
    return Light{.is_spot = is_spot,
                 .starts_on = starts_on,
                 .color = key_color(keys, "light_color", {1, 1, 1}),
                 .energy = key_number(keys, "light_energy", is_spot ? 1.5 : 1),
                 .range = is_spot ? key_number(keys, "spot_range", 15) : key_number(keys, "omni_range", 10),
                 .attenuation = key_number(keys, is_spot ? "spot_attenuation" : "omni_attenuation", 1),
                 .angle = key_number(keys, "spot_angle", 35),
                 .angle_attenuation = key_number(keys, "spot_angle_attenuation", 1),
                 .mode = bake_mode_of(property(keys, "bake_mode"), !starts_on || !property(keys, name_key).empty()),
                 .indirect_energy = std::max(key_number(keys, "light_indirect_energy", 1), 0.0),
                 .size = std::max(key_number(keys, "light_size", 0), 0.0)};
}

}  // namespace trowel
