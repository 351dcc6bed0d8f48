#pragma once

#include "engine/document/document.h"
#include "engine/geometry/shapes.h"

namespace trowel {

/// Adds the shape to `parent`, as a group if it is several brushes, and selects it. `frame` places its bounds.
Result<Step> shape_step(const Map& map, const Selection& selection, NodeRef parent, const Shape& shape,
                        const Box& bounds, Name material, const Transform& frame = {});

}  // namespace trowel
