#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// The keys that went down this frame, with their modifiers, spelled as commands spell them: "Ctrl+Alt+Shift+V".
std::vector<std::string> pressed_chords(bool with_repeats = false);

/// Invokes the commands whose keys were pressed. A text field, a dialog, looking and a drag each get the keys first.
void handle_shortcuts(Editor& editor);

/// Whether keys go to the views, rather than to a text field, a menu or a dialog.
bool views_have_keyboard();

}  // namespace trowel
