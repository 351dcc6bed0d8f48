#pragma once

#include "tests/bench/workloads.h"

namespace trowel::bench {

/// Each mesh command on a closed mesh of 100,000 faces, and importing that mesh from a file in `folder`.
void time_mesh_operations(const Table& table, const Path& folder);

}  // namespace trowel::bench
