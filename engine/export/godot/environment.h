#pragma once

#include "engine/export/godot/text_file.h"
#include "engine/export/level.h"

namespace trowel::godot {

/// Adds the nodes `Environment` and `Sun`, as far as worldspawn's keys ask for them.
void add_environment(TextFile& scene, const Level& level, std::vector<Problem>& problems);

}  // namespace trowel::godot
