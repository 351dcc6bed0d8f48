#pragma once

#include "engine/light/atlas.h"

namespace trowel::baking {

struct FacePoint {
    vec3 position;  ///< A little off the surface, and in from its edges.
    vec3 normal;
    float raise = 0;       ///< How much higher the smooth surface lies that the normals describe.
    bool clamped = false;  ///< The place that was asked for is off the face.
};

/// Goes from places in a chart to points on its face.
class FaceFinder {
public:
    FaceFinder(const Stage& stage, const LitFace& face, const ChartGrid& grid, float lift);

    /// The nearest point, unless it is too far for a texel at `place` to show on the face.
    std::optional<FacePoint> find(const vec2& place) const;

private:
    std::span<const uint32_t> cell(const glm::ivec2& at) const;
    glm::ivec2 cell_of(const vec2& place) const;
    std::array<vec2, 3> flattened(uint32_t triangle) const;
    FacePoint point_on(uint32_t triangle, vec3 shares, bool clamped) const;

    const Stage& stage_;
    const LitFace& face_;
    const ChartGrid& grid_;
    const float lift_;
    std::vector<std::array<vec2, 3>> flat_;  ///< The triangles' places, if they are few.
    float cell_size_ = 1;
    glm::ivec2 cells_{1};
    std::vector<uint32_t> starts_, triangles_;  ///< The triangles whose bounds touch each cell.
};

}  // namespace trowel::baking
