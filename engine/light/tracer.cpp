#include "engine/light/tracer.h"

#include <glm/gtc/color_space.hpp>

namespace trowel::baking {
namespace {

/// Metres within which something counts for the stored ambient occlusion.
constexpr float occlusion_reach = 1;

/// What the built environment gives as ambient light from this height, with the curves of Godot's procedural sky.
vec3 ambient_from(const Environment& environment, float height) {
    const auto linear = [](const Color& color) {
        return glm::convertSRGBToLinear(glm::clamp(vec3(color), 0.0f, 100.0f));
    };
    const auto factor = [](double energy) { return static_cast<float>(std::min(energy, 1e6)); };
    const vec3 sky =
        glm::mix(linear(height > 0 ? environment.sky_top : environment.sky_ground), linear(environment.sky_horizon),
                 std::pow(1 - std::abs(height), height > 0 ? 4.0f : 30.0f)) *
        factor(environment.sky_energy);
    if (!environment.ambient_color) return sky;
    return glm::mix(linear(*environment.ambient_color) * factor(environment.ambient_energy), sky,
                    float{Environment::ambient_sky_share});
}

}  // namespace

Tracer::Tracer(const Stage& stage, const Atlas& atlas, const Rays& rays, const Lamps& lamps, float lift)
    : stage_(stage), atlas_(atlas), rays_(rays), lamps_(lamps), glow_(stage, rays, lift), lift_(lift) {
    for (size_t k = 0; stage.environment.has_sky && k < sky_.size(); ++k)
        sky_[k] = ambient_from(stage.environment, static_cast<float>(2 * k + 1) / static_cast<float>(sky_.size()) - 1);
}

void Tracer::add_bounce(std::vector<vec3> by_texel) {
    by_texel_ = std::move(by_texel);
    ++bounces_;
}

vec3 Tracer::sky(const vec3& direction) const {
    const auto count = static_cast<float>(sky_.size());
    return sky_[static_cast<size_t>(std::clamp((direction.y + 1) / 2 * count, 0.0f, count - 1))];
}

vec3 Tracer::aimed_glow(const vec3& from, const vec3& normal, float choice, const vec2& point) const {
    if (glow_.empty()) return vec3(0);
    const GlowTree::Sample sample = glow_.aim(from, normal, choice, point);
    return sample.light * (glm::dot(sample.direction, normal) * glm::one_over_pi<float>());
}

vec3 Tracer::radiance(const vec3& from, const vec3& direction, const std::optional<RayHit>& hit, int bounces,
                      Dice& dice) const {
    if (!hit) return sky(direction);
    const StageTriangle& triangle = stage_.triangles[hit->triangle];
    const StageFace& face = stage_.faces[triangle.face];
    const bool is_front = glm::dot(hit->normal, direction) < 0;
    if (!is_front && !face.two_sided) return vec3(0);
    vec3 light(0);
    if (triangle.glow != no_index)
        light = stage_.glows[triangle.glow] * (hit->on_model ? 1 : GlowTree::chance_share(face, hit->distance));
    if (bounces == 0) return light;
    vec3 point = from + direction * hit->distance;
    if (is_front && face.chart != no_index)
        return light + triangle.albedo * by_texel_[atlas_.nearest(atlas_.grids[face.chart], point)];

    const float length = glm::length(hit->normal);
    if (!std::isnormal(length)) return light;
    const vec3 normal = hit->normal / (is_front ? length : -length);
    // Back along the ray, since in a corner a step along the normal may cross the other wall.
    point -= direction * std::min(hit->distance / 2, 4 * lift_);
    const vec2 turn{dice.next(), dice.next()};
    const vec3 onward = Hemisphere(normal)(turn);
    vec3 received = lamps_.glimpse(point, normal, dice);
    received += aimed_glow(point, normal, dice.next(), turn);
    received += radiance(point, onward, rays_.first(point, onward, endless), bounces - 1, dice);
    return light + triangle.albedo * received;
}

void Tracer::gather(const Site& site, int begin, int end, int total, Gathered& sums) const {
    const Hemisphere around(site.normal);
    const float per_reach = 1 / (occlusion_reach * stage_.meter);
    for (int sample = begin; sample < end; ++sample) {
        // The sites of a tile take one run of samples between them, so that their errors cancel in the denoiser.
        const auto number = static_cast<uint32_t>((bounces_ * 64 + site.pattern) * total + sample);
        Dice dice(uint64_t{site.texel} << 32 | number);
        vec3 light(0);
        for (uint32_t k = 0; k < rays_a_sample; ++k) {
            const vec3 direction = around(even_point(number * rays_a_sample + k));
            const std::optional<RayHit> hit = rays_.first(site.position, direction, endless);
            light += radiance(site.position, direction, hit, bounces_, dice);
            sums.openness += (hit ? std::min(hit->distance * per_reach, 1.0f) : 1) / rays_a_sample;
        }
        light = light / float{rays_a_sample} +
                aimed_glow(site.position, site.normal, even_number(number), even_point(number));
        sums.light += light;
        sums.squares += luminance(light) * luminance(light);
    }
}

Tracer::ProbeView Tracer::probe(const ProbeSpot& spot, int ray_count) const {
    if (stage_.is_buried(spot.position)) return {.is_usable = false};
    ProbeView view;
    const auto add = [&](const vec3& direction, const vec3& light) {
        const std::array<float, 9> weights = probe_weights(direction);
        for (size_t k = 0; k < weights.size(); ++k) view.light[k] += light * weights[k];
    };
    Dice dice(ray_count);
    int backs = 0, escaped = 0;
    for (int ray = 0; ray < ray_count; ++ray) {
        const vec3 direction =
            on_sphere({(static_cast<float>(ray) + 0.5f) / static_cast<float>(ray_count), even_number(ray)});
        vec3 from = spot.position;
        std::optional<RayHit> hit = rays_.first(from, direction, endless);
        for (int passed = 0; hit && passed < 32; ++passed) {
            const vec3 point = from + direction * hit->distance;
            if (stage_.faces[stage_.triangles[hit->triangle].face].chart != no_index ||
                !spot.own.touches({point, point}))
                break;
            // So small a step does not pass the floor that the object stands on.
            from = point + direction * (lift_ / 16);
            hit = rays_.first(from, direction, endless);
        }
        escaped += !hit;
        backs += hit && glm::dot(hit->normal, direction) > 0 &&
                 !stage_.faces[stage_.triangles[hit->triangle].face].two_sided;
        add(direction, radiance(from, direction, hit, bounces_, dice) * (4 * glm::pi<float>()));
        if (glow_.empty() || ray % rays_a_sample != 0) continue;
        const uint32_t number = ray / rays_a_sample;
        const GlowTree::Sample glow = glow_.aim(spot.position, vec3(0), even_number(number), even_point(number));
        add(glow.direction, glow.light * float{rays_a_sample});
    }
    // The weights hold each band's response to a cosine, which is taken out again, and a texel is irradiance over pi.
    for (size_t k = 0; k < view.light.size(); ++k) {
        const float response = glm::pi<float>() * (k == 0 ? 1 : k < 4 ? 2.0f / 3 : 0.25f);
        const vec3 light =
            finite_or_dark(view.light[k]) / (response * glm::pi<float>() * static_cast<float>(ray_count));
        view.light[k] = glm::clamp(light, -1e6f, 1e6f);
    }
    const bool is_outside = escaped > 0 && view.light[0] == vec3(0);
    view.is_usable = !spot.own.empty() || (4 * backs < ray_count && !is_outside);
    return view;
}

}  // namespace trowel::baking
