#pragma once

#include <imgui.h>
#include <imgui_stdlib.h>

#include <bit>
#include <cstdint>
#include <optional>
#include <string>

#include "editor/ui/icons.h"
#include "editor/ui/theme.h"

namespace trowel {

using theme::px;

inline ImTextureID texture_id(uintptr_t gl_texture) {
    return std::bit_cast<ImTextureID>(gl_texture);
}

/// Shows any text as it is: no `%` or `##` in it has a meaning.
void label(std::string_view text, ImU32 color = theme::text);
void wrapped(std::string_view text, ImU32 color = theme::text);
void heading(std::string_view text);
/// Shortens `text` to fit, keeping its end if `keep_end`.
std::string elided(std::string text, float width, bool keep_end = false);

/// For the last item: what it does, its keys, and more about it on a quieter line.
void tooltip(std::string_view text, std::string_view keys = {}, std::string_view more = {});
/// Flat until hovered. `lit` marks a switch that is on.
bool icon_button(const char* glyph, bool lit = false, ImU32 color = theme::text);
bool primary_button(const char* text);
/// Fills the width that is left, less `spare`.
bool search_box(const char* hint, std::string& query, float spare = 0);
/// A row that can be clicked, with text of any kind and something quieter at its right.
bool list_row(std::string_view text, std::string_view aside, bool selected, ImU32 color = theme::text);

/// How wide each of `count` fields is when they share `width`, with `field_gap` between them.
float share_of(float width, int count);
constexpr float field_gap = 4;

/// A bar between two panes. Dragging it along `axis` changes `value` by `per_pixel`, within its limits.
void splitter(const char* id, ImVec2 at, ImVec2 size, int axis, float& value, float per_pixel, float low, float high);

/// A modal dialog, which is up for as long as this is called every frame. If it returns true, finish with
/// ImGui::EndPopup.
bool begin_dialog(const char* title, float width);
/// Call once a frame, after all dialogs.
void close_abandoned_dialog();
bool enter_pressed();
bool escape_pressed();

struct NumberChange {
    enum Kind { none, scrubbing, scrubbed, cancelled, typed };
    Kind kind = none;
    double value = 0;  ///< What was typed, or the change since the press.
};

/// Drag sideways to change it by `step` every few pixels, or click to type a number or a sum. Nothing shows as "mixed".
NumberChange number_field(const char* id, std::optional<double> value, float width, double step, double units_per_meter,
                          ImU32 mark = 0);

}  // namespace trowel
