#pragma once

#include <set>

#include "engine/map/node.h"

namespace trowel {

/// Which faces nobody can see: those that other faces cover completely, and those buried in a solid.
/// A face that is partly covered stays whole, and a solid that can be seen into hides nothing behind its surface.
class HiddenFaces {
public:
    /// Hides nothing.
    HiddenFaces() = default;
    /// Only brushes and meshes take part, and null entries are allowed. `is_opaque` is called on several threads, and
    /// accepts the materials that are drawn on the front alone, with nothing showing through.
    HiddenFaces(std::span<const Node* const> nodes, const std::function<bool(Name)>& is_opaque);

    /// `node` is an index into the nodes given.
    bool contains(size_t node, uint32_t face) const {
        if (!added_.empty() && added_.contains({node, face})) return true;
        return node + 1 < starts_.size() && starts_[node] + face < starts_[node + 1] && hidden_[starts_[node] + face];
    }
    /// Also of a node that took no part.
    void hide(size_t node, uint32_t face) { added_.emplace(node, face); }

private:
    std::vector<size_t> starts_;
    std::vector<uint8_t> hidden_;
    std::set<std::pair<size_t, uint32_t>> added_;
};

}  // namespace trowel
