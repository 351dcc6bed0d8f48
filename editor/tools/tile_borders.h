#pragma once

#include "editor/tools/overlay.h"
#include "engine/texturing/texels.h"

namespace trowel {

/// The lines between a texture's tiles, lying on what the face `ref` draws. Nothing where they would crowd together.
void draw_tile_borders(Overlay& overlay, const Map& map, FaceRef ref, const TexturedFace& on, const View& view,
                       double pixel);

/// The whole tiles that a face lies on.
TexelBox tile_frame(const TexturedFace& on);
/// In the face's plane.
void draw_tile_frame(Overlay& overlay, const TexturedFace& on, Ink ink);
/// The line across that frame on which U (0) or V (1) is `at`.
void draw_border(Overlay& overlay, const TexturedFace& on, int axis, double at, Ink ink);

}  // namespace trowel
