#pragma once

// A project that was made for the add-on FuncGodot: its map settings and its entity definitions.

#include "engine/project/project.h"

namespace trowel {

struct FuncGodotSeed {
    std::string file;  ///< The `res://` path of the map settings.
    ProjectSettings settings;
};

/// Sets the project's settings from its `FuncGodotMapSettings` and adds the classes of its `FuncGodotFGDFile`, if it
/// has those. `chosen` is what `trowel.json` says, which may name either. Unless `search`, only that counts.
void add_func_godot(Project& project, const ProjectSettings& chosen, bool search);

/// Adds the classes of a `FuncGodotFGDFile` in place of any of their names, and warns of those that cannot be read.
/// `shared` holds what the map settings say of every class.
void add_func_godot_classes(Project& project, const std::string& path, const FuncGodotClass& shared);

}  // namespace trowel
