#pragma once

// A project that was made for the add-on FuncGodot: its map settings and its entity definitions.

#include "engine/project/project.h"

namespace trowel {

struct FuncGodotSeed {
    std::string file;  ///< The `res://` path of the map settings.
    ProjectSettings settings;
};

/// What `trowel.json` says of the two resources.
struct FuncGodotChoice {
    std::string settings;
    bool searches = false;                   ///< Whether to look for map settings if none are named.
    std::optional<std::string> definitions;  ///< In place of those of the map settings.
};

/// Sets the project's settings from its `FuncGodotMapSettings` and adds the classes of its `FuncGodotFGDFile`, if it
/// has those.
void add_func_godot(Project& project, const FuncGodotChoice& chosen);

/// Adds the classes of a `FuncGodotFGDFile` in place of any of their names, and warns of those that cannot be read.
/// `shared` holds what the map settings say of every class.
void add_func_godot_classes(Project& project, const std::string& path, const FuncGodotClass& shared);

}  // namespace trowel
