#pragma once

#include "engine/document/document.h"

namespace trowel {

/// Changes the `hidden` or `locked` flag of these nodes.
Step flag_step(const Map& map, std::span<const NodeRef> refs, bool Node::* flag, bool value);

}  // namespace trowel
