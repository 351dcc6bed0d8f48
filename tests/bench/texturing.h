#pragma once

#include "tests/bench/workloads.h"

namespace trowel::bench {

/// Applies and aligns a material on 100,000 faces of `map`, or on all if it has fewer.
void time_texturing(const Table& table, const Map& map);

}  // namespace trowel::bench
