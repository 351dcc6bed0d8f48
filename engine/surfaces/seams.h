#pragma once

// A sheet is a displacement or a terrain. Where the rims of sheets meet they share their normals, so that light shows
// no seam. The format's own build leaves them apart.

#include "engine/geometry/box_tree.h"
#include "engine/surfaces/mesher.h"

namespace trowel {

class Scene;

/// Visits at least the nodes with sheets that touch a box.
using NodesNear = std::function<void(const Box&, const std::function<void(const Node&)>&)>;

NodesNear nodes_of(const Scene& scene);

bool has_sheets(const Node& node);

/// Finds sheets among nodes that are in no scene.
class SheetIndex {
public:
    void add(const NodePtr& node);
    /// Call after the last `add`.
    void settle() { tree_.settle(); }
    NodesNear nodes() const;

private:
    std::vector<NodePtr> nodes_;
    BoxTree tree_;
};

/// Changes the normals along the rims in `meshed`, which holds surfaces of `node` alone. A point on a coarser rim's
/// edge gets the normal that the edge shows there. `near` must find `node` too.
void join_seams(const Node& node, const NodesNear& near, Surfaces& meshed);

/// Around the points of rims whose place or own normal differs between two versions of a node.
Box changed_rims(const Node& old, const Node& now);

/// Around every point whose joined normal depends on the rims in `changed`.
Box seam_reach(Box changed, const NodesNear& near);

}  // namespace trowel
