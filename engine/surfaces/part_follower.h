#pragma once

#include "engine/geometry/smoothing.h"
#include "engine/map/node.h"

namespace trowel {

/// Follows a large mesh, terrain or scatter set through its versions, for whoever keeps something for each part.
class PartFollower {
public:
    /// The parts that may be meshed differently in `now` than in the last version, sorted, or nothing if all may. A
    /// scatter set's may include some that it no longer has.
    std::optional<std::vector<uint32_t>> follow(const NodePtr& now);

    const NodePtr& node() const { return node_; }
    /// Null unless the node is a mesh.
    const Smoothing* smoothing() const { return smoothing_ ? &*smoothing_ : nullptr; }

private:
    bool follow_mesh(const NodePtr& old, std::vector<uint32_t>& parts);

    NodePtr node_;
    std::optional<Smoothing> smoothing_;
};

}  // namespace trowel
