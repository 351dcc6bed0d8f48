#pragma once

#include "engine/core/files.h"

namespace trowel::godot {

/// Makes a Godot project with the starter materials and a first map, and returns the map's path. `folder` has to be new
/// or empty, and gives the project its name.
Result<Path> create_project(const Path& folder);

}  // namespace trowel::godot
