#pragma once

#include <imgui.h>

namespace trowel::theme {

constexpr ImU32 backdrop = IM_COL32(19, 20, 24, 255);
constexpr ImU32 panel = IM_COL32(32, 34, 40, 255);
constexpr ImU32 field = IM_COL32(22, 23, 28, 255);
constexpr ImU32 raised = IM_COL32(47, 50, 59, 255);
constexpr ImU32 hovered = IM_COL32(60, 64, 76, 255);
constexpr ImU32 text = IM_COL32(222, 225, 232, 255);
constexpr ImU32 muted = IM_COL32(140, 146, 160, 255);
constexpr ImU32 accent = IM_COL32(255, 164, 66, 255);
constexpr ImU32 accent_wash = IM_COL32(255, 164, 66, 46);
constexpr ImU32 warning = IM_COL32(240, 200, 90, 255);
constexpr ImU32 error = IM_COL32(255, 108, 100, 255);
constexpr ImU32 plate = IM_COL32(16, 17, 21, 205);  ///< Behind text that lies on a view.

/// Loads the fonts and sets the style. Call between frames. `scale` enlarges the interface; `density` is how many
/// pixels the window has for each of its own units.
void apply(float scale, float density);

/// A nominal size, enlarged by the current scale.
float px(float size);
ImFont* bold_font();
ImU32 axis_color(int axis);

}  // namespace trowel::theme
