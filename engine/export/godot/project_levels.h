#pragma once

#include "engine/project/project.h"

namespace trowel::godot {

struct ProjectLevel {
    Path map;
    bool names_levels = false;  ///< A key names a level's scene, so its build depends on whether that is there.
};

/// A map whose scene has been built is a level. Any other is one unless it is an instance in another map, or lies in
/// `prefabs`, `addons` or an `autosave` folder. Of maps that would build into the same scene, Trowel's own format wins.
std::vector<ProjectLevel> project_levels(const Project& project);

/// Whether a build has written this file as its scene, or would.
bool is_level_scene(const Path& file);

}  // namespace trowel::godot
