#include "engine/project/primitive_meshes.h"

#include <algorithm>
#include <numbers>

#include "engine/formats/models/model_tree.h"

namespace trowel {
namespace {

constexpr double pi = std::numbers::pi;

/// The image's `cell`, which is a corner and a size, is upright when `right` and `up` are.
void add_rectangle(ModelPart& part, const Vec3& center, const Vec3& right, const Vec3& up, const glm::vec4& cell) {
    const auto base = static_cast<uint32_t>(part.vertices.size());
    for (const Vec2 at : {Vec2(0, 1), Vec2(1, 1), Vec2(1, 0), Vec2(0, 0)})
        part.vertices.push_back({.position = center + right * (at.x - 0.5) + up * (0.5 - at.y),
                                 .normal = glm::cross(right, up),
                                 .uv = glm::vec2(cell) + glm::vec2(at) * glm::vec2(cell.z, cell.w)});
    for (const uint32_t corner : {0, 1, 2, 0, 2, 3}) part.indices.push_back(base + corner);
}

ModelPart box(const Vec3& size, bool has_atlas) {
    const Vec3 x(size.x, 0, 0), y(0, size.y, 0), z(0, 0, size.z);
    const Vec3 sides[6][3] = {{z, x, y}, {x, -z, y}, {-z, -x, y}, {-x, z, y}, {y, -x, z}, {-y, x, z}};
    ModelPart part;
    for (int k = 0; k < 6; ++k)
        add_rectangle(part, sides[k][0] / 2.0, sides[k][1], sides[k][2],
                      has_atlas ? glm::vec4(k % 3 / 3.0, k < 3 ? 0 : 0.5, 1 / 3.0, 0.5) : glm::vec4(0, 0, 1, 1));
    return part;
}

struct ProfilePoint {
    Vec2 position, normal;  ///< Outward, and up.
    double v = 0;
};

/// Spins a profile, given from the top down, about the Y axis.
ModelPart lathe(const std::vector<ProfilePoint>& profile, uint32_t sides) {
    ModelPart part;
    for (uint32_t row = 0; row < profile.size(); ++row) {
        for (uint32_t side = 0; side <= sides; ++side) {
            const double u = static_cast<double>(side) / sides;
            const auto spun = [&](const Vec2& at) {
                return Vec3(std::sin(2 * pi * u) * at.x, at.y, std::cos(2 * pi * u) * at.x);
            };
            const auto here = static_cast<uint32_t>(part.vertices.size()), above = here - sides - 1;
            part.vertices.push_back({spun(profile[row].position), spun(profile[row].normal), {u, profile[row].v}});
            if (row == 0 || side == 0 || profile[row].position == profile[row - 1].position) continue;
            if (profile[row].position.x > 1e-9) part.indices.insert(part.indices.end(), {here - 1, here, above});
            if (profile[row - 1].position.x > 1e-9)
                part.indices.insert(part.indices.end(), {here - 1, above, above - 1});
        }
    }
    return part;
}

/// Appends part of an ellipse. `turns` are shares of the way from its top to its bottom, and also give V.
void add_arc(std::vector<ProfilePoint>& profile, const Vec2& center, const Vec2& radii, const Vec2& turns,
             uint32_t steps) {
    for (uint32_t k = 0; k <= steps; ++k) {
        const double share = glm::mix(turns.x, turns.y, static_cast<double>(k) / steps);
        const Vec2 way(std::sin(pi * share), std::cos(pi * share));
        profile.push_back({center + way * radii, way * Vec2(radii.y, radii.x), share});
    }
}

ModelPart cylinder(double top, double bottom, double height, uint32_t sides, bool top_cap, bool bottom_cap) {
    const Vec2 high(top, height / 2), low(bottom, -height / 2), outward(height, bottom - top);
    std::vector<ProfilePoint> profile = {{high, outward, 0}, {low, outward, 0.5}};
    if (top_cap) profile.insert(profile.begin(), {{{0, high.y}, {0, 1}, 0.75}, {high, {0, 1}, 0.5}});
    if (bottom_cap) profile.insert(profile.end(), {{low, {0, -1}, 0.5}, {{0, low.y}, {0, -1}, 0.75}});
    return lathe(profile, sides);
}

}  // namespace

Vec3 vector_of(const TextSection& section, std::string_view key, Vec3 fallback) {
    const std::vector<double> numbers = section.numbers(key);
    std::copy_n(numbers.begin(), std::min<size_t>(numbers.size(), 3), &fallback.x);
    return fallback;
}

std::optional<ModelPart> primitive_mesh(std::string_view type, const TextSection& settings) {
    const auto steps = [&](std::string_view key, double fallback, double least) {
        return static_cast<uint32_t>(std::clamp(settings.number(key, fallback), least, 128.0));
    };
    const auto is_on = [&](std::string_view key) { return property(settings.values, key) != "false"; };
    const double radius = settings.number("radius", 0.5), height = settings.number("height", 2);
    const bool is_csg = type.starts_with("CSG");
    std::vector<ProfilePoint> profile;
    if (type == "BoxMesh" || type == "CSGBox3D") return box(vector_of(settings, "size", Vec3(1)), !is_csg);
    if (type == "PrismMesh") {
        const Vec3 size = vector_of(settings, "size", Vec3(1));
        ModelPart part = box(size, true);
        for (ModelVertex& vertex : part.vertices)
            if (vertex.position.y > 0) vertex.position.x = (settings.number("left_to_right", 0.5) - 0.5) * size.x;
        shade_flat(part);
        return part;
    }
    if (type == "PlaneMesh" || type == "QuadMesh") {
        const Vec3 size = vector_of(settings, "size", Vec3(type == "QuadMesh" ? 1 : 2));
        const double facing = settings.number("orientation", type == "QuadMesh" ? 2 : 1);
        ModelPart part;
        add_rectangle(part, vector_of(settings, "center_offset", Vec3(0)),
                      (facing == 0 ? Vec3(0, 0, -1) : Vec3(1, 0, 0)) * size.x,
                      (facing == 1 ? Vec3(0, 0, -1) : Vec3(0, 1, 0)) * size.y, {0, 0, 1, 1});
        return part;
    }
    if (type == "CylinderMesh")
        return cylinder(settings.number("top_radius", 0.5), settings.number("bottom_radius", 0.5), height,
                        steps("radial_segments", 64, 3), is_on("cap_top"), is_on("cap_bottom"));
    if (type == "CSGCylinder3D")
        return cylinder(settings.flag("cone") ? 0 : radius, radius, height, steps("sides", 8, 3), true, true);
    if (type == "SphereMesh" || type == "CSGSphere3D") {
        const double tall = is_csg ? 2 * radius : settings.number("height", 1);
        const uint32_t rings = is_csg ? steps("rings", 6, 2) : steps("rings", 32, 1) + 1;
        if (settings.flag("is_hemisphere")) {
            add_arc(profile, Vec2(0), {radius, tall}, {0, 0.5}, rings / 2);
            profile.insert(profile.end(), {{profile.back().position, {0, -1}, 0.5}, {Vec2(0), {0, -1}, 1}});
        } else {
            add_arc(profile, Vec2(0), {radius, tall / 2}, {0, 1}, rings);
        }
        return lathe(profile, steps("radial_segments", is_csg ? 12 : 64, 3));
    }
    if (type == "CapsuleMesh") {
        add_arc(profile, {0, height / 2 - radius}, Vec2(radius), {0, 0.5}, steps("rings", 8, 0) + 1);
        add_arc(profile, {0, radius - height / 2}, Vec2(radius), {0.5, 1}, steps("rings", 8, 0) + 1);
        return lathe(profile, steps("radial_segments", 64, 3));
    }
    if (type == "TorusMesh" || type == "CSGTorus3D") {
        const double inner = settings.number("inner_radius", 0.5), outer = settings.number("outer_radius", 1);
        add_arc(profile, {(inner + outer) / 2, 0}, Vec2(std::abs(outer - inner) / 2), {0, 2},
                is_csg ? steps("ring_sides", 6, 3) : steps("ring_segments", 32, 3));
        return lathe(profile, is_csg ? steps("sides", 8, 3) : steps("rings", 64, 3));
    }
    return std::nullopt;
}

}  // namespace trowel
