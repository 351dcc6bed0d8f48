#pragma once

#include "editor/tools/mover.h"

namespace trowel {

/// A box in turned axes, such as the selection's bounds on a workplane.
struct TurnedBox {
    Box box;
    Mat3 axes{1};

    /// `side` is -1, 0 or 1 on each axis: a corner, or the middle of an edge, a side or the box.
    Vec3 at(const Vec3& side) const { return axes * (box.center() + side * box.size() / 2.0); }
};

/// Of the selected corners or objects. In the world's axes instead if that takes more than `most_nodes` to work out.
TurnedBox selection_bounds_along(const Document& document, const Mat3& axes, size_t most_nodes = SIZE_MAX);

// The drags that transform the selected objects or corners.

std::unique_ptr<Drag> start_moving(Workspace& workspace, const Pointer& press, const Vec3& grabbed, bool copies,
                                   const std::optional<Rail>& rail = {});
/// Keeps it resting on whatever is under the pointer.
std::unique_ptr<Drag> start_sliding(Workspace& workspace);
/// `grabbed` is the point of the ring that is held.
std::unique_ptr<Drag> start_rotating(Workspace& workspace, const Pointer& press, const Vec3& pivot, const Vec3& axis,
                                     const Vec3& grabbed, double angle_step);
/// By a side, edge or corner of `bounds`.
std::unique_ptr<Drag> start_scaling(Workspace& workspace, const Pointer& press, const TurnedBox& bounds,
                                    const Vec3& side, const Vec3& grabbed);
/// From the selection's centre, by how far the pointer is from it.
std::unique_ptr<Drag> start_scaling_freely(Workspace& workspace, const Pointer& press);
std::unique_ptr<Drag> start_shearing(Workspace& workspace, const Pointer& press, const TurnedBox& bounds,
                                     const Vec3& side, const Vec3& grabbed);

}  // namespace trowel
