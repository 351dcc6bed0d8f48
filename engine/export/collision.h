#pragma once

#include "engine/export/batches.h"

namespace trowel {

/// Godot's bits for collision layers that are numbered from 1.
uint32_t layer_bits(std::span<const int> layers);

/// The layers that a player has to collide with: the world's, and those of clip and player clip.
uint32_t player_mask(const ProjectSettings& settings);

/// Which material each triangle of a shape shows.
struct SurfaceTable {
    /// A layer of a blend or of terrain, in floats because that is how Godot gets it.
    struct Share {
        float name = 0;
        glm::vec3 weights{0};  ///< At the triangle's corners.
    };
    using Mix = std::array<Share, 4>;

    std::vector<Name> names;
    std::vector<int32_t> faces;  ///< Into `names`, or -1 - i for mixes[i] where the strongest layer changes.
    std::vector<Mix> mixes;

    int32_t index_of(Name name);
};

/// In metres from the body's origin.
struct CollisionShape {
    std::vector<glm::vec3> points;     ///< Of a hull.
    std::vector<glm::vec3> triangles;  ///< Three corners each, clockwise. A hull of one material has none.
    SurfaceTable surfaces;
};

struct Collision {
    std::vector<CollisionShape> hulls;
    CollisionShape mesh;
};

enum class BrushShape { triangles, hull };

/// The portions by the collision layers that the project gives them. A brush has the world's, unless all of its faces
/// that collide are tool faces: then it has all of theirs. So does a mesh.
std::map<uint32_t, std::vector<Portion>> by_layers(const Level& level, std::span<const Portion> portions);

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
