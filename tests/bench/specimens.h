#pragma once

#include "engine/commands/command.h"

namespace trowel::bench {

/// Something to try commands and tools on.
struct Specimen {
    std::string name;
    Selection selection;
    Box bounds;
    bool is_large = false;  ///< It is the map's own, and so not the same in every map.
};

/// Puts the same few small things of every kind above the map, and returns selections of them. Last come those of the
/// map's largest mesh, if it has a large one, and of everything.
std::vector<Specimen> add_specimens(Document& document);

/// Arguments with which `command` has something to do to `specimen`.
Args arguments_for(const Command& command, const Specimen& specimen, const Document& document);

}  // namespace trowel::bench
