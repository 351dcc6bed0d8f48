// One function per material. Each paints unlit colour, height and roughness.
#pragma once

#include "assets/material_generator/canvas.h"

namespace trowel::starter {

// prototype.cpp
Canvas prototype_grid(Color background, Color ink);

// masonry.cpp
Canvas red_brick();
Canvas white_brick();
Canvas stone_blocks();
Canvas stone_cobble();
Canvas stone_tiles();
Canvas cream_plaster();
Canvas concrete_panels();
Canvas roof_tiles();

// nature.cpp
Canvas cliff_rock();
Canvas grass();
Canvas dirt();

// dressing.cpp
Canvas ivy();
Canvas damp_stain();
Canvas lamp_glass();
Canvas still_water();

// joinery.cpp
Canvas wood_planks();
Canvas dark_timber();
Canvas metal_plate();
Canvas trim_sheet();
std::vector<Hotspot> trim_hotspots();
Canvas panel_sheet();
std::vector<Hotspot> panel_hotspots();

}  // namespace trowel::starter
