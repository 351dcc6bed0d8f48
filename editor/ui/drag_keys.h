#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// Gives the drag the axis locks and numbers that were typed in this frame, and ends it on Enter.
/// `input` is a `ViewInput` or a `CanvasInput`.
template <class Input>
void handle_drag_keys(const Editor& editor, Input& input);

}  // namespace trowel
