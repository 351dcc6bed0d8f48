#pragma once

#include "engine/export/godot/text_file.h"
#include "engine/export/level.h"

namespace trowel::godot {

/// Adds the nodes `Environment` and `Sun`, as far as worldspawn's keys ask for them.
void add_environment(TextFile& scene, const Level& level, std::vector<Problem>& problems);

/// Light3D.BakeMode for the text of a `bake_mode` key. `auto` bakes unless the light can be switched.
int light_bake_mode(std::string_view mode, bool switchable);

}  // namespace trowel::godot
