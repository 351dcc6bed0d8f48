#pragma once

/// Code points of the Material Icons font, as text that can be joined with other text.
namespace trowel::icon {

constexpr const char* remove = "\ue5cd";
constexpr const char* new_file = "\ue89c";
constexpr const char* open = "\ue2c8";
constexpr const char* save = "\ue161";
constexpr const char* undo = "\ue166";
constexpr const char* redo = "\ue15a";
constexpr const char* grid = "\ue3ec";
constexpr const char* snap = "\ue39e";
constexpr const char* lock = "\ue897";
constexpr const char* unlocked = "\ue898";
constexpr const char* shown = "\ue8f4";
constexpr const char* hidden = "\ue8f5";
constexpr const char* search = "\ue8b6";
constexpr const char* warning = "\ue002";
constexpr const char* fine = "\ue86c";
constexpr const char* collapsed = "\ue5cc";
constexpr const char* expanded = "\ue5cf";
constexpr const char* up = "\ue5d8";
constexpr const char* home = "\ue88a";
constexpr const char* plus = "\ue145";
constexpr const char* minus = "\ue15b";
constexpr const char* one_pane = "\ue3c6";
constexpr const char* two_panes = "\ue949";
constexpr const char* three_panes = "\ue8f1";
constexpr const char* four_panes = "\ue9b0";
constexpr const char* focus = "\ue3b4";
constexpr const char* texture = "\ue421";
constexpr const char* stretch = "\ue85b";
constexpr const char* uv_editor = "\ue871";
constexpr const char* build = "\ue869";
constexpr const char* play = "\ue037";
constexpr const char* settings = "\ue8b8";
constexpr const char* maximise = "\ue5d0";
constexpr const char* restore = "\ue5d1";
constexpr const char* turn_left = "\ue419";
constexpr const char* turn_right = "\ue41a";
constexpr const char* reset = "\uf053";
constexpr const char* mirror_u = "\ue8d4";
constexpr const char* mirror_v = "\ue8d5";
constexpr const char* folder = "\ue2c7";
constexpr const char* map = "\ue55b";
constexpr const char* layer = "\ue53b";
constexpr const char* group = "\ue1a0";
constexpr const char* entity = "\ue0f0";
constexpr const char* brush = "\ue9fe";
constexpr const char* mesh = "\ue86b";
constexpr const char* terrain = "\ue564";
constexpr const char* scatter = "\uea63";
constexpr const char* unknown = "\ue8fd";
constexpr const char* in_use = "\ue5ca";

}  // namespace trowel::icon
