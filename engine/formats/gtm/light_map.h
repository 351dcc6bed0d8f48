#pragma once

#include "engine/map/light_map.h"
#include "engine/map/map.h"

namespace trowel::gtm {

/// Null if the map has no bake, or one that the format says to ignore. Damaged probes cost only the probes.
/// It copies the texels, so keep the result for as long as `header.attachments` is the same pointer.
LightMapPtr light_map_of(const MapHeader& header);

/// The edit that puts a bake, and the settings that it was made with, in place of any that `map` has. The map may
/// have changed since the bake began: those nodes are then stale.
Edit store_bake(const Map& map, const LightMap& light_map, const BakeSettings& settings);
/// Keeps the settings. Empty if there is no bake.
Edit remove_bake(const Map& map);

enum class BakeState {
    unbaked,  ///< The bake does not know it.
    current,  ///< Its charts hold.
    stale,    ///< Its shape or place has changed, and its charts must not be used.
};

/// Hashes all of a baked node's geometry, so keep the answer until the node changes.
BakeState bake_state(const LightMap& light_map, const Node& node);

/// The ids of the baked nodes that have changed or are gone, rising.
std::vector<NodeId> stale_nodes(const Map& map, std::span<const BakedNode> baked);

}  // namespace trowel::gtm
