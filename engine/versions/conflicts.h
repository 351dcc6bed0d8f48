#pragma once

// What a merge could not decide. Our version stays in its place, a copy of theirs goes into a layer that the game does
// not get, and a worldspawn key ties the two together until someone chooses.

#include "engine/core/result.h"
#include "engine/map/problem.h"

namespace trowel {

struct Conflict {
    enum class Kind : uint8_t {
        changed,       ///< `others` is the copy of their version. `value` is its link id, which the copy goes without.
        moved,         ///< `others` is the parent that they gave it.
        we_deleted,    ///< `others` are pairs: a node within it that the deleting side kept, and its parent there.
        they_deleted,  ///< The same.
        key,           ///< Of worldspawn. `what` is its name, and `value` their value if they have one.
        setting,       ///< Elsewhere in the header. `value` is the path of keys and then their value, encoded.
    };

    Kind kind = Kind::changed;
    NodeId node = 0;
    std::vector<NodeId> others;
    std::string what;
    std::optional<std::string> value;
    std::vector<NodeId> my_pieces, their_pieces;  ///< What each side cut from the node, which goes with its version.
};

enum class Keeping { mine, theirs };

/// The layer that holds their versions.
Layer conflict_layer();
bool is_conflict_layer(const Node& node);

std::vector<Conflict> conflicts_in(const Properties& worldspawn);
/// In place of those that it has.
void set_conflicts(Properties& worldspawn, std::span<const Conflict> conflicts);

/// Gives the header their value, for a conflict over a key or a setting.
Status take_their_value(MapHeader& header, const Conflict& conflict);

/// One for each conflict, in their order.
std::vector<Problem> conflict_problems(const Map& map);

}  // namespace trowel
