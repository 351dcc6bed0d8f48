#pragma once

#include "engine/core/files.h"

namespace trowel::cli {

/// Without `map`, the script starts on a new one. Without `out`, nothing is written.
Status run_script(const Path& script, const Path& map, const Path& out);

}  // namespace trowel::cli
