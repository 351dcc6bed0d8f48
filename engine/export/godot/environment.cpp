#include "engine/export/godot/environment.h"

#include <fmt/format.h>

#include "engine/map/keys.h"
#include "engine/map/lighting.h"

namespace trowel::godot {
namespace {

std::string sky_material(TextFile& scene, const Level& level, const Environment& look, std::vector<Problem>& problems) {
    const Properties& keys = level.map.header().properties;
    if (const std::string_view panorama = property(keys, "sky_panorama"); !panorama.empty()) {
        const Path image = level.project.resolve(panorama, level.project.root);
        const std::string path = level.project.resource_path(image);
        if (std::error_code error; !path.empty() && std::filesystem::is_regular_file(image, error))
            return scene.internal(
                "PanoramaSkyMaterial", "panorama",
                {{"panorama", scene.external("Texture2D", path)}, {"energy_multiplier", number_text(look.sky_energy)}});
        problems.push_back({false, root, fmt::format("worldspawn: sky_panorama: the project has no {}", panorama)});
    }
    return scene.internal("ProceduralSkyMaterial", "gradient",
                          {{"sky_top_color", color_text(look.sky_top)},
                           {"sky_horizon_color", color_text(look.sky_horizon)},
                           {"ground_horizon_color", color_text(look.sky_horizon)},
                           {"ground_bottom_color", color_text(look.sky_ground)},
                           {"energy_multiplier", number_text(look.sky_energy)}});
}

TextFields environment_fields(const Properties& keys, const Environment& look, const std::string& sky) {
    // The numbers are those of Environment's enumerations: a sky, its ambient light, and filmic tone mapping.
    TextFields fields = {{"background_mode", "2"},
                         {"sky", sky},
                         {"ambient_light_source", "3"},
                         {"ambient_light_energy", number_text(look.ambient_energy)},
                         {"tonemap_mode", "2"}};
    if (look.ambient_color)
        fields.insert(fields.end(), {{"ambient_light_color", color_text(*look.ambient_color)},
                                     {"ambient_light_sky_contribution", number_text(Environment::ambient_sky_share)}});
    if (look.fog_density > 0)
        fields.insert(fields.end(), {{"fog_enabled", "true"},
                                     {"fog_light_color", color_text(look.fog_color)},
                                     {"fog_density", number_text(look.fog_density)},
                                     {"fog_sky_affect", number_text(Environment::fog_sky_share)}});
    if (const double glow = key_number(keys, "glow_intensity", 0); glow > 0)
        fields.insert(fields.end(), {{"glow_enabled", "true"}, {"glow_intensity", number_text(glow)}});
    if (key_flag(keys, "ssr", false)) fields.emplace_back("ssr_enabled", "true");
    return fields;
}

TextNode sun_node(const Environment& look) {
    return {.name = "Sun",
            .type = "DirectionalLight3D",
            .properties = {{"transform", transform_text(look.sun_basis, Vec3(0))},
                           {"light_color", color_text(look.sun_color)},
                           {"light_energy", number_text(look.sun_energy)},
                           {"light_bake_mode", std::to_string(static_cast<int>(look.sun_mode))},
                           {"shadow_enabled", "true"},
                           {"directional_shadow_max_distance", number_text(Environment::shadow_distance)}}};
}

}  // namespace

void add_environment(TextFile& scene, const Level& level, std::vector<Problem>& problems) {
    const Properties& keys = level.map.header().properties;
    const Environment look = read_environment(keys);
    if (look.has_sky) {
        const std::string sky =
            scene.internal("Sky", "sky", {{"sky_material", sky_material(scene, level, look, problems)}});
        const std::string environment =
            scene.internal("Environment", "environment", environment_fields(keys, look, sky));
        scene.add_node(
            {.name = "Environment", .type = "WorldEnvironment", .properties = {{"environment", environment}}});
    }
    if (look.has_sun) scene.add_node(sun_node(look));
}

}  // namespace trowel::godot
