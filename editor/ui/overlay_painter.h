#pragma once

#include <imgui.h>

#include "editor/tools/overlay.h"

namespace trowel {

/// Draws `overlay` into the current window, over a view whose top left corner is at `corner`.
void paint_overlay(const Overlay& overlay, const View& view, ImVec2 corner);

/// The world's axes as the view sees them, around `center`.
void paint_compass(const View& view, ImVec2 center);

}  // namespace trowel
