#pragma once

#include <set>

#include "engine/formats/vmf/entries.h"
#include "engine/map/node.h"

namespace trowel::vmf {

using SideIds = std::set<std::string, std::less<>>;

struct Solid {
    std::optional<Polygons> brush;  ///< Nothing if it is faulty, or if meshes are all that it showed.
    std::vector<Mesh> meshes;
    std::string_view editor;  ///< The content of its `editor` block.
};

/// A side whose id is among `named_sides` keeps it in a property. Safe on any thread.
Solid read_solid(const Entry& block, const SideIds& named_sides, Findings& findings);

}  // namespace trowel::vmf
