#pragma once

#include "editor/tools/drag.h"
#include "engine/commands/corners.h"

namespace trowel {

/// Selects `corners` and moves them. `grabbed` is where their handle is, and `corner` the one that snaps.
std::unique_ptr<Drag> start_moving_corners(Workspace& workspace, const Pointer& press, std::span<const Vec3> corners,
                                           const Vec3& grabbed, const Vec3& corner);

/// A point of a selected brush from which a new corner can be pulled.
struct Sprout {
    Vec3 at;
    std::optional<Vec3> normal;  ///< Of its face. Nothing on an edge.
};
std::optional<Sprout> sprout_under(const Workspace& workspace, const Pointer& pointer);
std::unique_ptr<Drag> start_adding_corner(Workspace& workspace, const Pointer& press, const Sprout& sprout);

std::unique_ptr<Drag> start_box_selecting_corners(Workspace& workspace, const Pointer& press, Component kind);

/// For `begin_modal`. It takes vertices if `of_vertices` or if no whole edge is selected. The bevel is as wide as the
/// pointer is far from the selected edge or vertex that it starts nearest.
Result<std::unique_ptr<Drag>> start_bevelling(Workspace& workspace, const Pointer& pointer, bool of_vertices);

}  // namespace trowel
