#pragma once

#include <imgui.h>

#include "editor/ui/editor.h"

namespace trowel {

/// Makes the editor read changed models again, and lets the functions below work. Call once.
void add_model_catalog(Editor& editor);

/// A square picture with a clear background, top row first. Null until it has been made, and if the model draws
/// nothing. Ask in every frame in which it is seen.
ImTextureID model_thumbnail(Editor& editor, std::string_view path);

/// Draws that on a tile, or an icon in its place.
void paint_model(Editor& editor, std::string_view path, ImVec2 min, float side, bool dimmed = false);

/// Draws the popup of this id, if it is open: the project's models and scenes, with a search box. True once one has
/// been chosen, and put in `path`.
bool model_picker(Editor& editor, const char* popup_id, std::string& path);

}  // namespace trowel
