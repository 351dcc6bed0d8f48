#pragma once

#include "engine/export/godot/output_files.h"
#include "engine/export/godot/text_file.h"
#include "engine/export/level.h"

namespace trowel::godot {

/// What the nodes that serve a whole level are built with.
struct SceneParts {
    const Level& level;
    TextFile& scene;
    OutputFiles& files;
    std::string folder;  ///< The res:// path of where `files` go.
    std::vector<Problem>& problems;

    /// Copies one of Trowel's scripts into the build, and returns the value that refers to it.
    std::string script(const std::string& name) const;
};

/// Adds `Surfaces`, and `Navigation` if the project asks for it.
void add_game_nodes(const SceneParts& parts);

}  // namespace trowel::godot
