#pragma once

#include "engine/map/map.h"

namespace trowel {

struct Problem {
    bool is_error = false;  ///< Otherwise a warning: the map still builds.
    NodeRef node = root;    ///< `root` if it is about no node.
    std::string message;    ///< Names the node.
};

Problem problem_at(const Map& map, NodeRef ref, std::string_view what, bool is_error = false);

bool has_error(std::span<const Problem> problems);

}  // namespace trowel
