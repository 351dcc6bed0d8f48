#pragma once

#include "editor/tools/tool.h"

namespace trowel {

/// The handles for the keys of the selected entities: a light's range and cone, a door's travel and hinge.
std::unique_ptr<Tool> make_gizmos(Workspace& workspace);

}  // namespace trowel
