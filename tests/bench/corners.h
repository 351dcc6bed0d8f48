#pragma once

#include "tests/bench/workloads.h"

namespace trowel::bench {

/// The vertex tool and its commands, with up to 5,000 brushes of `map` selected.
void time_corners(const Table& table, const Map& map);

}  // namespace trowel::bench
