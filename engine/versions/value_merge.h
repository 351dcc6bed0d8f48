#pragma once

#include "engine/versions/values.h"

namespace trowel::versions {

/// A value that the two sides changed in different ways.
struct Clash {
    std::string path;
    std::vector<std::string> keys;  ///< Those on the way to it.
    std::string mine, theirs;       ///< Encoded, and both empty if it is too large to show.

    /// Such as `speed (mine "100", theirs "200")`.
    std::string description() const;
};

/// Merges the encoded versions of a node or a header by key. Where they clash, `winner` has its way.
std::string merged_value(const BySide<Encoded>& values, MergeSide winner, std::vector<Clash>& clashes);

struct MergedNode {
    NodePtr mine;      ///< With all of their changes that do not clash.
    NodePtr theirs;    ///< The same the other way round, or null if nothing clashes.
    std::string what;  ///< What clashes.
};

/// For a node whose content both sides changed. There is no `original` if both added it.
MergedNode merge_node(const Node* original, const Node& mine, const Node& other);

/// All the pieces that one side cut `whole` into, with the looks that the other gave that. None if they did more than
/// that, if it clashes, or if no piece has a face that they changed.
std::vector<NodePtr> painted_pieces(const Node& whole, std::span<const NodePtr> pieces, const Node& painted);

}  // namespace trowel::versions
