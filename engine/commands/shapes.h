#pragma once

#include "engine/document/document.h"

namespace trowel {

/// Adds a box to `parent` and selects it.
Step box_step(const Map& map, const Selection& selection, NodeRef parent, const Box& box, Name material);

}  // namespace trowel
