#include "engine/map/light_map.h"

#include <glm/gtc/packing.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace trowel {

std::array<float, 9> probe_weights(const glm::vec3& normal) {
    const float x = normal.x, y = normal.y, z = normal.z;
    return {0.886227f,
            1.023328f * y,
            1.023328f * z,
            1.023328f * x,
            0.858086f * x * y,
            0.858086f * y * z,
            0.743125f * z * z - 0.247708f,
            0.858086f * x * z,
            0.429043f * (x * x - y * y)};
}

glm::dvec4 corner_shares(const std::array<Vec3, 4>& corners, const Vec3& point) {
    const Vec3 shares = glm::inverse(Mat3(corners[0] - corners[3], corners[1] - corners[3], corners[2] - corners[3])) *
                        (point - corners[3]);
    return {shares, 1 - shares.x - shares.y - shares.z};
}

Box Probes::bounds() const {
    Box box;
    for (const glm::vec3& point : points) box.add(point);
    return box;
}

std::optional<ProbeLight> Probes::at(const Vec3& point) const {
    if (empty()) return std::nullopt;
    int32_t node = 0;
    while (node >= 0) node = children[node][glm::dot(Vec3(planes[node]), point) > planes[node].w ? 0 : 1];
    if (node == nothing) return std::nullopt;
    const glm::ivec4 corners = tetrahedra[-1 - node];
    const glm::dvec4 shares = glm::clamp(
        corner_shares({points[corners.x], points[corners.y], points[corners.z], points[corners.w]}, point), 0.0, 1.0);
    // They are no numbers if the tetrahedron is flat.
    if (!(shares.x >= 0)) return lights[corners.x];
    ProbeLight mixed{};
    for (int corner = 0; corner < 4; ++corner)
        for (size_t k = 0; k < mixed.size(); ++k)
            mixed[k] += lights[corners[corner]][k] * static_cast<float>(shares[corner]);
    return mixed;
}

LightTexel to_texel(const glm::vec3& light) {
    constexpr float largest_half = 65504;
    return glm::packHalf(glm::clamp(light, 0.0f, largest_half));
}

glm::vec3 from_texel(const LightTexel& texel) {
    return glm::unpackHalf(texel);
}

std::span<const Chart> LightMap::charts_of(NodeId node) const {
    const auto found = std::ranges::equal_range(charts, node, {}, &Chart::node);
    return {found.begin(), found.end()};
}

const Chart* LightMap::chart(NodeId node, uint32_t face) const {
    const std::span<const Chart> own = charts_of(node);
    const auto found = std::ranges::lower_bound(own, int64_t{face}, {}, &Chart::face);
    return found != own.end() && found->face == face ? &*found : nullptr;
}

const BakedNode* LightMap::baked(NodeId node) const {
    const auto found = std::ranges::lower_bound(nodes, node, {}, &BakedNode::id);
    return found != nodes.end() && found->id == node ? &*found : nullptr;
}

glm::vec3 LightMap::light_at(const Chart& chart, const Vec3& point) const {
    const Vec2 place = glm::clamp(chart.at(point) * Vec2(size) - 0.5, Vec2(0), Vec2(size - 1));
    const glm::ivec2 low(place), high = glm::min(low + 1, size - 1);
    const glm::vec2 part(place - Vec2(low));
    const auto row = [&](int y) {
        const size_t start = static_cast<size_t>(y) * size.x;
        return glm::mix(from_texel(light[start + low.x]), from_texel(light[start + high.x]), part.x);
    };
    return glm::mix(row(low.y), row(high.y), part.y);
}

}  // namespace trowel
