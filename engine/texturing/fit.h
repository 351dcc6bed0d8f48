#pragma once

// Ways to lay a texture on faces. Those that take bounds serve one face and several as one alike.

#include "engine/texturing/texels.h"

namespace trowel {

/// Takes `from` onto `to`. An axis on which either has no size is only moved.
TexelMap box_onto(const TexelBox& from, const TexelBox& to);

/// Makes `bounds` span exactly `repeats` tiles. An axis with 0 repeats is left alone.
TexelMap fit_map(const TexelBox& bounds, const Vec2& tile, const Vec2& repeats);

/// Lines a side of `bounds` up with that side of the tile: -1 the low one, 1 the high one, 0 neither, on each axis.
/// With 0 on both, it lines up the centres.
TexelMap justify_map(const TexelBox& bounds, const Vec2& tile, const glm::ivec2& side);

/// Mirrors U (0) or V (1) within `bounds`.
TexelMap mirror_map(const TexelBox& bounds, int axis);

/// The upright projection that lies in the plane with this unit normal, so that it is neither stretched nor mirrored.
Projection flat_on(const Vec3& normal);

/// Degrees counter-clockwise from the U axis of `flat_on(normal)`.
double rotation_on(const Vec3& u_axis, const Vec3& normal);

/// Stands the texture on the edge that starts at corner `edge`, with its lower left corner there. Keeps its size.
Projection along_edge(const TexturedFace& on, uint32_t edge);

/// The edge after the one that the texture stands on, or if it stands on none, the one that is closest to its U axis.
uint32_t next_edge(const TexturedFace& on);

/// How a view sees the world: where from, and which ways are right and up.
struct Sight {
    Vec3 eye, right, up;
};

/// The way in texel space, along U or V, that looks most like `key` on the face. `key` is one step right, left, up or
/// down, with up positive. Without a sight, the face is seen upright from the front.
glm::ivec2 texel_direction(const TexturedFace& on, const std::optional<Sight>& sight, const glm::ivec2& key);

/// Whether the texture reads backward from the front.
bool looks_mirrored(const TexturedFace& on);

}  // namespace trowel
