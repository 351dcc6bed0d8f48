#include "engine/light/glow_tree.h"

#include <algorithm>

namespace trowel::baking {
namespace {

std::array<vec3, 3> corner_points(const Stage& stage, const StageTriangle& triangle) {
    return {stage.vertices[triangle.corners.x].position, stage.vertices[triangle.corners.y].position,
            stage.vertices[triangle.corners.z].position};
}

}  // namespace

GlowTree::GlowTree(const Stage& stage, const Rays& rays, float lift) : stage_(stage), rays_(rays), lift_(lift) {
    std::vector<Branch> leaves;
    for (uint32_t k = 0; k < stage.triangles.size() && stage.triangles[k].face < stage.level_faces; ++k) {
        const StageTriangle& triangle = stage.triangles[k];
        if (triangle.glow == no_index) continue;
        const auto [a, b, c] = corner_points(stage, triangle);
        const vec3 low = glm::min(glm::min(a, b), c), high = glm::max(glm::max(a, b), c);
        const vec3 power = luminance(stage.glows[triangle.glow]) * glm::cross(b - a, c - a);
        Branch leaf{(low + high) / 2.0f, (high - low) / 2.0f, {glm::max(-power, 0.0f), glm::max(power, 0.0f)}, 0, k};
        if (stage.faces[triangle.face].two_sided) leaf.power = {glm::abs(power), glm::abs(power)};
        leaves.push_back(leaf);
    }
    if (!leaves.empty()) grow(leaves);
}

void GlowTree::grow(std::span<Branch> leaves) {
    if (leaves.size() == 1) return branches_.push_back(leaves[0]);
    Box box;
    std::array<vec3, 2> power{};
    for (const Branch& leaf : leaves) {
        box.add({leaf.center - leaf.half, leaf.center + leaf.half});
        power = {power[0] + leaf.power[0], power[1] + leaf.power[1]};
    }
    const size_t own = branches_.size(), middle = leaves.size() / 2;
    branches_.push_back({box.center(), box.size() / 2.0, power});
    const int axis = major_axis(box.size());
    std::ranges::stable_sort(leaves, {}, [&](const Branch& leaf) { return leaf.center[axis]; });
    grow(leaves.first(middle));
    branches_[own].second = static_cast<uint32_t>(branches_.size());
    grow(leaves.subspan(middle));
}

float GlowTree::chance_share(const StageFace& face, float distance) {
    // It is a half where the face fills a quarter of a steradian.
    const float smallness = distance * distance / (4 * face.area);
    return face.casts ? 1 / (1 + smallness * smallness) : 0;
}

float GlowTree::importance(const Branch& branch, const vec3& from, const vec3& normal) {
    const vec3 way = branch.center - from;
    if (glm::dot(way, normal) + glm::dot(branch.half, glm::abs(normal)) < 0) return 0;
    const float facing = glm::dot(branch.power[0], glm::max(branch.half + way, 0.0f)) +
                         glm::dot(branch.power[1], glm::max(branch.half - way, 0.0f));
    const float squared = glm::dot(way, way) + 0.5f * glm::dot(branch.half, branch.half);
    return facing / (squared * std::sqrt(squared));
}

GlowTree::Sample GlowTree::aim(const vec3& from, const vec3& normal, float choice, vec2 point) const {
    uint32_t at = 0;
    float chance = 1;
    while (const uint32_t second = branches_[at].second) {
        const float first_weight = importance(branches_[at + 1], from, normal);
        const float first_chance = first_weight / (first_weight + importance(branches_[second], from, normal));
        if (!(first_chance >= 0)) return {};
        const bool takes_first = choice < first_chance;
        const float step = takes_first ? first_chance : 1 - first_chance;
        choice = std::min((takes_first ? choice : choice - first_chance) / step, 0.999999f);
        chance *= step;
        at = takes_first ? at + 1 : second;
    }
    const StageTriangle& triangle = stage_.triangles[branches_[at].triangle];
    const StageFace& face = stage_.faces[triangle.face];
    const auto [a, b, c] = corner_points(stage_, triangle);
    if (point.x + point.y > 1) point = 1.0f - point;
    const vec3 way = a + (b - a) * point.x + (c - a) * point.y - from;
    const float distance = glm::length(way);
    if (!(distance > lift_) || glm::dot(way, normal) < 0) return {};
    const vec3 direction = way / distance;
    float seen_area = glm::dot(glm::cross(b - a, c - a), direction) / -2;
    if (face.two_sided) seen_area = std::abs(seen_area);
    const auto uv = [&](int corner) { return stage_.vertices[triangle.corners[corner]].uv; };
    if (seen_area <= 0 ||
        (face.stencil && !face.stencil->blocks_at(uv(0) + (uv(1) - uv(0)) * point.x + (uv(2) - uv(0)) * point.y)) ||
        rays_.blocked(from, direction, distance - lift_))
        return {};
    // Only a face that casts no shadow gets a share from so near, where one sample would outshine all others.
    const float solid_angle = std::min(seen_area / (distance * distance), 16.0f);
    return {direction, stage_.glows[triangle.glow] * (solid_angle * (1 - chance_share(face, distance)) / chance)};
}

}  // namespace trowel::baking
