#pragma once

// What the scripts of a FuncGodot game are given.

#include "engine/export/godot/text_file.h"
#include "engine/map/node.h"
#include "engine/project/project.h"

namespace trowel::godot {

/// An entity's `func_godot_properties`, in Godot's spelling. A key that cannot be read gets its default, and a line in
/// `flaws`.
TextFields typed_properties(const Entity& entity, const EntityClass& definition, std::vector<std::string>& flaws);

/// FuncGodot calls a `@tool` script in Godot's editor, and scripts often do their work only there. This is the source
/// of one that extends the script at `path` with copies of such functions, made to do it anywhere. Empty if none is
/// needed.
Result<std::string> editor_side_script(const Project& project, const std::string& path);

}  // namespace trowel::godot
