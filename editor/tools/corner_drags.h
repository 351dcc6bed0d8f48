#pragma once

#include "editor/tools/corner_handles.h"
#include "editor/tools/drag.h"

namespace trowel {

/// Selects `held` and moves its corners. `grabbed` is where their handle is, and `corner` the one that snaps.
std::unique_ptr<Drag> start_moving_corners(Workspace& workspace, const Pointer& press, Selection held,
                                           const Vec3& grabbed, const Vec3& corner);

/// A point of a selected brush or mesh from which a new corner can be pulled.
struct Sprout {
    Vec3 at;
    std::optional<Vec3> normal;  ///< Of its face. Nothing on an edge.
};
std::optional<Sprout> sprout_under(const Workspace& workspace, const Pointer& pointer, const CornerHandles& edges);
std::unique_ptr<Drag> start_adding_corner(Workspace& workspace, const Pointer& press, const Sprout& sprout);

/// Without `x_ray`, a box in a 3D view takes only those of a mesh's handles that are in sight.
std::unique_ptr<Drag> start_box_selecting_corners(Workspace& workspace, const Pointer& press, Component kind,
                                                  bool x_ray);

}  // namespace trowel
