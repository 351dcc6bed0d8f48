// Substances and marks that several recipes share.
#pragma once

#include "assets/material_generator/canvas.h"
#include "assets/material_generator/layout.h"

namespace trowel::starter {

/// Mottled, pitted stone around height 0. `relief` is about the height of its bumps.
Texel stone_face(glm::vec2 point, Color color, float relief, Seed seed);

/// Wood with its grain along x, around height 0.
Texel wood_face(glm::vec2 point, Color dark, Color light, Seed seed);

/// Scuffed sheet metal around height 0.
Texel metal_face(glm::vec2 point, Color color, Seed seed);

/// Raises a round-headed rivet whose centre is `offset` away.
void add_rivet(Texel& texel, glm::vec2 offset, float radius, Color color);

/// Cuts `count` wandering hairline cracks of up to `length` pixels.
void add_cracks(Canvas& canvas, int count, int length, float darkness, Seed seed);

}  // namespace trowel::starter
