#pragma once

// Stored data that follows from the geometry, and has to stay true when a changed map is saved.

#include "engine/map/map.h"

namespace trowel::gtm {

/// The hash by which a light map knows that a brush, mesh or terrain still has the shape that was baked.
uint64_t fingerprint(const Node& node);

/// The map's encoded light map with an up-to-date `stale` list, or nothing if there is no bake.
std::string current_light_map(const Map& map);

/// Records in each cut what it rests on: its brush, and the cutters that overlap it.
void record_cut_bases(const Map& map, std::unordered_map<NodeId, Cut>& cuts);

/// The map's cuts that are still true.
std::unordered_map<NodeId, Cut> current_cuts(const Map& map);

/// The stored cut of a node, or nothing.
std::string_view cut_of(const std::unordered_map<NodeId, Cut>& cuts, const Node& node);

}  // namespace trowel::gtm
