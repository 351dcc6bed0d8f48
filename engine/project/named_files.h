#pragma once

// The WAD and FGD files that a map names in worldspawn, as TrenchBroom does.

#include <functional>

#include "engine/project/project.h"

namespace trowel {

inline constexpr std::string_view wad_key = "wad";
inline constexpr std::string_view fgd_key = "_tb_def";

/// `root` and the folders straight below it, where a project keeps its game config and FGD files.
std::vector<Path> top_folders(const Path& top);

/// The files that Godot sees, sorted: none whose name starts with a dot, and none below a `.gdignore`.
std::vector<Path> project_files(const Project& project, const std::function<bool(const Path&)>& wanted);

/// Paths are often those of the author's machine. So `written` is tried whole and then by its last parts, in any letter
/// case, in and above the map's folder and in the project. Nothing if it is not found.
Path find_named_file(std::string_view written, const Path& map_file, const Project& project);

/// Fills in the project's WADs, adds the classes of its own FGD files and of the map's, and warns of what is amiss.
void add_named_files(Project& project, const Path& map_file, const Properties& worldspawn);

/// Adds a .wad to those that `worldspawn` names, or makes an .fgd the one that it names. `map_file` may be empty.
void name_file(Properties& worldspawn, const Path& file, const Path& map_file);

/// `worldspawn` for a map that moves from `from` to `to`. Only a path that would no longer be found changes.
Properties with_named_files_relocated(Properties worldspawn, const Path& from, const Path& to);

}  // namespace trowel
