#pragma once

#include "engine/document/document.h"

namespace trowel {

Step cordon_step(const Map& map, const std::optional<Box>& cordon, bool enabled = true);

}  // namespace trowel
