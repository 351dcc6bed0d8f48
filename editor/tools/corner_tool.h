#pragma once

#include "editor/tools/tool.h"
#include "engine/commands/corners.h"

namespace trowel {

/// The vertex, edge or face tool.
std::unique_ptr<Tool> make_corner_tool(Workspace& workspace, Component kind);

}  // namespace trowel
