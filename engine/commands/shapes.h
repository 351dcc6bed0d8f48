#pragma once

#include "engine/commands/command.h"
#include "engine/geometry/shapes.h"

namespace trowel {

/// Adds the shape to `parent`, as a group if it is several brushes, and selects it. `frame` places its bounds.
Result<Step> shape_step(const Map& map, const Selection& selection, NodeRef parent, const Shape& shape,
                        const Box& bounds, Name material, const Transform& frame = {});

/// Between the arguments `min` and `max`, in either order.
Box bounds_from(const Args& args);
/// With the settings that are among the arguments.
Shape shape_from(ShapeKind kind, const Args& args);

}  // namespace trowel
