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
void add_sculpting(Editor& editor, Viewports& viewports);
void add_modelling(Editor& editor, Viewports& viewports);
void add_scattering(Editor& editor, Viewports& viewports);
void add_lighting(Editor& editor, Viewports& viewports);
void add_entity_editing(Editor& editor, Viewports& viewports);
void add_vcm_editing(Editor& editor, Viewports& viewports);
void add_wireframe_editing(Editor& editor, Viewports& viewports);
void add_baking(Editor& editor, Problems& problems);
void add_versions(Editor& editor, Viewports& viewports);
void add_scripting(Editor& editor);
void add_preferences(Editor& editor);
void add_welcoming(Editor& editor);

}  // namespace trowel
