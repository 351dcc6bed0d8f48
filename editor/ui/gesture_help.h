#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// Lists what the mouse and the keys do in the tool in use, until `open` is cleared.
void draw_gesture_help(Editor& editor, bool& open);

/// Such as "W S A D Q X ", as they are on the user's keyboard.
std::string fly_keys_text(const Editor& editor);

}  // namespace trowel
