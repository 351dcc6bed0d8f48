#include "tests/bench/workloads.h"

namespace trowel::bench {

void time_sculpting(const Table&, const Path&, uint64_t) {}

}  // namespace trowel::bench
