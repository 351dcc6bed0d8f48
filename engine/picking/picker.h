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
    explicit Picker(const Scene& scene);
    ~Picker();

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

    bool shows_bases = false;  ///< Displaced brushes are picked, and drawn, as their plain faces.

private:
    struct PartIndex;

    void trace(const Ray& ray, NodeRef ref, Hit& best);
    void trace_parts(const Ray& ray, NodeRef ref, const Node& piece, Parts parts, Hit& best);
    /// Null for a piece that is small enough to mesh on every pick. `number` tells apart the pieces of `ref`.
    const BoxTree* part_index(NodeRef ref, size_t number, const NodePtr& piece);
    /// Whether `test` holds for the surfaces of some of the parts of `ref` whose bounds are `wanted`.
    bool any_part(NodeRef ref, const std::function<bool(const Box&)>& wanted,
                  const std::function<bool(const Node&, const Surfaces&)>& test);

    const Scene& scene_;
    Surfaces scratch_;
    std::map<std::pair<NodeRef, size_t>, std::unique_ptr<PartIndex>> part_indices_;
};

/// The brush and mesh faces that lie in the plane of `start` and are joined to it, one touching the next.
std::vector<FaceRef> coplanar_surface(const Scene& scene, FaceRef start, const NodeFilter& accept);

}  // namespace trowel
