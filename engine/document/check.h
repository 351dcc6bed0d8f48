#pragma once

#include "engine/map/map.h"
#include "engine/project/material.h"

namespace trowel {

struct Problem {
    bool is_error = false;  ///< Otherwise a warning: the map still builds.
    NodeRef node = root;    ///< `root` if it is about no node.
    std::string message;    ///< Names the node.
};

/// Poor brushes, missing materials and prefabs, and unreadable project settings, in the order of the map's nodes.
/// `file` is where the map is stored, or empty.
std::vector<Problem> check_map(const Map& map, const Path& file, const MaterialCatalog& materials);

}  // namespace trowel
