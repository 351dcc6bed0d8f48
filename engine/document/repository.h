#pragma once

// The git repository that a map lies in. All of these run git, so keep them off the interface's thread.

#include "engine/core/files.h"
#include "engine/map/map.h"

namespace trowel {

/// Makes the repository around `folder` compare and merge maps with `cli`, which is trowel-cli, and makes text the
/// encoding of its Godot projects' new maps. Returns a sentence for each thing that had to be done.
Result<std::vector<std::string>> set_up_git(const Path& folder, const Path& cli);

/// Whether the repository asks for Trowel's drivers for this file, but this clone has none that would run.
bool lacks_git_drivers(const Path& map_file);

/// Names the file's content in the last commit. Empty if that does not have it.
Result<std::string> committed_version(const Path& map_file);
/// The map that a version of this file holds. It has no nodes if `version` is empty.
Result<Map> committed_map(const Path& map_file, const std::string& version);

}  // namespace trowel
