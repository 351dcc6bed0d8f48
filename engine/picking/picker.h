#pragma once

#include "engine/map/selection.h"
#include "engine/surfaces/scene.h"

namespace trowel {

struct Hit {
    NodeRef node = root;
    std::optional<uint32_t> face;  ///< If it struck one of a brush's or mesh's own faces.
    double distance = infinity;
    Vec3 point{0};
    Vec3 normal{0};
};

using NodeFilter = std::function<bool(NodeRef)>;

/// Casts rays and tests volumes against the triangles that the editor draws.
class Picker {
public:
    explicit Picker(const Scene& scene) : scene_(scene) {}

    /// The nearest surface that faces the ray.
    std::optional<Hit> nearest(const Ray& ray, const NodeFilter& accept);
    /// The nearest such surface of each node, nearest first.
    std::vector<Hit> all(const Ray& ray, const NodeFilter& accept);

    /// The accepted nodes that have a surface in the convex volume behind all `planes`, or are a brush around `inside`,
    /// a point of that volume.
    std::vector<NodeRef> touching(std::span<const Plane> planes, const std::optional<Vec3>& inside,
                                  const NodeFilter& accept);
    /// Whether all that `top` and the nodes below it draw is in that volume.
    bool encloses(std::span<const Plane> planes, NodeRef top);

private:
    struct PartIndex {
        std::weak_ptr<const Node> node;
        BoxTree tree;
    };

    void trace(const Ray& ray, NodeRef ref, Hit& best);
    void trace_parts(const Ray& ray, NodeRef ref, const Node& piece, Parts parts, Hit& best);
    const BoxTree& part_index(const NodePtr& piece);
    const Surfaces& mesh(const Node& piece, Parts parts = {});

    const Scene& scene_;
    Surfaces scratch_;
    std::unordered_map<const Node*, PartIndex> part_indices_;  ///< For nodes too large to mesh on every pick.
};

/// The brush and mesh faces that lie in the plane of `start` and are joined to it, one touching the next.
std::vector<FaceRef> coplanar_surface(const Scene& scene, FaceRef start, const NodeFilter& accept);

}  // namespace trowel
