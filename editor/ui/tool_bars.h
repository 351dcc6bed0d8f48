#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// The commands that all tools share: leaving, applying and dropping the last point.
void add_tool_commands(Editor& editor);

/// A column with a button for each tool.
void draw_tool_buttons(Editor& editor);
/// The name and options of the tool in use, in a row.
void draw_tool_options(Editor& editor);

}  // namespace trowel
