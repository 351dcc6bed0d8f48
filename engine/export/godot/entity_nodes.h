#pragma once

#include "engine/export/godot/text_file.h"
#include "engine/export/level.h"

namespace trowel::godot {

/// A different node name for each of the level's entities, which other edits do not change: its `targetname`, else its
/// class and id. Of those that share a `targetname`, all but the oldest add their ids.
std::vector<std::string> entity_names(const Level& level);

/// A light or a marker.
TextNode point_entity_node(const Level& level, const Entity& entity);

/// An instance of `scene`, placed at `origin`, which is in map units.
TextNode brush_entity_node(const Level& level, const LevelEntity& entity, std::string scene, const Vec3& origin);

std::string properties_text(const Properties& properties);

}  // namespace trowel::godot
