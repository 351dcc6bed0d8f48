#include "editor/render/scene_lights.h"

#include <glm/gtc/color_space.hpp>
#include <glm/trigonometric.hpp>

#include "editor/render/node_flags.h"

namespace trowel {
namespace {

/// Across, up and into the view, as in lighting.glsl. Each slice of depth ends the root of 2 times as far as the last.
constexpr glm::ivec3 cluster_counts(24, 14, 24);
constexpr uint32_t cluster_total = cluster_counts.x * cluster_counts.y * cluster_counts.z;
/// Godot draws no more than this many in a whole view.
constexpr uint32_t most_lights_in_cluster = 512;

struct ClusterRange {
    glm::ivec3 low, high;

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (int z = low.z; z <= high.z; ++z)
            for (int y = low.y; y <= high.y; ++y)
                for (int x = low.x; x <= high.x; ++x) visit((z * cluster_counts.y + y) * cluster_counts.x + x);
    }
};

/// Those that a sphere may touch, if any. It is given in metres from the eye.
std::optional<ClusterRange> clusters_of(const Vec3& center, double radius, const Mat3& to_screen) {
    const Vec3 seen = center * to_screen;
    const Vec2 half = radius * Vec2(glm::length(to_screen[0]), glm::length(to_screen[1]));
    const double near = std::max(seen.z - radius, 1e-3), far = seen.z + radius;
    const Vec2 left = Vec2(seen) - half, right = Vec2(seen) + half;
    const Vec2 low = glm::min(left / near, left / far), high = glm::max(right / near, right / far);
    if (!(far > near && low.x < 1 && low.y < 1 && high.x > -1 && high.y > -1)) return std::nullopt;
    const auto cluster = [](const Vec2& at, double depth) -> glm::ivec3 {
        const Vec3 place((at * 0.5 + 0.5) * Vec2(cluster_counts), 2 * std::log2(std::max(depth, 1.0)));
        return glm::clamp(place, Vec3(0), Vec3(cluster_counts - 1));
    };
    return ClusterRange{cluster(low, near), cluster(high, far)};
}

}  // namespace

void SceneLights::sync(const Scene& scene, std::span<const NodeRef> changed) {
    auto next = lights_.begin();
    for (const NodeRef ref : changed) {
        if (next != lights_.end() && next->first < ref) next = lights_.lower_bound(ref);
        while (next != lights_.end() && next->first == ref) next = lights_.erase(next);
        if (!scene.map().contains(ref) || scene.map().kind(ref) == NodeKind::brush) continue;
        scene.for_each_piece(ref, [&](const NodePtr& piece) {
            const auto* entity = piece->as<Entity>();
            if (const std::optional<Light> light = entity ? read_light(*entity) : std::nullopt)
                lights_.emplace(ref,
                                PlacedLight{*light, entity->origin, -rotation_from_angles(effective_angles(*entity))[2],
                                            glm::convertSRGBToLinear(Vec3(light->color)) * light->energy});
        });
    }
}

void LightClusters::update(const Picture& picture, const Chunks& chunks, double units_per_meter) {
    const View& view = picture.view;
    const Vec2 scale = 2 * view.focal_length() / view.size;
    to_screen_ = {view.right() * scale.x, view.up() * scale.y, view.forward()};
    const Vec3 eye = view.eye();
    std::vector<glm::vec4> lights;
    std::vector<ClusterRange> ranges;
    const auto add = [&](const PlacedLight& placed, const Vec3& shift) {
        const Light& light = placed.light;
        const Vec3 center = (placed.position + shift - eye) / units_per_meter;
        const std::optional<ClusterRange> range = clusters_of(center, light.range, to_screen_);
        if (!range) return;
        ranges.push_back(*range);
        const double opening = light.is_spot ? std::max(1 - std::cos(glm::radians(light.angle)), 1e-9) : 0;
        lights.insert(lights.end(),
                      {{center, light.range},
                       {placed.radiance, light.attenuation},
                       {placed.direction, opening},
                       {1 / std::max(light.angle_attenuation, 1e-6), light.mode == BakeMode::baked, 0, 0}});
    };
    for (const auto& [ref, placed] : chunks.lights().by_node()) {
        const uint32_t flags = chunks.flags()[ref];
        if ((flags & NodeFlags::hidden) || !placed.light.starts_on) continue;
        const bool is_shifted = (flags & NodeFlags::selected) && picture.shift.by != Vec3(0);
        if (is_shifted) add(placed, picture.shift.by);
        if (!is_shifted || picture.shift.copies) add(placed, Vec3(0));
    }

    std::vector<uint32_t> room(cluster_total), clusters = {cluster_total + 1};
    for (const ClusterRange& range : ranges)
        range.for_each([&](int at) { room[at] += room[at] < most_lights_in_cluster; });
    for (const uint32_t count : room) clusters.push_back(clusters.back() + count);
    clusters.resize(clusters.back());
    for (uint32_t light = 0; light < ranges.size(); ++light)
        ranges[light].for_each([&](int at) {
            if (room[at] > 0) clusters[clusters[at] + --room[at]] = light;
        });
    lights.emplace_back();  // A buffer texture needs some content.
    lights_.fill(GL_RGBA32F, lights);
    clusters_.fill(GL_R32UI, clusters);
}

void LightClusters::set_uniforms(Program& program, int unit) const {
    lights_.bind(unit);
    clusters_.bind(unit + 1);
    program.set("lights", unit);
    program.set("clusters", unit + 1);
    program.set("to_screen", glm::mat3(to_screen_));
}

}  // namespace trowel
