#pragma once

#include "editor/ui/viewports.h"

namespace trowel {

// The commands that need a window, by feature.
void add_clipboard_commands(Editor& editor, Viewports& viewports);
void add_pointer_commands(Editor& editor, Viewports& viewports);
void add_view_commands(Editor& editor, Viewports& viewports);

}  // namespace trowel
