#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// Lists what the mouse and the keys do in the tool in use, until `open` is cleared.
void draw_gesture_help(Editor& editor, bool& open);

}  // namespace trowel
