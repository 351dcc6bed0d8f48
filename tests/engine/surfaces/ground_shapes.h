#pragma once

#include "engine/geometry/brush.h"
#include "engine/geometry/displacement.h"
#include "engine/map/edit_builder.h"

namespace trowel::test {

using HeightField = std::function<double(const Vec3&)>;

inline double rolling(const Vec3& at) {
    return 40 * std::sin(at.x / 70) * std::cos(at.z / 90) + at.x / 8;
}

/// A square brush from `corner` whose top, at the height of 0, is displaced.
inline Brush displaced(const Vec2& corner, double width, int power, const HeightField& height = rolling,
                       Name material = Name("floor")) {
    Polygons shape = box_brush({{corner.x, -16, corner.y}, {corner.x + width, 0, corner.y + width}}, material);
    Face& top = shape.faces[2];
    Displacement grid{power};
    grid.heights.resize(size_t{grid.side()} * grid.side());
    top = with_displacement(top, grid);
    for (uint32_t k = 0; k < grid.heights.size(); ++k)
        grid.heights[k] = static_cast<float>(height(base_point(shape, top, k)));
    top = with_displacement(top, grid);
    return {shape};
}

inline Terrain terrain_over(const Vec2& corner, const glm::ivec2& points, double cell_size,
                            const HeightField& height = rolling, Name material = Name("floor")) {
    Terrain terrain{
        .origin = {corner.x, 0, corner.y}, .resolution = points, .cell_size = cell_size, .layers = {{material}}};
    terrain.heights.grow(terrain.index(0, points.y));
    for (int j = 0; j < points.y; ++j)
        for (int i = 0; i < points.x; ++i) {
            const auto lifted = static_cast<float>(height(terrain.point(i, j)));
            terrain.heights.edit(terrain.index(i, j)) = lifted;
        }
    return terrain;
}

/// Quads of 16 units, `across` of them each way.
inline Mesh rolling_mesh(const Vec2& corner, uint32_t across) {
    Mesh mesh{.smooth_angle = 60};
    for (uint32_t j = 0; j <= across; ++j) {
        for (uint32_t i = 0; i <= across; ++i) {
            const Vec3 at(corner.x + 16 * i, 0, corner.y + 16 * j);
            mesh.shape.vertices.emplace_back(at.x, rolling(at), at.z);
            if (const uint32_t a = j * (across + 1) + i, b = a + across + 1; i < across && j < across)
                mesh.shape.add_face({.material = Name("floor")}, std::array{a, b, b + 1, a + 1});
        }
    }
    return mesh;
}

/// An edit that puts a changed copy in the node's place.
inline Edit changed(const Map& map, NodeRef ref, const std::function<void(Node&)>& change) {
    Node node = map.node(ref);
    change(node);
    return {{{ref, seal(std::move(node))}}};
}

}  // namespace trowel::test
