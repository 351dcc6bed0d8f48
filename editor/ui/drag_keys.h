#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// Gives the drag the axis locks and numbers that were typed in this frame, and ends it on Enter.
void handle_drag_keys(Editor& editor);

}  // namespace trowel
