#pragma once

#include "engine/map/map.h"

namespace trowel {

/// Whether the node itself holds a position. A brush entity's own origin is unused and stays as it is.
bool has_place(const Map& map, NodeRef ref);

/// Collects an edit against a map, which it only reads, handing out handles and ids for new nodes.
class EditBuilder {
public:
    explicit EditBuilder(const Map& map) : map_(map), next_ref_(map.next_ref()), next_id_(map.next_id()) {}

    /// Gives `node` a new id and puts it last in `parent`.
    NodeRef add(Node node, NodeRef parent);
    void replace(NodeRef ref, Node node);
    void reparent(NodeRef ref, NodeRef parent, NodeRef before = root);
    /// Removes these nodes with all below them, and any group or brush entity that is left empty.
    void remove(std::span<const NodeRef> refs);
    /// Removes one node whose children have been taken out already.
    void remove_emptied(NodeRef ref) { edit_.changes.push_back({.ref = ref}); }

    /// Replaces each of `refs` by `change(node)`, on all cores.
    void replace_each(std::span<const NodeRef> refs, const std::function<Node(const Node&)>& change);
    /// Moves these nodes and all below them. A linked group always takes its textures along, to stay like its copies.
    void transform(std::span<const NodeRef> tops, const Transform& transform, Alignment alignment);
    /// Adds moved copies of whole subtrees of `source`, which may be another map, each into `parent_for(top)`.
    /// Returns the copies of `tops`. A copied scatter set follows targets that were copied with it.
    std::vector<NodeRef> copy(const Map& source, std::span<const NodeRef> tops, const Transform& transform,
                              Alignment alignment, const std::function<NodeRef(NodeRef)>& parent_for);
    std::vector<NodeRef> copy(const Map& source, std::span<const NodeRef> tops, const Vec3& by, Alignment alignment,
                              const std::function<NodeRef(NodeRef)>& parent_for) {
        return copy(source, tops, Transform::move(by), alignment, parent_for);
    }

    Edit finish() { return std::move(edit_); }

private:
    const Map& map_;
    Edit edit_;
    NodeRef next_ref_;
    NodeId next_id_;
};

}  // namespace trowel
