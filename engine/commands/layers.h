#pragma once

#include "engine/document/document.h"

namespace trowel {

Step layer_color_step(const Map& map, NodeRef layer, uint32_t rgba);
/// Puts `layer` before another, or with `root` last.
Step layer_order_step(const Map& map, NodeRef layer, NodeRef before);

}  // namespace trowel
