#pragma once

#include <string_view>

#include "engine/core/result.h"
#include "engine/geometry/polygons.h"

namespace trowel {

enum class BrushFlaw { none, too_few_parts, face_without_area, open, bent_face, concave };

/// The first reason why `brush` is not a closed convex solid with flat faces.
BrushFlaw find_flaw(const Polygons& brush);

/// Completes "The brush ...".
std::string_view describe(BrushFlaw flaw);

/// Six faces with world-aligned projections, in the order +X, -X, +Y, -Y, +Z, -Z.
Polygons box_brush(const Box& box, Name material);

/// Cubic map units inside a closed shape.
double volume(const Polygons& brush);

/// The planes of the faces that have area.
std::vector<Plane> planes_of(const Polygons& brush);

/// `shape` with every face flat.
Polygons without_displacements(Polygons shape);

/// One side of a solid to be made. Corner colours and a displacement come from `source`, a face of the old brush.
struct Side {
    Plane plane;
    Face source;
};

/// The solid behind all `sides`, without those that end up with no area. A corner that `old` has too keeps its exact
/// value. Fails if nothing is left, if nearly parallel sides would meet very far off, or if a displacement would lose
/// its four corners.
Result<Polygons> brush_from_sides(std::span<const Side> sides, const Polygons& old);

}  // namespace trowel
