#pragma once

#include "tests/bench/workloads.h"

namespace trowel::bench {

/// Linked groups, the cordon, searching and checking. No peer has been timed on these.
void time_organising(const Table& table, const Map& map);

}  // namespace trowel::bench
