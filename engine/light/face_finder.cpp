#include "engine/light/face_finder.h"

#include <algorithm>
#include <numeric>

namespace trowel::baking {
namespace {

/// In texels: a bilinear filter reaches to the corners of a square.
constexpr float filter_reach = 1.41f;
constexpr uint32_t few_triangles = 16;

float wedge(const vec2& a, const vec2& b) {
    return a.x * b.y - a.y * b.x;
}

}  // namespace

FaceFinder::FaceFinder(const Stage& stage, const LitFace& face, const ChartGrid& grid, float lift)
    : stage_(stage), face_(face), grid_(grid), lift_(lift) {
    const uint32_t count = stage.faces[face.face].triangle_count;
    if (count <= few_triangles) {
        std::vector<std::array<vec2, 3>> places(count);
        for (uint32_t k = 0; k < count; ++k) places[k] = flattened(k);
        flat_ = std::move(places);
        triangles_.resize(count);
        std::iota(triangles_.begin(), triangles_.end(), 0);
        starts_ = {0, count};
        return;
    }
    cell_size_ = std::max(std::sqrt(static_cast<float>(grid.count.x * grid.count.y) / static_cast<float>(count)), 0.5f);
    cells_ = glm::ivec2(vec2(grid.count) / cell_size_) + 1;
    starts_.resize(cells_.x * cells_.y + 1);
    const auto for_each_touch = [&](const auto& visit) {
        for (uint32_t k = count; k-- > 0;) {
            const auto [a, b, c] = flattened(k);
            const glm::ivec2 low = cell_of(glm::min(glm::min(a, b), c)), high = cell_of(glm::max(glm::max(a, b), c));
            for (int y = low.y; y <= high.y; ++y)
                for (int x = low.x; x <= high.x; ++x) visit(starts_[y * cells_.x + x], k);
        }
    };
    for_each_touch([](uint32_t& start, uint32_t) { ++start; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    triangles_.resize(starts_.back());
    for_each_touch([&](uint32_t& start, uint32_t triangle) { triangles_[--start] = triangle; });
}

glm::ivec2 FaceFinder::cell_of(const vec2& place) const {
    return glm::clamp(place / cell_size_, vec2(0), vec2(cells_ - 1));
}

std::span<const uint32_t> FaceFinder::cell(const glm::ivec2& at) const {
    const size_t index = at.y * cells_.x + at.x;
    return std::span(triangles_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
}

std::array<vec2, 3> FaceFinder::flattened(uint32_t triangle) const {
    if (!flat_.empty()) return flat_[triangle];
    const glm::uvec3& corners = stage_.triangles[stage_.faces[face_.face].first_triangle + triangle].corners;
    return {grid_.place_of(stage_.vertices[corners.x].position), grid_.place_of(stage_.vertices[corners.y].position),
            grid_.place_of(stage_.vertices[corners.z].position)};
}

std::optional<FacePoint> FaceFinder::find(const vec2& place) const {
    for (const uint32_t triangle : cell(cell_of(place))) {
        const auto [a, b, c] = flattened(triangle);
        const vec3 parts(wedge(b - place, c - place), wedge(c - place, a - place), wedge(a - place, b - place));
        const float whole = parts.x + parts.y + parts.z;
        if (whole > 1e-12f && std::min({parts.x, parts.y, parts.z}) >= -1e-6f * whole)
            return point_on(triangle, parts / whole, false);
    }
    float least = filter_reach * filter_reach;
    uint32_t nearest = no_index;
    vec3 shares(0);
    const glm::ivec2 low = cell_of(place - filter_reach), high = cell_of(place + filter_reach);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            for (const uint32_t triangle : cell({x, y})) {
                const std::array<vec2, 3> corners = flattened(triangle);
                for (int from = 2, to = 0; to < 3; from = to++) {
                    const vec2 edge = corners[to] - corners[from], offset = place - corners[from];
                    const float along =
                        std::clamp(glm::dot(offset, edge) / (glm::dot(edge, edge) + 1e-20f), 0.0f, 1.0f);
                    const vec2 gap = offset - edge * along;
                    if (!(glm::dot(gap, gap) < least)) continue;
                    least = glm::dot(gap, gap);
                    nearest = triangle;
                    shares = vec3(0);
                    shares[from] = 1 - along;
                    shares[to] = along;
                }
            }
        }
    }
    if (nearest == no_index) return std::nullopt;
    return point_on(nearest, shares, true);
}

FacePoint FaceFinder::point_on(uint32_t triangle, vec3 shares, bool clamped) const {
    const glm::uvec3& corners = stage_.triangles[stage_.faces[face_.face].first_triangle + triangle].corners;
    const StageVertex &a = stage_.vertices[corners.x], &b = stage_.vertices[corners.y], &c = stage_.vertices[corners.z];
    const vec3 area = glm::cross(b.position - a.position, c.position - a.position);
    if (std::min({shares.x, shares.y, shares.z}) < 1e-3f) {
        // A wall may stand right on the edge.
        const vec3 edges(glm::distance(b.position, c.position), glm::distance(c.position, a.position),
                         glm::distance(a.position, b.position));
        const vec3 least = glm::min(edges * (lift_ / glm::length(area)), 1.0f / 3);
        const vec3 spare = glm::max(shares - least, 0.0f);
        shares = least + spare * ((1 - least.x - least.y - least.z) / (spare.x + spare.y + spare.z + 1e-20f));
        shares /= shares.x + shares.y + shares.z;
    }
    const vec3 point = a.position + (b.position - a.position) * shares.y + (c.position - a.position) * shares.z;
    if (face_.flat) return {point + vec3(face_.normal) * lift_, face_.normal, 0, clamped};

    const vec3 up = glm::normalize(area), mixed = a.normal * shares.x + b.normal * shares.y + c.normal * shares.z;
    const auto above = [&](const StageVertex& corner) {
        return std::max(glm::dot(corner.position - point, corner.normal), 0.0f);
    };
    return {point + up * lift_, glm::dot(mixed, up) > 0.01f ? glm::normalize(mixed) : up,
            glm::dot(shares, vec3(above(a), above(b), above(c))), clamped};
}

}  // namespace trowel::baking
