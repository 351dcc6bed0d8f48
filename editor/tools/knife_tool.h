#pragma once

#include "editor/tools/tool.h"

namespace trowel {

/// Cuts new edges into the selected meshes, along points that are clicked on them. `done` is called after a cut.
std::unique_ptr<Tool> make_knife_tool(Workspace& workspace, std::function<void()> done = {});

}  // namespace trowel
