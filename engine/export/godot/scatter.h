#pragma once

#include "engine/export/godot/materials.h"
#include "engine/export/godot/models.h"

namespace trowel::godot {

/// Writes a scene for each cell of each scatter set, with a MultiMesh for each item and the placements' collision.
/// Returns the nodes to put below "World": those cells, and the scenes that have to be placed one by one.
std::vector<TextNode> build_scatter_sets(const Level& level, Materials& materials, ModelResources& models,
                                         std::vector<Problem>& problems);

}  // namespace trowel::godot
