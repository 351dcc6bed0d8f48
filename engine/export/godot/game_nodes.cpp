#include "engine/export/godot/game_nodes.h"

#include "engine/export/collision.h"

namespace trowel::godot {

std::string SceneParts::script(const std::string& name) const {
    const Result<std::string> text = read_file(data_folder() / "godot" / name);
    text ? files.write(name, *text) : problems.push_back({true, root, text.error().message});
    return scene.external("Script", folder + "/" + name);
}

void add_game_nodes(const SceneParts& parts) {
    parts.scene.add_node({.name = "Surfaces",
                          .type = "Node",
                          .groups = {"surfaces"},
                          .properties = {{"script", parts.script("surfaces.gd")}}});
    const ProjectSettings& settings = parts.level.project.settings;
    if (!settings.navigation) return;
    const std::string mesh =
        parts.scene.internal("NavigationMesh", "navigation",
                             {{"geometry_collision_mask", std::to_string(~layer_bits(settings.navigation_ignores))},
                              {"agent_height", number_text(settings.agent_height)},
                              {"agent_radius", number_text(settings.agent_radius)},
                              {"agent_max_climb", number_text(settings.agent_max_climb)},
                              {"agent_max_slope", number_text(settings.agent_max_slope)},
                              {"filter_walkable_low_height_spans", "true"}});
    parts.scene.add_node({.name = "Navigation",
                          .type = "NavigationRegion3D",
                          .properties = {{"navigation_mesh", mesh}, {"script", parts.script("navigation.gd")}}});
}

}  // namespace trowel::godot
