#pragma once

#include "editor/tools/tool.h"

namespace trowel {

/// The one tool of a wireframe's document. It also draws the wireframe, which has no surfaces.
std::unique_ptr<Tool> make_wireframe_tool(Workspace& workspace, bool draws);

}  // namespace trowel
