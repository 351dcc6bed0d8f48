#pragma once

#include <imgui.h>

#include "editor/tools/overlay.h"

namespace trowel {

ImU32 color_of(Ink ink);

/// Draws into the current window, over a view whose top left corner is at `corner`. A name gives way to earlier labels.
void paint_overlays(std::span<const Overlay* const> overlays, const View& view, ImVec2 corner);

/// The world's axes as the view sees them, around `center`.
void paint_compass(const View& view, ImVec2 center);

}  // namespace trowel
