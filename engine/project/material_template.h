#pragma once

#include "engine/project/project.h"
#include "engine/project/text_resource.h"

namespace trowel {

/// The keys of `ProjectSettings::map_patterns`.
inline constexpr const char* map_kinds[] = {"albedo",   "normal", "metallic", "roughness",
                                            "emission", "ao",     "height",   "orm"};

/// The project's material template, even if it is embedded in another file, as a file's main resource. The paths in it
/// start with `res://`.
Result<TextResource> read_material_template(const Project& project);

/// Gives a material the images with these `res://` paths, by kind of map or for a shader material by uniform, and turns
/// on what they need.
void set_maps(TextResource& material, const Properties& images);

}  // namespace trowel
