#pragma once

#include "engine/export/godot/game_nodes.h"

namespace trowel::godot {

/// An export of chosen scenes takes only the files that they refer to, and does not look into scripts or text. So the
/// root's metadata `resources` gets those that keys and outputs name, and the scripts that Trowel's own need. Whatever
/// would not load, or would bring a whole level along, is left out. Call it when the scene is otherwise complete.
void add_dependencies(const SceneParts& parts);

}  // namespace trowel::godot
