#pragma once

#include <imgui.h>

namespace trowel {

/// Fills `atlas` and draws its glyphs, unless it has them at this size already. `scale` and `density` are as for
/// theme::apply. While there is no ImGui context, any thread may call it.
void load_fonts(ImFontAtlas& atlas, float scale, float density);

}  // namespace trowel
