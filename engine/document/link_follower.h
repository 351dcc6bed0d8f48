#pragma once

#include "engine/document/document.h"
#include "engine/map/wiring.h"

namespace trowel {

/// Makes a step do in all linked copies what it does in one, so that no tool or command has to know about them.
///
/// It is the change that is carried over, not the content, so nodes in the copies keep their ids, their hidden and
/// locked flags, and the entity keys in which they differ. Each copy has names of its own, and links among its entities
/// go by those.
class LinkFollower {
public:
    /// Follows this one map, as it changes, for life.
    explicit LinkFollower(const Map& map) : map_(map), fresh_ref_(map.next_ref()), fresh_id_(map.next_id()) {}

    /// Adds to a step that is about to be applied. Returns whether it touches linked groups.
    bool follow(Step& step);
    /// Call before applying an edit that adds, removes or reorders nodes.
    void forget_order(const Edit& edit);
    /// The handles and ids that were handed out are now in use. Those of previews are handed out again.
    void note_commit();

private:
    class Follow;

    /// The node that is in the group `to` what `ref` is in `from`, or `root`.
    NodeRef counterpart(NodeRef ref, NodeRef from, NodeRef to);
    const std::vector<NodeRef>& children_of(NodeRef parent);

    const Map& map_;
    NodeRef fresh_ref_;
    NodeId fresh_id_;
    Wiring wiring_;  ///< Followed only when a name is needed.
    // Kept between steps, so that a change in a large group does not walk all its siblings again.
    std::unordered_map<NodeRef, std::vector<NodeRef>> children_;
    std::vector<uint32_t> ranks_;  ///< By handle: the index in the parent's entry of `children_`.
};

}  // namespace trowel
