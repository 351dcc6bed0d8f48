#pragma once

#include "engine/core/result.h"
#include "engine/geometry/polygons.h"

namespace trowel {

// Each of these takes a brush and the index of one of its faces, and gives a valid brush or the reason why it cannot.
// Projections stay fixed in the world, so textures never stretch. Distances run along the face's outward normal.

/// Moves the face while the other faces keep their planes. Corners that are not on it do not move.
Result<Polygons> push_face(const Polygons& brush, uint32_t face, double distance);

/// The slice between the face and its plane moved by `distance`, inside the brush's other planes: a continuation of the
/// brush if positive, its outermost part if negative.
Result<Polygons> slice_at_face(const Polygons& brush, uint32_t face, double distance);

/// A straight prism standing on the face, with its material.
Result<Polygons> prism_on_face(const Polygons& brush, uint32_t face, double distance);

/// Moves the face keeping its outline, so that the neighbours tilt. A neighbour that would bend is split. With
/// `uv_lock` their textures stretch with them.
Result<Polygons> carry_face(const Polygons& brush, uint32_t face, const Vec3& by, Alignment alignment,
                            bool uv_lock = false);

}  // namespace trowel
