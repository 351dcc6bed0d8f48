#include "tests/bench/workloads.h"

namespace trowel::bench {

void time_drawing(const Table&, const Path&, uint64_t) {}

}  // namespace trowel::bench
