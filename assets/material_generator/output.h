// Writes a material's images and its Godot resource.
#pragma once

#include <string>

#include "assets/material_generator/canvas.h"

namespace trowel::starter {

enum class Finish { opaque, cut_out, see_through, glowing };

struct Material {
    const char* name;
    Canvas (*recipe)();
    int size_in_units;       ///< The side of the square of map that one repeat covers.
    bool has_relief = true;  ///< Whether it gets baked light and normal and roughness maps.
    float metallic = 0;
    Finish finish = Finish::opaque;
    std::vector<Hotspot> (*hotspots)() = nullptr;
};

/// Tunes the PNG encoder's global settings. Call it before any thread writes.
void configure_png_encoder();

/// Paints `material` and writes its files under `folder`. Throws if a write fails.
void write_material(const Material& material, const std::string& folder);

}  // namespace trowel::starter
