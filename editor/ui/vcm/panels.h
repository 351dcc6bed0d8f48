#pragma once

#include "editor/ui/editor.h"

namespace trowel {

// The panels of a VCM model.

/// Its bones and primitives.
void add_bone_tree(Editor& editor);
/// The attributes and sides of what is selected.
void add_element_panel(Editor& editor);
void add_text_pane(Editor& editor);

}  // namespace trowel
