#pragma once

// All that a bake needs of a level, in single precision and in map units from the level's middle.

#include "engine/export/level.h"
#include "engine/light/pace.h"
#include "engine/map/lighting.h"
#include "engine/project/image.h"

namespace trowel::baking {

using glm::vec2, glm::vec3;

constexpr uint32_t no_index = ~0u;

/// Map units from the origin. Single precision cannot tell units apart much further out.
constexpr double farthest_baked = 1e7;

/// Absurd keys can overflow, and a map that holds a number that is not finite cannot be opened.
inline vec3 finite_or_dark(const vec3& light) {
    return std::isfinite(light.x + light.y + light.z) ? light : vec3(0);
}

inline float luminance(const vec3& light) {
    return glm::dot(light, vec3(0.2126f, 0.7152f, 0.0722f));
}

struct StageVertex {
    vec3 position, normal;
    vec2 uv;
};

struct StageTriangle {
    glm::uvec3 corners;
    uint32_t face = 0;
    vec3 albedo{0};
    uint32_t glow = no_index;  ///< In Stage::glows.
};

/// Where a material lets light through.
struct Stencil {
    glm::ivec2 size{1};
    std::vector<uint8_t> blocks;

    bool blocks_at(const vec2& uv) const;
};

/// A face, a whole terrain, or the part of a model that has one material.
struct StageFace {
    uint32_t first_triangle = 0, triangle_count = 0;
    float area = 0;
    bool casts = true;
    bool two_sided = false;
    std::shared_ptr<const Stencil> stencil;
    uint32_t chart = no_index;
};

/// A face that gets a chart.
struct LitFace {
    NodePtr node;
    uint32_t part = 0;
    uint32_t face = 0;          ///< In Stage::faces.
    std::vector<Vec3> outline;  ///< In the world, counter-clockwise. Seen along `normal`, the face lies within it.
    Vec3 normal{0, 1, 0};
    bool flat = true;  ///< In shape and in shading.
    double texel_scale = 1;
};

/// A convex brush that light does not enter.
struct StageSolid {
    Box bounds;
    std::vector<glm::vec4> planes;  ///< A point's distance in front of one is their dot product, with 1 for its w.
};

struct StageModel {
    uint32_t first_face = 0, face_count = 0;
};

struct StageCopy {
    uint32_t model = 0;
    glm::mat3 linear{1};
    vec3 translation{0};
};

struct StageLight {
    Light light;
    vec3 position, direction;
    NodeRef source = root;
};

/// A place that gets a probe of its own.
struct ProbeSpot {
    vec3 position;
    Box own;  ///< Of the object that it lights, which must not shade it. Empty for a `light_probe`.
};

struct Stage {
    Vec3 middle{0};  ///< In the world.
    Box bounds;      ///< Of the faces with charts.
    float meter = 32;

    std::vector<StageVertex> vertices;
    std::vector<StageTriangle> triangles;
    std::vector<vec3> glows;
    std::vector<StageFace> faces;  ///< Those of the level, and then those of the models, each in its own space.
    uint32_t level_faces = 0;
    std::vector<StageModel> models;
    std::vector<StageCopy> copies;

    std::vector<LitFace> lit;  ///< By node id and part.
    std::vector<StageSolid> solids;
    BoxTree solid_tree;

    Environment environment;
    std::vector<StageLight> lights;  ///< Without those that are not baked at all.
    std::vector<ProbeSpot> probe_spots;

    bool is_buried(const vec3& point) const;
};

/// Within this of a solid, a point counts as inside it.
constexpr float solid_skin = 0.02f;
bool is_inside(const StageSolid& solid, const vec3& point);
/// The part of the line from `a` to `b` that is in the solid. It is empty if its end is before its start.
vec2 stretch_inside(const StageSolid& solid, const vec3& a, const vec3& b);

enum class StageDetail {
    charts,  ///< Only `lit` and the solids are right.
    whole,
};

Stage make_stage(Level level, StageDetail detail, Pace& pace, std::vector<Problem>& problems);

}  // namespace trowel::baking
