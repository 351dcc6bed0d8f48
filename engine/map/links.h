#pragma once

// Linked groups hold the same tree of nodes in the same order, each where its own `transform` puts it. So a node's
// counterpart in a copy is the one at the same place in the tree, and the file needs nothing to say so.

#include "engine/map/map.h"

namespace trowel {

/// The nearest group around `ref` that has linked copies, or `root`.
NodeRef linked_group_around(const Map& map, NodeRef ref);

/// What takes the content of the group `from` to that of its copy `to`. Nothing if either has been flattened.
std::optional<Transform> carrying(const Node& from, const Node& to);

/// Whether `copy` is of the kind and shape that `carry` makes of `node`.
bool is_counterpart(const Node& node, const Transform& carry, const Node& copy);

/// Calls `visit` on each node below the group `a` with its counterpart below `b`, and says whether all had one.
bool for_each_pair(const Map& map, NodeRef a, NodeRef b, const std::function<void(NodeRef, NodeRef)>& visit);

/// Whether two groups hold the same things in the same places, with the same materials and inner links.
bool are_alike(const Map& map, NodeRef a, NodeRef b);

/// The counterparts of `ref` in the copies of the nearest linked group, each with `ref`'s node as it would be there.
std::vector<std::pair<NodeRef, Node>> counterparts(const Map& map, NodeRef ref);

/// The keys in which an entity differs from any of its counterparts.
std::vector<std::string> overridden_keys(const Map& map, NodeRef entity);

/// The node as it would be in the copy that `carry` leads to.
Node carried_over(const Map& map, NodeRef ref, const Transform& carry);

/// One that no group has.
uint64_t unused_link(const Map& map, uint64_t above = 0);

/// `group` with another link, or as a plain group.
Node relinked(Node group, std::optional<uint64_t> link);

}  // namespace trowel
