#pragma once

#include "engine/map/map.h"

namespace trowel {

/// `heir` takes over some of the surface of `from`, by a cut, a join or a conversion.
struct Succession {
    NodeRef from, heir;
};

/// Adds to `edit`, which may make the heirs, that the scatter sets of `map` go on targeting the same surfaces.
void pass_on_targets(const Map& map, std::span<const Succession> successions, Edit& edit);
/// The same where the first of `merged` takes in the others.
void pass_on_targets(const Map& map, std::span<const NodeRef> merged, Edit& edit);

}  // namespace trowel
