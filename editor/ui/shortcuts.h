#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// Whether a key of this command went down this frame, for a dialog or a text field that lets it through.
bool key_pressed_for(const Editor& editor, std::string_view id);

/// Invokes the commands whose keys were pressed. A text field, a dialog, looking and a drag each get the keys first.
void handle_shortcuts(Editor& editor);

/// Whether keys go to the views, rather than to a text field, a menu or a dialog.
bool views_have_keyboard();

}  // namespace trowel
