#include "tests/bench/workloads.h"

namespace trowel::bench {

void time_modelling(const Table&, const Path&, uint64_t) {}

}  // namespace trowel::bench
