#pragma once

#include "engine/geometry/brush.h"
#include "engine/geometry/split.h"

namespace trowel {

// These take valid brushes without displacements, and give valid brushes that do not overlap and are no slivers.
// Surfaces that remain keep their looks.

/// A brush to cut with, and what is worked out once however many brushes it cuts.
struct Cutter {
    explicit Cutter(const Polygons& brush) : shape(&brush), planes(planes_of(brush)), bounds(brush.bounds()) {}

    const Polygons* shape;
    std::vector<Plane> planes;  ///< Face by face.
    Box bounds;
};

/// The smallest convex brush around them all.
Result<Polygons> merge(std::span<const Polygons* const> brushes);

/// What is left of `brush` outside all the cutters, or nothing if none overlaps it. New faces look like the cutter's.
Result<std::optional<std::vector<Polygons>>> subtract(const Polygons& brush, std::span<const Cutter* const> cutters);

/// What the two have in common, if that is more than a sliver.
Result<std::optional<Polygons>> intersect(const Polygons& brush, const Cutter& other);

/// Walls of this thickness inside the brush's surface, or none if they would fill it. Square corners are butted, floor
/// and ceiling first, and others are mitred. The inside of a wall looks like its outside.
Result<std::vector<Polygons>> hollow(const Polygons& brush, double wall);

}  // namespace trowel
