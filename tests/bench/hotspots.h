#pragma once

#include "tests/bench/workloads.h"

namespace trowel::bench {

/// Hotspots, trims and the UV editor on up to 100,000 faces of `map`.
void time_hotspots(const Table& table, const Map& map);

}  // namespace trowel::bench
