#pragma once

#include "engine/geometry/box_tree.h"
#include "engine/surfaces/mesher.h"
#include "engine/surfaces/prefabs.h"

namespace trowel {

/// A map in its project, with its instances expanded and an index of where everything is. Keeping those up to date
/// costs what the edit touches.
class Scene {
public:
    /// `file` is where the map is stored, or empty.
    Scene(Map map, const Path& file);

    const Map& map() const { return map_; }
    const Project& project() const { return project_; }
    /// Of the nodes that draw something, by handle.
    const BoxTree& index() const { return index_; }
    /// Null unless `ref` is an instance.
    const Expansion* expansion(NodeRef ref) const;

    const Prefabs& prefabs() const { return prefabs_; }

    /// Returns the inverse.
    Edit apply(Edit edit);

    /// Whether the node is drawn itself, rather than being a container.
    bool draws(NodeRef ref) const { return draws(map_, ref); }
    static bool draws(const Map& map, NodeRef ref);

    /// Visits the nodes to mesh for `ref`: itself, or what an instance brings in, or none.
    template <class Visit>
    void for_each_piece(NodeRef ref, const Visit& visit) const {
        if (!draws(ref)) return;
        const Expansion* expanded = expansion(ref);
        if (!expanded || expanded->content.node_count() == 0) return void(visit(map_.shared(ref)));
        expanded->content.for_each_below(root, [&](NodeRef inner) {
            if (draws(expanded->content, inner)) visit(expanded->content.shared(inner));
        });
    }

    /// Of what the node draws itself.
    Box own_bounds(NodeRef ref) const;
    /// Of these nodes and all below them.
    Box bounds(std::span<const NodeRef> refs) const;

private:
    void refresh(std::span<const NodeRef> refs);
    void follow_cordon();

    Map map_;
    Project project_;
    Prefabs prefabs_;
    std::unordered_map<NodeRef, std::shared_ptr<const Expansion>> expansions_;
    BoxTree index_;
    std::optional<Box> cordon_;  ///< The one that the nodes have been marked for.
};

}  // namespace trowel
