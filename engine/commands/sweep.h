#pragma once

#include "engine/commands/command.h"

namespace trowel {

enum class SweepPath {
    arc,       ///< Round one axis, and along it: a circle, a helix, or with no turn a line.
    straight,  ///< The pivot keeps to a line.
    smooth,    ///< Leaves and arrives square to the faces, as an S if need be.
};

/// Where some faces end up, and how they get there: they turn about `pivot`, which moves by `by`.
struct Sweep {
    static constexpr int most_segments = 256;

    Vec3 pivot{0};
    Vec3 heading{0, 1, 0};  ///< The way that the faces face.
    Vec3 by{0};
    Vec3 axis{0, 1, 0};  ///< Of length 1.
    double degrees = 0;
    int segments = 4;
    SweepPath path = SweepPath::arc;

    /// One that starts at these faces, with the pivot in their middle, and goes nowhere yet.
    static Sweep from(const Map& map, std::span<const FaceRef> faces);
    /// Where the faces are once `share` of the way is gone.
    Transform at(double share) const;
    bool operator==(const Sweep&) const = default;
};

/// The brushes for each face in turn, from start to end. Their sides carry on the textures of the faces that border
/// it, without a seam.
Result<std::vector<Polygons>> swept_brushes(const Map& map, std::span<const FaceRef> faces, const Sweep& sweep);

/// Adds those for the selected faces, and selects their far ends, from which the next sweep can go on.
Result<Step> sweep_step(const Map& map, const Selection& selection, const Sweep& sweep);

void add_sweep_command(CommandTable& table);

}  // namespace trowel
