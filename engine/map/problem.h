#pragma once

#include "engine/map/map.h"

namespace trowel {

/// What is wrong, where that decides the fix.
enum class Fault {
    other,
    bad_brush,
    flat_brush,  ///< A bad one whose corners enclose nothing.
    off_grid,
    stray_displacement,
    duplicate,
    empty_group,
    unlike_copy,
    missing_material,
    missing_prefab,
    missing_model,
    open_seam,
    broken_link,
    misspelt_link,
    unknown_class,
    misspelt_class,
    conflict,  ///< Left by a merge.
};

struct Problem {
    bool is_error = false;  ///< Otherwise a warning: the map still builds.
    NodeRef node = root;    ///< `root` if it is about no node.
    std::string message;    ///< Names the node.
    Fault fault = Fault::other;
    Name material;      ///< The one that is missing.
    std::string word;   ///< The target or class that is not known, the missing model, or a conflict's number.
    std::string guess;  ///< What a misspelt one should be.
};

Problem problem_at(const Map& map, NodeRef ref, std::string_view what, bool is_error = false);

bool has_error(std::span<const Problem> problems);

}  // namespace trowel
