#pragma once

// Where displacements are meant to meet: along base edges that lie together, whole or in part, with grids that nest.

#include "engine/map/selection.h"
#include "engine/surfaces/scene.h"

namespace trowel {

struct Seam {
    /// A point of the finer border, and its place between two points of the coarser one.
    struct Joint {
        uint32_t point;
        std::array<uint32_t, 2> between;
        double along;  ///< 0 where it meets the first of them.
    };

    FaceRef a, b;                   ///< `a` has the coarser border, or one as fine.
    std::array<double, 2> spacing;  ///< Of the points along each.
    std::vector<Joint> joints;      ///< In order.
};

bool is_displaced(const Node& node);
/// Where a point of a displacement is.
Vec3 displaced_point(const Map& map, FaceRef face, uint32_t index);

/// Those that have a displacement of this node on either side. `index` has at least the displaced brushes' bases.
std::vector<Seam> seams_of(const Map& map, const BoxTree& index, NodeRef ref);

/// At each joint, where the coarser border is and where the finer is.
std::vector<std::array<Vec3, 2>> lips_of(const Map& map, const Seam& seam);
bool is_open(const Map& map, const Seam& seam);

/// Looks at the whole map.
std::vector<Seam> open_seams(const Map& map);

/// Keeps up with the open seams of one document's map, by looking again at what has changed.
class SeamWatch {
public:
    const std::vector<Seam>& open_in(const Scene& scene);

private:
    Map seen_;
    std::vector<Seam> open_;
};

}  // namespace trowel
