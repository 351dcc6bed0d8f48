#pragma once

#include "engine/export/level.h"

namespace trowel::godot {

/// The value of the key that names an entity's node.
std::string_view stated_name(const Level& level, const Entity& entity);

/// A different node name for each of the level's entities, which other edits do not change: its stated name, else its
/// class and id. Of those that share a name, all but the oldest add their ids.
std::vector<std::string> entity_names(const Level& level);

}  // namespace trowel::godot
