#include "engine/export/godot/environment.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/map/keys.h"

namespace trowel::godot {
namespace {

constexpr std::string_view environment_keys[] = {
    "sun_angles",     "sun_color",     "sun_energy",        "sun_bake_mode",    "ambient_color",
    "ambient_energy", "sky_top_color", "sky_horizon_color", "sky_ground_color", "sky_energy",
    "sky_panorama",   "fog_color",     "fog_density",       "glow_intensity",   "ssr"};

std::string energy(const Properties& keys, std::string_view key, double fallback) {
    return number_text(std::max(key_number(keys, key, fallback), 0.0));
}

std::string sky_material(TextFile& scene, const Level& level, std::vector<Problem>& problems) {
    const Properties& keys = level.map.header().properties;
    if (const std::string_view panorama = property(keys, "sky_panorama"); !panorama.empty()) {
        const Path image = level.project.resolve(panorama, level.project.root);
        const std::string path = level.project.resource_path(image);
        if (std::error_code error; !path.empty() && std::filesystem::is_regular_file(image, error))
            return scene.internal("PanoramaSkyMaterial", "panorama",
                                  {{"panorama", scene.external("Texture2D", path)},
                                   {"energy_multiplier", energy(keys, "sky_energy", 1)}});
        problems.push_back({false, root, fmt::format("worldspawn: sky_panorama: the project has no {}", panorama)});
    }
    const std::string horizon = color_text(key_color(keys, "sky_horizon_color", {0.72, 0.8, 0.88}));
    return scene.internal("ProceduralSkyMaterial", "gradient",
                          {{"sky_top_color", color_text(key_color(keys, "sky_top_color", {0.32, 0.5, 0.78}))},
                           {"sky_horizon_color", horizon},
                           {"ground_horizon_color", horizon},
                           {"ground_bottom_color", color_text(key_color(keys, "sky_ground_color", {0.42, 0.44, 0.46}))},
                           {"energy_multiplier", energy(keys, "sky_energy", 1)}});
}

TextFields environment_fields(const Properties& keys, const std::string& sky) {
    // The numbers are those of Environment's enumerations: a sky, its ambient light, and filmic tone mapping.
    TextFields fields = {{"background_mode", "2"},
                         {"sky", sky},
                         {"ambient_light_source", "3"},
                         {"ambient_light_energy", energy(keys, "ambient_energy", 1)},
                         {"tonemap_mode", "2"}};
    if (keys.contains("ambient_color"))
        fields.insert(fields.end(),
                      {{"ambient_light_color", color_text(key_color(keys, "ambient_color", {0.26, 0.28, 0.33}))},
                       {"ambient_light_sky_contribution", "0.5"}});
    if (key_number(keys, "fog_density", 0) > 0)
        fields.insert(fields.end(), {{"fog_enabled", "true"},
                                     {"fog_light_color", color_text(key_color(keys, "fog_color", {0.7, 0.78, 0.86}))},
                                     {"fog_density", energy(keys, "fog_density", 0)},
                                     {"fog_sky_affect", "0.3"}});
    if (key_number(keys, "glow_intensity", 0) > 0)
        fields.insert(fields.end(), {{"glow_enabled", "true"}, {"glow_intensity", energy(keys, "glow_intensity", 0)}});
    if (key_flag(keys, "ssr", false)) fields.emplace_back("ssr_enabled", "true");
    return fields;
}

TextNode sun_node(const Properties& keys) {
    std::vector<double> angles = key_numbers(keys, "sun_angles");
    if (angles.size() < 2) angles = {-40, -45};
    return {.name = "Sun",
            .type = "DirectionalLight3D",
            .properties = {{"transform", transform_text(rotation_from_angles({angles[0], angles[1], 0}), Vec3(0))},
                           {"light_color", color_text(key_color(keys, "sun_color", {1, 0.96, 0.88}))},
                           {"light_energy", energy(keys, "sun_energy", 1.1)},
                           {"light_bake_mode", std::to_string(light_bake_mode(property(keys, "sun_bake_mode"), false))},
                           {"shadow_enabled", "true"},
                           {"directional_shadow_max_distance", "400.0"}}};
}

}  // namespace

void add_environment(TextFile& scene, const Level& level, std::vector<Problem>& problems) {
    const Properties& keys = level.map.header().properties;
    const std::string_view wanted = property(keys, "environment");
    if (wanted == "0" || wanted == "none") return;
    if (wanted != "sun_only") {
        if (std::ranges::none_of(environment_keys, [&](std::string_view key) { return keys.contains(key); })) return;
        const std::string sky = scene.internal("Sky", "sky", {{"sky_material", sky_material(scene, level, problems)}});
        const std::string environment = scene.internal("Environment", "environment", environment_fields(keys, sky));
        scene.add_node(
            {.name = "Environment", .type = "WorldEnvironment", .properties = {{"environment", environment}}});
    }
    scene.add_node(sun_node(keys));
}

int light_bake_mode(std::string_view mode, bool switchable) {
    constexpr int disabled = 0, baked = 1, dynamic = 2;
    if (mode == "baked" || mode == "static") return baked;
    if (mode == "bounce" || mode == "dynamic") return dynamic;
    return mode == "realtime" || mode == "disabled" || switchable ? disabled : baked;
}

}  // namespace trowel::godot
