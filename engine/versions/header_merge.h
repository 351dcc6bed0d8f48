#pragma once

#include "engine/versions/conflicts.h"
#include "engine/versions/values.h"

namespace trowel::versions {

/// What their ids become, where those have to change.
struct NewIds : std::unordered_map<NodeId, NodeId> {
    NodeId operator()(NodeId id) const {
        const auto found = find(id);
        return found == end() ? id : found->second;
    }
};

/// Gives `merged`, which has its nodes, the joint header, bake, cuts and unknown chunks. It records the conflicts that
/// either side has yet to settle, and then `conflicts`, to which it adds its own.
Status merge_headers(const BySide<const Map*>& maps, const NewIds& new_ids, Map& merged,
                     std::vector<Conflict>& conflicts, std::vector<std::string>& notes);

/// Whether they hold the same bake, or none. Which nodes it lists as stale does not count.
bool same_bake(const MapHeader& a, const MapHeader& b);

/// Each as its tag and then its bytes.
std::vector<std::string> unknown_chunks_of(const MapHeader& header);

}  // namespace trowel::versions
