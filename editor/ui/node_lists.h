#pragma once

#include "editor/ui/problems.h"
#include "editor/ui/viewports.h"

namespace trowel {

// The two panels that list nodes under the views, and what they share with the outliner.

void add_problem_list(Editor& editor, Viewports& viewports, Problems& problems);
void add_find_panel(Editor& editor, Viewports& viewports);

/// Frames a node from a list, even one that is hidden or locked, and selects it if it can.
void go_to_node(Editor& editor, Viewports& viewports, NodeRef ref);

/// Gives the next widget the keyboard, even if another panel has it now.
void focus_next_field();

/// At the right end of the line, for a panel that can be put away.
bool close_button();

}  // namespace trowel
