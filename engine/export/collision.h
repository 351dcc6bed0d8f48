#pragma once

#include "engine/export/batches.h"

namespace trowel {

/// In metres from the body's origin.
struct Collision {
    std::vector<glm::vec3> triangles;  ///< Three corners each, counter-clockwise from the front.
    std::vector<std::vector<glm::vec3>> hulls;
};

enum class BrushShape { triangles, hull };

/// A brush collides as a whole unless none of its faces does. Whatever is not a convex brush collides as the triangles
/// of its colliding faces. Triangles leave out hidden faces, which nothing can reach but which catch on sliding bodies.
Collision make_collision(const Level& level, std::span<const Portion> portions, const Vec3& origin, BrushShape shape);

/// Triangles that are certain to block the view.
struct Occluder {
    std::vector<glm::vec3> vertices;
    std::vector<int32_t> indices;
};

/// The large opaque faces and terrain, and the faces with the material `occluder`.
Occluder make_occluder(const Level& level, std::span<const Portion> portions, const Vec3& origin);

}  // namespace trowel
