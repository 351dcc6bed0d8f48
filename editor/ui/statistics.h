#pragma once

#include "editor/ui/viewports.h"

namespace trowel {

/// Adds the switch that shows frame time, draw calls and memory over the views.
void add_statistics(Editor& editor, Viewports& viewports);
/// In the top right corner of the pane that is being annotated.
void draw_statistics(const Editor& editor, const Viewports::Cost& cost);

}  // namespace trowel
