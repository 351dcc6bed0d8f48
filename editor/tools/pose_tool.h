#pragma once

#include "editor/tools/tool.h"

namespace trowel {

/// Turns a model's bones as the game's animations would. The pose is only shown, until it is applied.
std::unique_ptr<Tool> make_pose_tool(Workspace& workspace);

/// The pivots of a model's bones, each joined to its parent's.
void add_skeleton(Overlay& overlay, const Document& document);

}  // namespace trowel
