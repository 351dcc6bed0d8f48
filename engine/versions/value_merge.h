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

/// The lists with what either side added, and without what either removed. Nothing if both removed the same element and
/// something may have taken its place, since that is two edits of one thing.
std::optional<std::vector<Encoded>> merged_elements(const BySide<std::vector<Encoded>>& lists);

struct MergedNode {
    NodePtr mine;      ///< With all of their changes that do not clash.
    NodePtr theirs;    ///< The same the other way round, or null if nothing clashes.
    std::string what;  ///< What clashes.
};

/// For a node whose content both sides changed. There is no `original` if both added it.
MergedNode merge_node(const Node* original, const Node& mine, const Node& other);

/// A piece that one side cut from `whole`, with the looks that the other gave that. Null if they did more than that, or
/// if it clashes.
NodePtr painted_piece(const Node& whole, const Node& piece, const Node& painted);

}  // namespace trowel::versions
