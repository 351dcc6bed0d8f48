#pragma once

#include "engine/core/files.h"
#include "tests/bench/table.h"

namespace trowel::bench {

/// Replacing a material, painting and browsing, in the real editor on the display that is set.
void time_surfacing(const Table& table, const Path& file);

}  // namespace trowel::bench
