#pragma once

#include "engine/core/result.h"
#include "engine/geometry/polygons.h"

namespace trowel {

// Those of these that take a brush give a valid brush or the reason why they cannot. A face that would bend is split,
// faces that come to lie in one plane join, and corners that meet fuse. A face whose plane is unchanged keeps its look.
// Colours go with their corners, and a displacement's base has to stay one face. `corners` are indices of vertices.

/// What textures do when corners move.
struct TextureLocks {
    Alignment alignment = Alignment::world;  ///< For a face that moves as a whole and is not scaled.
    bool stretch = false;                    ///< Every face keeps the texels at its corners, as far as it can.
};

/// Where `transform` puts a corner: without rounding noise, and exactly as it was on the axes that do not move.
Vec3 moved_corner(const Vec3& corner, const Transform& transform);

/// Fails if one of `corners` would end up inside the brush. Other corners may. Where a displacement's base would bend,
/// its corners stay in its plane, and its heights take the rest of the move.
Result<Polygons> move_corners(const Polygons& brush, std::span<const uint32_t> corners, const Transform& transform,
                              TextureLocks locks = {});
Polygons move_mesh_corners(const Polygons& mesh, std::span<const uint32_t> corners, const Transform& transform,
                           TextureLocks locks = {});
/// The same in `copy`, which equals `mesh`, at the cost of `faces` alone: all those on the corners. Not for a mirror.
void move_mesh_patch(const Polygons& mesh, Polygons& copy, std::span<const uint32_t> corners,
                     std::span<const uint32_t> faces, const Transform& transform, TextureLocks locks);

/// Puts `corners`, or with none given all of them, on the nearest multiples of `step`.
Result<Polygons> snap_corners(const Polygons& brush, double step, std::span<const uint32_t> corners = {},
                              TextureLocks locks = {});
Polygons snap_mesh_corners(const Polygons& mesh, double step, std::span<const uint32_t> corners = {},
                           TextureLocks locks = {});

/// Whether `point` is on an edge or face of the brush.
bool on_surface(const Polygons& brush, const Vec3& point);

/// Pulls a new corner out of the surface, from the point `from` on it.
Result<Polygons> add_corner(const Polygons& brush, const Vec3& from, const Vec3& to, TextureLocks locks = {});

Result<Polygons> remove_corners(const Polygons& brush, std::span<const uint32_t> corners);

/// The hull of `points`, which are to be the corners of `brush`, with the looks of its faces.
Result<Polygons> rewrapped(const Polygons& brush, std::span<const Vec3> points);

}  // namespace trowel
