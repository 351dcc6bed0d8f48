#pragma once

#include "editor/tools/tool.h"

namespace trowel {

/// Draws the cordon, and moves it and its sides.
std::unique_ptr<Tool> make_cordon_tool(Workspace& workspace);

}  // namespace trowel
