#pragma once

#include "engine/export/godot/bodies.h"
#include "engine/export/godot/entity_names.h"
#include "engine/export/godot/models.h"
#include "engine/export/godot/output_files.h"

namespace trowel::godot {

/// What the build has made so far, and where it puts the rest.
struct EntityBuild {
    const Level& level;
    const std::vector<std::string>& names;
    std::span<const Body> bodies;             ///< Of the brush entities, in the level's order.
    std::span<const std::string> body_paths;  ///< Their scenes. Empty for a volume.
    Path scene_file;
    OutputFiles& files;
    ModelResources& models;
    std::vector<Problem>& problems;
};

/// Adds a node for each entity and one that carries their outputs, and writes the scripts that they need.
void add_entities(TextFile& scene, const EntityBuild& build);

std::string properties_text(const Properties& properties);

}  // namespace trowel::godot
