#pragma once

#include "engine/core/result.h"
#include "engine/map/map.h"

namespace trowel {

struct Merged {
    Map map;
    size_t conflicts = 0;            ///< The new ones, which are the last of those that the map records.
    std::vector<std::string> notes;  ///< What deserves a look, though it is no conflict.
};

/// Joins what two sides have made of `original`, which has no nodes if they have no past in common. Our nodes keep
/// their ids. Fails only if the result would be nested too deeply.
Result<Merged> merge_maps(const Map& original, const Map& mine, const Map& other);

}  // namespace trowel
