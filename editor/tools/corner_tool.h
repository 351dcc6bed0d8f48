#pragma once

#include "editor/tools/tool.h"
#include "engine/commands/corners.h"

namespace trowel {

/// The vertex, edge or face tool. `x_ray`, which outlives it, says whether a mesh's handles show through the mesh.
std::unique_ptr<Tool> make_corner_tool(Workspace& workspace, Component kind, bool* x_ray = nullptr);

}  // namespace trowel
