#include "engine/light/lamps.h"

#include <glm/gtc/color_space.hpp>
#include <glm/trigonometric.hpp>

namespace trowel::baking {
namespace {

// At a softness of 1.
constexpr double softest_lamp_radius = 0.5;  // Metres.
constexpr double softest_sun_radius = 4;     // Degrees.

/// In a ball of radius 1. The first four span it, so that they notice a shadow's edge, and the rest are in opposite
/// pairs.
vec3 ball_point(uint32_t index) {
    if (index < 4) return vec3(index % 2 == 0 ? 1 : -1, index < 2 ? 1 : -1, index % 3 == 0 ? 1 : -1) / std::sqrt(3.0f);
    const uint32_t pair = index / 2;
    return on_sphere(even_point(pair + 17)) * std::cbrt(even_number(pair)) * (index % 2 == 0 ? 1.0f : -1.0f);
}

vec3 linear_light(const Color& color, double energy) {
    return glm::convertSRGBToLinear(glm::clamp(vec3(color), 0.0f, 100.0f)) *
           static_cast<float>(std::clamp(energy, -1e6, 1e6));
}

}  // namespace

Lamps::Lamps(const Stage& stage, const Rays& rays, double softness, float lift)
    : rays_(rays), meter_(stage.meter), lift_(lift) {
    const Environment& environment = stage.environment;
    has_sun_ = environment.has_sun && environment.sun_mode != BakeMode::realtime;
    to_sun_ = environment.sun_basis[2];
    sun_bounced_ = linear_light(environment.sun_color, environment.sun_energy);
    if (environment.sun_mode == BakeMode::baked) sun_shown_ = sun_bounced_;
    const auto sun_radius = static_cast<float>(std::tan(glm::radians(softness * softest_sun_radius)));
    for (uint32_t k = 0; k < most_samples; ++k) {
        sun_ways_[k] = to_sun_ + ball_point(k) * sun_radius;
        // The first four lie far out, to notice a shadow's edge.
        const vec2 point = k < 4 ? vec2(0.5f, 1) : even_point(k / 4);
        const vec2 stray = vec2(point.x + point.y, point.x - point.y) / 2.0f;
        strays_[k] = (k % 4 < 2 ? stray : vec2(-stray.y, stray.x)) * (k % 2 == 0 ? 1.0f : -1.0f);
    }

    for (const auto& [light, position, direction, source] : stage.lights) {
        Lamp lamp{position,
                  direction,
                  linear_light(light.color, light.energy),
                  static_cast<float>(std::min(light.range * meter_, 1e15)),
                  static_cast<float>(std::clamp(light.attenuation, -4.0, 16.0)),
                  light.is_spot ? static_cast<float>(std::max(1 - std::cos(glm::radians(light.angle)), 1e-9)) : 0,
                  static_cast<float>(1 / std::max(light.angle_attenuation, 1e-6)),
                  light.mode == BakeMode::baked ? 1.0f : 0.0f,
                  static_cast<float>(std::min(light.indirect_energy, 1e3))};
        const double radius = light.size > 0 ? std::min(light.size, 1e3) : softness * softest_lamp_radius;
        for (uint32_t k = 0; k < most_samples; ++k) {
            // A large source must not reach through the wall beside it.
            const vec3 way = ball_point(k) * static_cast<float>(radius * meter_);
            const std::optional<RayHit> wall = radius > 0 ? rays.first(position, way, 1) : std::nullopt;
            lamp.points[k] = position + way * (wall ? 0.8f * wall->distance : 1);
        }
        tree_.set(static_cast<uint32_t>(lamps_.size()), Box{position, position}.grown(lamp.range));
        lamps_.push_back(lamp);
    }
    tree_.settle();
}

std::vector<uint32_t> Lamps::near(const Box& box) const {
    std::vector<uint32_t> found;
    tree_.search([&](const Box& reach) { return reach.touches(box); }, [&](uint32_t lamp) { found.push_back(lamp); });
    std::ranges::sort(found);
    return found;
}

float Lamps::strength(const Lamp& lamp, const vec3& point, const vec3& normal) const {
    const vec3 way = lamp.position - point;
    const float squared = glm::dot(way, way), used = squared / (lamp.range * lamp.range),
                facing = glm::dot(way, normal);
    if (!(used < 1) || facing <= 0) return 0;
    const float distance = std::max(std::sqrt(squared), lift_), fade = 1 - used * used;
    float result = fade * fade * facing / distance;
    result *=
        lamp.attenuation == 1 ? meter_ / distance : std::pow(std::min(meter_ / distance, 100.0f), lamp.attenuation);
    if (lamp.opening > 0) {
        const float rim = (1 + glm::dot(way, lamp.direction) / distance) / lamp.opening;
        result *= rim >= 1 ? 0 : 1 - std::pow(std::max(rim, 1e-4f), lamp.edge_power);
    }
    return result;
}

bool Lamps::sees(const vec3& point, const vec3& source) const {
    // It stops short, for a lamp that lies right on a surface.
    const float part = 1 - lift_ / glm::distance(point, source);
    return !(part > 0) || !rays_.blocked(point, source - point, part);
}

DirectLight Lamps::at(const Site& site, const std::array<vec3, 2>& steps, std::span<const uint32_t> lamps,
                      int samples) const {
    const auto origin = [&](int k) {
        const vec2 stray = strays_[k] * (sample_spread / 255);
        return site.position + steps[0] * (stray.x * static_cast<float>(site.reach[stray.x > 0])) +
               steps[1] * (stray.y * static_cast<float>(site.reach[2 + (stray.y > 0)]));
    };
    const auto mean = [&](const auto& sample) {
        float sum = 0;
        int lit = 0, count = 0;
        for (int wanted = samples; count < wanted;) {
            const float value = sample(count++);
            sum += value;
            lit += value > 0;
            if (count == samples && lit > 0 && lit < count) wanted = std::min(4 * samples, most_samples);
        }
        return sum / static_cast<float>(count);
    };

    DirectLight light;
    if (has_sun_) {
        const float facing = glm::dot(site.normal, to_sun_);
        light.sun = facing <= 1e-4f
                        ? 0
                        : mean([&](int k) { return rays_.blocked(origin(k), sun_ways_[k], endless) ? 0.0f : 1.0f; });
        light.shown = sun_shown_ * (light.sun * facing);
        light.bounced = sun_bounced_ * (light.sun * facing);
    }
    for (const uint32_t index : lamps) {
        const Lamp& lamp = lamps_[index];
        const vec3 way = lamp.position - site.position;
        if (glm::dot(way, site.normal) <= 0 || glm::dot(way, way) >= lamp.range * lamp.range) continue;
        // Where the light changes quickly, it is averaged over the texel too.
        const bool is_uneven =
            lamp.opening > 0 || glm::dot(way, way) < 2 * (glm::dot(steps[0], steps[0]) + glm::dot(steps[1], steps[1]));
        const float at_middle = strength(lamp, site.position, site.normal);
        const auto sample = [&](int k) {
            const vec3 point = origin(k);
            const float value = is_uneven ? strength(lamp, point, site.normal) : at_middle;
            return value > 0 && sees(point, lamp.points[k]) ? value : 0;
        };
        const vec3 received = lamp.color * mean(sample);
        light.shown += received * lamp.shown;
        light.bounced += received * lamp.bounced;
    }
    return light;
}

vec3 Lamps::glimpse(const vec3& point, const vec3& normal, Dice& dice) const {
    vec3 light(0);
    if (const float facing = glm::dot(normal, to_sun_);
        has_sun_ && facing > 0 && !rays_.blocked(point, to_sun_, endless))
        light = sun_bounced_ * facing;
    // One lamp stands for all, and is chosen by its brightness.
    const Lamp* chosen = nullptr;
    float total = 0;
    const Box place{point, point};
    tree_.search([&](const Box& reach) { return reach.touches(place); },
                 [&](uint32_t index) {
                     const Lamp& lamp = lamps_[index];
                     const float brightness = strength(lamp, point, normal) * lamp.bounced * luminance(lamp.color);
                     if (!(brightness > 0)) return;
                     total += brightness;
                     if (dice.next() * total <= brightness) chosen = &lamp;
                 });
    if (chosen && sees(point, chosen->position)) light += chosen->color * (total / luminance(chosen->color));
    return light;
}

}  // namespace trowel::baking
