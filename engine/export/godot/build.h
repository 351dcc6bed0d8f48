#pragma once

// A map as a scene that Godot 4 loads with no add-on.

#include "engine/export/level.h"

namespace trowel::godot {

struct BuildOptions {
    Path scene;  ///< Empty: beside the map.
    LevelOptions level;
    bool dry = false;                      ///< Changes no file, and reports what a build would change.
    std::function<void(double)> progress;  ///< Given 0 to 1, on any thread. May be null.
};

struct BuildReport {
    Path scene;
    std::vector<Problem> problems;  ///< The build has failed if any is an error.
    size_t files = 0, written = 0, removed = 0;
    std::vector<Path> changed;  ///< Those that were written or removed.

    std::string summary() const;
};

Path scene_beside(const Path& map_file);

/// Writes the scene, and its meshes, shapes and generated materials in a folder beside it. The scene has to be in a
/// Godot project: the map's own, if it has one. A scene that no build wrote is never replaced.
BuildReport build_scene(const Map& map, const Path& map_file, const BuildOptions& options = {});

}  // namespace trowel::godot
