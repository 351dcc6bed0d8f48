#include "engine/export/godot/dependencies.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/export/godot/project_levels.h"
#include "engine/project/classes.h"
#include "engine/project/text_resource.h"

namespace trowel::godot {
namespace {

namespace fs = std::filesystem;

/// The type by which Godot finds a file's loader. Nothing unless it loads that with no other program's help.
std::string_view loader_type(std::string_view path) {
    constexpr std::pair<std::string_view, std::string_view> types[] = {
        {"PackedScene", " .tscn .scn .glb .gltf .fbx "},
        {"Script", " .gd "},
        {"Shader", " .gdshader "},
        {"Material", " .material "},
        {"Mesh", " .mesh "},
        {"JSON", " .json "},
        {"VideoStream", " .ogv "},
        {"Resource",
         " .tres .res .obj .wav .ogg .mp3 .png .jpg .jpeg .bmp .tga .webp .svg .exr .hdr .ttf .otf .woff .woff2 "}};
    const std::string word = fmt::format(" {} ", path.substr(std::min(path.rfind('.'), path.size())));
    for (const auto& [type, extensions] : types)
        if (extensions.find(word) != std::string_view::npos) return type;
    return {};
}

/// The files that Godot loads along with this one. Nothing if it cannot be read.
std::optional<std::vector<std::string>> loaded_with(const Path& file) {
    std::vector<std::string> paths;
    if (const std::string extension = extension_of(file); extension == ".tscn" || extension == ".tres") {
        const Result<TextResource> resource = read_text_resource(file);
        if (!resource) return std::nullopt;
        for (const auto& [id, path] : resource->external_paths) paths.push_back(path);
    } else if (extension == ".gd") {
        const Result<std::string> text = read_file(file);
        if (!text) return std::nullopt;
        const std::vector<std::string_view> parts = split(*text, "\"'");
        for (size_t at = 1; at < parts.size(); ++at)
            if (const std::string_view before = trim(parts[at - 1]);
                (before.ends_with("preload(") || before.ends_with("extends")) && !parts[at].starts_with("uid://"))
                paths.emplace_back(parts[at]);
    }
    return paths;
}

class NamedResources {
public:
    explicit NamedResources(const Project& project) : project_(project) {}

    /// The whole of `text` may be a path, or each item of a list.
    void look_in(std::string_view text) {
        if (text.find('.') == std::string_view::npos) return;
        consider(text);
        for (const std::string_view item : split(text, "\",;[]")) consider(item);
    }

    std::set<std::string> found;

private:
    void consider(std::string_view text) {
        text = trim(text);
        if (loader_type(text).empty() || !seen_.emplace(text).second) return;
        const Path file = project_.resolve(text, project_.root);
        if (std::set<Path> visited; loads(file, visited)) found.insert(project_.resource_path(file));
    }

    bool loads(const Path& file, std::set<Path>& visited) const {
        if (!visited.insert(file).second) return true;
        std::error_code error;
        if (project_.resource_path(file).empty() || !fs::is_regular_file(file, error) || is_level_scene(file))
            return false;
        for (Path at = file; at != project_.root && at.has_relative_path(); at = at.parent_path())
            if (at.filename().string().starts_with('.') || fs::exists(at / ".gdignore", error)) return false;
        const auto inner = loaded_with(file);
        return inner && std::ranges::all_of(*inner, [&](const std::string& path) {
                   return loads(project_.resolve(path, file.parent_path()), visited);
               });
    }

    const Project& project_;
    std::set<std::string, std::less<>> seen_;
};

}  // namespace

void add_dependencies(const SceneParts& parts) {
    const Level& level = parts.level;
    NamedResources named(level.project);
    for (const auto& [key, value] : level.map.header().properties)
        if (key != "sky_panorama") named.look_in(value);
    for (const LevelEntity& placed : std::span(level.entities).subspan(1)) {
        const Entity& entity = *placed.node->as<Entity>();
        // A built-in prop's model has become a mesh, which needs no importing.
        for (const auto& [key, value] : entity.properties)
            if (key != "model" || !built_in_classes().contains(entity.classname)) named.look_in(value);
        if (const EntityClass& definition = level.project.entity_class(entity.classname); definition.func_godot)
            for (const auto& [key, value] : with_defaults(definition, entity.properties)) named.look_in(value);
        for (const Output& output : entity.outputs) named.look_in(output.parameter);
    }
    for (const std::string& name : parts.files.names())
        if (name.ends_with(".gd")) named.found.insert(parts.folder + "/" + name);
    std::vector<std::string> values;
    for (const std::string& path : named.found)
        if (!parts.scene.refers_to(path)) values.push_back(parts.scene.external(loader_type(path), path));
    if (!values.empty()) parts.scene.set_on_root("metadata/resources", fmt::format("[{}]", fmt::join(values, ", ")));
}

}  // namespace trowel::godot
