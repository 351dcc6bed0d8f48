#pragma once

#include "engine/core/result.h"
#include "engine/geometry/polygons.h"

namespace trowel {

/// The smallest valid brush around `points`. Its corners are some of the points, exactly and in their order; of points
/// that all but coincide, the first. Coplanar faces are one, and points on an edge or face are left out.
/// Each face looks like the face of `sources` that lies in its plane, else like the most nearly parallel one, or with
/// no sources has the material `fallback`. Sources need not be closed. Fails if the points span no volume.
Result<Polygons> convex_hull(std::span<const Vec3> points, std::span<const Polygons* const> sources = {},
                             Name fallback = {});

/// Whether `face` has all its corners on `plane` and faces the same way.
bool lies_in(const Polygons& shape, const Face& face, const Plane& plane);

/// Gives `face` of the brush `shape` the material, projection and keys of `source`, a face of `from`, and each corner
/// the colour of the nearest one there. A displacement comes along only if the two have the same corners.
void inherit_look(Polygons& shape, Face& face, const Polygons& from, const Face& source);

/// `uv`, or world-aligned axes at its scale if it would be stretched badly on a new face with this normal.
Projection unstretched_on(const Projection& uv, const Vec3& normal);

}  // namespace trowel
