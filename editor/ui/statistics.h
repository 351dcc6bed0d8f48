#pragma once

#include "editor/ui/viewports.h"

namespace trowel {

/// Adds the switch that shows frame time, draw calls and memory over the views.
void add_statistics(Editor& editor, Viewports& viewports);

}  // namespace trowel
