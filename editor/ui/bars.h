#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// The label that menus show: with what would be undone, and an ellipsis where more is asked for.
std::string menu_label(const Editor& editor, const Command& command);
/// A menu entry with the command's key and state.
void command_item(Editor& editor, std::string_view id);
/// A button with the command's name and key as its tooltip.
void command_button(Editor& editor, std::string_view id, const char* glyph);

/// Those that have a command for this kind of document.
std::vector<std::string> offered_menus(const Editor& editor);
/// `recent_files` draws the entries of that submenu.
void draw_menu_bar(Editor& editor, std::span<const std::string> menus, const std::function<void()>& recent_files);
void draw_toolbar(Editor& editor);
/// The latest message or else the gestures on offer, within `width`.
void draw_status(Editor& editor, std::span<const Hint> hints, float width);
/// Such as "3 objects   64 x 16 x 128".
std::string selection_summary(const Editor& editor);

}  // namespace trowel
