#pragma once

#include "editor/ui/problems.h"
#include "editor/ui/viewports.h"

namespace trowel {

// Each adds a feature's tools, panels and those of its commands that need the window.

void add_transforming(Editor& editor, Viewports& viewports);
void add_corner_editing(Editor& editor, Viewports& viewports);
void add_cutting(Editor& editor, Viewports& viewports);
void add_texturing(Editor& editor, Viewports& viewports);
void add_uv_editing(Editor& editor, Viewports& viewports);
void add_surfacing(Editor& editor, Viewports& viewports);
void add_organising(Editor& editor, Viewports& viewports, Problems& problems);
void add_scripting(Editor& editor);
void add_preferences(Editor& editor);

}  // namespace trowel
