#include "tests/bench/workloads.h"

namespace trowel::bench {

void time_reading(const Table&, const Path&, uint64_t) {}

}  // namespace trowel::bench
