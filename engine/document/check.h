#pragma once

#include "engine/map/problem.h"
#include "engine/project/material.h"

namespace trowel {

/// Poor brushes, missing materials and prefabs, and unreadable project settings, in the order of the map's nodes.
/// `file` is where the map is stored, or empty.
std::vector<Problem> check_map(const Map& map, const Path& file, const MaterialCatalog& materials);

}  // namespace trowel
