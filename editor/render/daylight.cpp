#include "editor/render/daylight.h"

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/constants.hpp>

namespace trowel {
namespace {

/// Godot's default clear colour, which except in Compatibility also lights a scene that has no environment.
constexpr Color clear_color(0.3f, 0.3f, 0.3f, 1);

glm::vec3 linear(const Color& color, double energy = 1) {
    return glm::convertSRGBToLinear(glm::vec3(color)) * static_cast<float>(energy);
}

/// How much of the top, horizon and ground colours of sky.glsl a surface sees, for nine normals from down to up.
std::array<glm::vec3, 9> sky_shares() {
    constexpr int rings = 128, spokes = 16;
    std::array<glm::vec3, 9> shares{};
    for (size_t k = 0; k < shares.size(); ++k) {
        const double up = static_cast<double>(k) / 4 - 1;
        Vec3 sum(0);
        for (int ring = 0; ring < rings; ++ring) {
            const double y = (ring + 0.5) * 2 / rings - 1, horizon = std::pow(1 - std::abs(y), y > 0 ? 4 : 30);
            for (int spoke = 0; spoke < spokes; ++spoke) {
                const double across = std::cos((spoke + 0.5) * glm::pi<double>() / spokes);
                const double facing = std::max(up * y + std::sqrt((1 - up * up) * (1 - y * y)) * across, 0.0);
                sum += facing * (y > 0 ? Vec3(1 - horizon, horizon, 0) : Vec3(0, horizon, 1 - horizon));
            }
        }
        shares[k] = sum / (sum.x + sum.y + sum.z);
    }
    return shares;
}

}  // namespace

Daylight::Daylight(const Properties& worldspawn, bool has_lights, bool compatibility)
    : keys_(read_environment(worldspawn)), filmic_(keys_.has_sky), compatibility_(compatibility) {
    if (keys_.has_sun || has_lights) return;
    // The colours are those of a new ProceduralSkyMaterial.
    keys_ = {.has_sun = true,
             .has_sky = true,
             .sun_basis = rotation_from_angles({-50, 25, 0}),
             .sky_top = {0.385, 0.454, 0.55, 1},
             .sky_horizon = {0.6463, 0.6558, 0.6708, 1},
             .sky_ground = {0.2, 0.169, 0.133, 1}};
}

std::optional<Mat3> Daylight::sun_basis() const {
    return keys_.has_sun ? std::optional(keys_.sun_basis) : std::nullopt;
}

void Daylight::set_uniforms(Program& program) const {
    static const std::array<glm::vec3, 9> shares = sky_shares();
    const auto in_sky = [&](const Color& color, double energy = 1) {
        const auto strength = static_cast<float>(keys_.has_sky ? energy * keys_.sky_energy : 0);
        return (compatibility_ ? glm::vec3(color) : linear(color)) * strength;
    };
    const glm::mat3 sky(in_sky(keys_.sky_top), in_sky(keys_.sky_horizon), in_sky(keys_.sky_ground));
    std::array<glm::vec3, 9> sky_light{};
    for (size_t k = 0; k < shares.size(); ++k)
        sky_light[k] = compatibility_ ? glm::convertSRGBToLinear(sky * shares[k]) : sky * shares[k];
    program.set("sky_top", sky[0]);
    program.set("sky_horizon", sky[1]);
    program.set("sky_ground", sky[2]);
    program.set("sky_light", sky_light);
    program.set("to_sun", glm::vec3(keys_.sun_basis[2]));
    program.set("sun_color", linear(keys_.sun_color, keys_.has_sun ? keys_.sun_energy : 0));
    program.set("sun_in_sky", in_sky(keys_.sun_color, keys_.sun_energy));
    program.set("sun_mode", static_cast<int>(keys_.sun_mode));
    program.set("filmic", filmic_ ? 1 : 0);
    program.set("compatibility", compatibility_ ? 1 : 0);

    // Godot applies the ambient energy to the colour alone, and not to the sky's share.
    const double sky_share = keys_.ambient_color ? Environment::ambient_sky_share : 1;
    const glm::vec4 ambient(linear(keys_.ambient_color.value_or(Color(0)), (1 - sky_share) * keys_.ambient_energy),
                            sky_share);
    const glm::vec4 fog(linear(keys_.fog_color), keys_.has_sky ? keys_.fog_density : 0);
    const glm::vec4 veil(glm::vec3(fog), fog.a > 0 ? Environment::fog_sky_share : 0);
    program.set("ambient", keys_.has_sky ? ambient : glm::vec4(linear(clear_color, !compatibility_), 0));
    program.set("fog", fog);
    program.set("veil_over_sky", keys_.has_sky ? veil : glm::vec4(linear(clear_color), 1));
}

}  // namespace trowel
