#pragma once

// A bake, decoded. formats/gtm/light_map.h reads it from a map and stores it there.

#include <span>

#include "engine/map/node.h"

namespace trowel {

/// Where a face, or a whole terrain, lies in the atlas.
struct Chart {
    NodeId node = 0;
    int64_t face = 0;  ///< 0 on a terrain.
    glm::vec4 u{0}, v{0};

    /// From 0 to 1 across the atlas, for a point of the surface in map units. Texel i has its middle at (i + 0.5) /
    /// size.
    Vec2 at(const Vec3& point) const { return {glm::dot(Vec3(u), point) + u.w, glm::dot(Vec3(v), point) + v.w}; }
    bool operator==(const Chart&) const = default;
};

struct BakedNode {
    NodeId id = 0;
    uint64_t fingerprint = 0;

    bool operator==(const BakedNode&) const = default;
};

/// Spherical harmonics in the convention of Godot's LightmapGIData.
using ProbeLight = std::array<glm::vec3, 9>;

/// What each of the nine is multiplied by for a surface with this normal. The sum means what a texel does.
std::array<float, 9> probe_weights(const glm::vec3& normal);

/// The light for whatever has no charts. It holds sky, glow and bounced light, and no direct light of the sun or of
/// lamps, which Godot adds as the game runs. In map units.
struct Probes {
    static constexpr int32_t nothing = std::numeric_limits<int32_t>::min();

    std::vector<glm::vec3> points;
    std::vector<ProbeLight> lights;
    std::vector<glm::ivec4> tetrahedra;
    std::vector<glm::vec4> planes;  ///< Of the tree that finds a tetrahedron: a normal and a distance.
    /// Above and below each plane: a later plane, -1 - t for tetrahedron t, or `nothing`.
    std::vector<glm::ivec2> children;

    bool empty() const { return points.empty(); }
    Box bounds() const;
    /// Mixed as Godot does for the middle of an object's bounds. Nothing where no tetrahedron is found.
    std::optional<ProbeLight> at(const Vec3& point) const;
    bool operator==(const Probes&) const = default;
};

/// Linear red, green and blue as half floats: the factor on a surface's albedo.
using LightTexel = glm::vec<3, uint16_t>;
LightTexel to_texel(const glm::vec3& light);
glm::vec3 from_texel(const LightTexel& texel);

struct LightMap {
    glm::ivec2 size{0};
    uint64_t scene = 0;      ///< A hash of what the bake depended on.
    double texel_size = 16;  ///< Map units, after any growth to fit the atlas.
    // Row by row. They are empty in a mere layout.
    std::vector<LightTexel> light;
    std::vector<uint8_t> shadow;  ///< 255 is in full sun.
    std::vector<uint8_t> ao;      ///< 255 is open. `light` has this in it already.

    std::vector<Chart> charts;     ///< By node and face.
    std::vector<BakedNode> nodes;  ///< By id.
    glm::vec3 fallback{0.2f};      ///< The average light, for a face without a chart among faces that have one.
    Probes probes;

    /// These do not ask whether the node has changed since: see gtm::bake_state. A prefab's nodes have the ids of their
    /// own file, and must not be looked up.
    std::span<const Chart> charts_of(NodeId node) const;
    const Chart* chart(NodeId node, uint32_t face) const;
    const BakedNode* baked(NodeId node) const;

    /// Filtered between four texels, as it is drawn.
    glm::vec3 light_at(const Chart& chart, const Vec3& point) const;
    bool operator==(const LightMap&) const = default;
};

using LightMapPtr = std::shared_ptr<const LightMap>;

/// How much of each corner makes up `point`. All are positive inside the tetrahedron.
glm::dvec4 corner_shares(const std::array<Vec3, 4>& corners, const Vec3& point);

}  // namespace trowel
