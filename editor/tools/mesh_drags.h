#pragma once

#include "editor/tools/drag.h"

namespace trowel {

// The modelling operations that follow the pointer. All but the first are for `begin_modal`.

/// Selects `held`, and extrudes what it has of meshes: faces along their normal, open edges wherever the pointer goes.
/// With `one_by_one`, or if they look opposite ways, each face goes its own way.
/// Null if nothing of a mesh is chosen.
std::unique_ptr<Drag> start_extruding(Workspace& workspace, const Pointer& press, const Selection& held,
                                      bool one_by_one);
/// The same for the selected edges or faces.
std::unique_ptr<Drag> start_extruding(Workspace& workspace, const Pointer& pointer);

/// It takes vertices if `of_vertices` or if no whole edge is selected. The bevel is as wide as the pointer is far from
/// the selected edge or vertex that it starts nearest.
Result<std::unique_ptr<Drag>> start_bevelling(Workspace& workspace, const Pointer& pointer, bool of_vertices);

/// The frame is as wide as the pointer is far from the edge of the selected faces that it starts nearest.
Result<std::unique_ptr<Drag>> start_insetting(Workspace& workspace, const Pointer& pointer);

/// Cuts across the edge of a selected mesh that the pointer is nearest, and on round its ring.
Result<std::unique_ptr<Drag>> start_loop_cutting(Workspace& workspace);

/// The edges that `step` would leave selected, as lines that are faint where `view` has them covered.
std::vector<Overlay::Line> selected_edges_of(const Step& step, Document& document, const View& view);

bool has_selected_mesh(const Document& document);

}  // namespace trowel
