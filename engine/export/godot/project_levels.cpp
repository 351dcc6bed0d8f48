#include "engine/export/godot/project_levels.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/export/godot/build.h"
#include "engine/export/godot/output_files.h"
#include "engine/project/any_map.h"
#include "engine/project/named_files.h"

namespace trowel::godot {
namespace {

/// The best first.
constexpr std::string_view map_extensions[] = {".gtm", ".tdm", ".json", ".map", ".vmf"};

bool has_been_built(const Path& scene) {
    std::error_code error;
    return std::filesystem::exists(manifest_of(scene), error);
}

/// Most JSON files are something else.
bool is_map_file(const Path& file) {
    const std::string extension = extension_of(file);
    if (extension != ".json") return std::ranges::count(map_extensions, extension) > 0;
    const Result<std::string> text = read_file(file);
    const auto says = [&](std::string_view format) { return text->find(format) != std::string::npos; };
    return text && (says(godottrench_format) || says(trenchdot_format));
}

bool is_put_aside(const Path& inside) {
    return *inside.begin() == "prefabs" || *inside.begin() == "addons" || std::ranges::count(inside, "autosave") > 0;
}

}  // namespace

std::vector<ProjectLevel> project_levels(const Project& project) {
    const auto rank = [](const Path& file) { return std::ranges::find(map_extensions, extension_of(file)); };
    std::map<Path, ProjectLevel> by_scene;
    for (const Path& file : project_files(project, is_map_file)) {
        const Path inside = file.lexically_relative(project.root);
        if (is_put_aside(inside) && *inside.begin() != "prefabs" && !has_been_built(scene_beside(file))) continue;
        if (Path& best = by_scene[scene_beside(file)].map; best.empty() || rank(file) < rank(best)) best = file;
    }
    std::set<Path> instanced;
    for (auto& [scene, level] : by_scene) {
        const Result<OpenedMap> opened = load_any_map(level.map);
        if (!opened) continue;  // Its build will say why.
        for (NodeRef ref = 0; ref < opened->map.next_ref(); ++ref) {
            if (ref == root || !opened->map.contains(ref)) continue;
            const Node& node = opened->map.node(ref);
            if (const auto* instance = node.as<Instance>())
                if (const Path prefab = project.resolve(instance->path, level.map.parent_path()); prefab != level.map)
                    instanced.insert(prefab);
            if (const auto* entity = node.as<Entity>())
                for (const auto& [key, value] : entity->properties)
                    level.names_levels |=
                        value.ends_with(".tscn") && by_scene.contains(project.resolve(trim(value), project.root));
        }
    }
    std::vector<ProjectLevel> levels;
    for (const auto& [scene, level] : by_scene)
        if (has_been_built(scene) ||
            !(instanced.contains(level.map) || is_put_aside(level.map.lexically_relative(project.root))))
            levels.push_back(level);
    return levels;
}

bool is_level_scene(const Path& file) {
    const auto has_map = [&](std::string_view extension) {
        std::error_code error;
        const Path map = Path(file).replace_extension(extension);
        return std::filesystem::exists(map, error) && is_map_file(map);
    };
    return extension_of(file) == ".tscn" && (has_been_built(file) || std::ranges::any_of(map_extensions, has_map));
}

}  // namespace trowel::godot
