#pragma once

#include "engine/commands/command.h"

namespace trowel {

/// False for a brush face whose material the map projects from the world.
bool follows_own_projection(const Map& map, NodeRef node, Name material);

/// The start of `affected_faces`, at a cost that does not grow with the selection.
std::vector<FaceRef> first_affected_faces(const Map& map, const Selection& selection, size_t most);

/// Planar, box and cylinder mapping, and the way back to the projection.
void add_mapping_commands(CommandTable& table);

}  // namespace trowel
