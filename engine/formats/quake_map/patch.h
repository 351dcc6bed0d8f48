#pragma once

#include "engine/core/limits.h"
#include "engine/map/node.h"

namespace trowel::quake {

/// A grid of biquadratic Bezier blocks that share their borders.
struct Patch {
    static constexpr int max_steps = 16;

    struct Point {
        Vec3 position{0};
        Vec2 uv{0};  ///< In repeats.
    };

    Name material;
    glm::ivec2 size{3};         ///< Rows, and points in a row. Both are odd.
    glm::ivec2 steps{0};        ///< Cells along a block each way, or 0 to go by how it bends.
    std::vector<Point> points;  ///< Row by row.

    static bool is_valid_side(double side) {
        return side >= 3 && side <= limits::patch_side && std::fmod(side, 2) == 1;
    }
};

/// The most faces that its mesh can have.
size_t cell_count(const Patch& patch);

/// A smooth mesh, which has no faces if the patch has no area. Its first face remembers the patch.
Mesh mesh_of(Patch patch);

/// The patch that `mesh` was made from, if it is still one: it may have been moved, turned, mirrored or scaled.
std::optional<Patch> patch_of(const Mesh& mesh);

}  // namespace trowel::quake
