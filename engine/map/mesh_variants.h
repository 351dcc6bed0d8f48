#pragma once

#include <deque>

#include "engine/map/node.h"

namespace trowel {

/// Some vertices of a mesh and every face that is on one of them. Both lists are sorted.
struct MeshPatch {
    std::vector<uint32_t> vertices, faces;
};

/// Makes the versions of a mesh that a drag shows, at the cost of the patch that moves and not of the whole: each takes
/// over the arrays of an earlier one that nobody else holds any more.
class MeshVariants {
public:
    MeshVariants(NodePtr base, std::vector<uint32_t> vertices);

    const MeshPatch& patch() const;
    /// `change` gets the shape of the base. It may move the patch's vertices and set its faces' projections.
    NodePtr make(const std::function<void(Polygons&)>& change);

    struct Origin;

private:
    NodePtr base_;
    std::shared_ptr<const Origin> origin_;
    Box rest_;  ///< Around the other vertices.
    std::vector<std::shared_ptr<Node>> made_;
};

/// The same for a stroke, in which each version is the one before with another patch changed.
class MeshSuccession {
public:
    /// `change` gets the shape of `last`. It may move the patch's vertices and change all of its faces but their
    /// corners.
    NodePtr next(const NodePtr& last, MeshPatch patch, const std::function<void(Polygons&)>& change);

private:
    /// A run of versions, the oldest first, each made from the one before.
    std::deque<std::shared_ptr<Node>> made_;
};

/// If the two are variants of one base, or one is the other's base: all in which they can differ. Otherwise null, and
/// they may differ in anything. It lives as long as the nodes.
const MeshPatch* known_difference(const NodePtr& a, const NodePtr& b);

}  // namespace trowel
