#include "engine/project/func_godot.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "engine/project/func_godot_class.h"
#include "engine/project/linked_resources.h"
#include "engine/project/material_template.h"
#include "engine/project/scene_classes.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

const std::string add_on = "res://addons/func_godot/";

bool project_has(const Project& project, const std::string& path) {
    std::error_code error;
    return fs::exists(project.resolve(path, {}), error);
}

/// The .tres files whose heading holds `words`: the shallowest first, and those of add-ons last.
std::vector<std::string> resources_headed(const Project& project, std::string_view words) {
    std::vector<std::string> found;
    std::vector<Path> folders = {project.root};
    for (size_t at = 0; at < folders.size(); ++at) {
        std::error_code error, ignored;
        if (fs::exists(folders[at] / ".gdignore", ignored)) continue;
        for (fs::directory_iterator entry(folders[at], error); entry != fs::directory_iterator();
             entry.increment(error)) {
            if (entry->path().filename().string().starts_with('.')) continue;
            if (!entry->is_symlink(ignored) && entry->is_directory(ignored)) folders.push_back(*entry);
            if (extension_of(*entry) != ".tres" || !entry->is_regular_file(ignored)) continue;
            std::string start(512, ' ');
            std::ifstream(entry->path()).read(start.data(), std::ssize(start));
            if (start.find(words) < start.find(']')) found.push_back(project.resource_path(*entry));
        }
    }
    std::ranges::sort(found, {}, [](const std::string& path) {
        return std::tuple(path.starts_with("res://addons/"), std::ranges::count(path, '/'), path);
    });
    return found;
}

/// The project's default in Godot, unless that is still the add-on's and the project has settings of its own.
std::string find_map_settings(Project& project) {
    std::string named;
    bool is_used = project_has(project, add_on);
    if (const auto sections = read_text_sections(project.root / "project.godot")) {
        for (const TextSection& section : *sections) {
            if (section.kind != "func_godot") continue;
            is_used = true;
            named = section.text("default_map_settings");
        }
    }
    if (!is_used) return "";
    project.scenes->watch(project.root / "project.godot");
    if (named.starts_with("uid://")) {
        const std::vector<std::string> files = resources_headed(project, '"' + named + '"');
        // Any other settings would give a level that looks right and is not.
        if (files.empty())
            project.problem = fmt::format(
                "{}: no .tres file has the id {} of func_godot/default_map_settings. Name the map settings in the "
                "project's settings",
                (project.root / "project.godot").string(), named);
        if (files.empty()) return "";
        named = files[0];
    }
    if (!named.empty() && !named.starts_with(add_on)) return named;
    const std::vector<std::string> files = resources_headed(project, R"("FuncGodotMapSettings")");
    if (files.size() > 1 && !files[1].starts_with("res://addons/"))
        project.warnings.push_back(fmt::format(
            "the project has several FuncGodot map settings, and {} is used. Choose one in the project's settings",
            files[0]));
    return files.empty() ? "" : files[0];
}

/// Older releases have the extension as a second `%s`.
std::string without_extension(std::string pattern) {
    if (pattern.ends_with(".%s")) pattern.resize(pattern.size() - 3);
    return pattern.find("%s") == std::string::npos ? "" : pattern;
}

/// A resource leaves out what is at its default, and the add-on's releases differ in these.
void read_default_tools(const Project& project, const std::string& script, ProjectSettings& settings) {
    settings.clip_material = "clip", settings.skip_material = "skip", settings.origin_material = "origin";
    for (const auto& [path, parsed] : project.scenes->lineage(script))
        for (const gdscript::Export& field : parsed->exports)
            for (const auto& [name, material] : {std::pair("clip_texture", &settings.clip_material),
                                                 {"skip_texture", &settings.skip_material},
                                                 {"origin_texture", &settings.origin_material}})
                if (field.name == name && field.value.size() == 1) *material = field.value[0].text;
}

Result<ProjectSettings> read_map_settings(const Project& project, const std::string& path, FuncGodotClass& shared) {
    LinkedResources resources(project);
    const Result<LinkedResource> resource = resources.open(path);
    if (!resource) return resource.error();
    const std::string file = project.resolve(resource->path, project.root).string();
    if (!resources.is(*resource, "FuncGodotMapSettings", "func_godot_map_settings.gd"))
        return Error{file + ": this is not a FuncGodotMapSettings resource"};
    const TextSection& own = *resource->own;
    const auto text = [&](const std::string& key, const std::string& fallback) {
        return own.values.contains(key) ? own.text(key) : fallback;
    };
    const auto linked = [&](const char* key, const std::string& usual) {
        if (own.values.contains(key)) return resources.path_of(*resource, own.value(key));
        return project_has(project, add_on + usual) ? add_on + usual : "";
    };
    const auto texts = [&](const char* key, std::vector<std::string>& list) {
        if (own.values.contains(key)) list.clear();
        for (const TextValue& item : own.value(key).items)
            if (!item.text.empty()) list.push_back(item.items.empty() ? item.text : resources.path_of(*resource, item));
    };

    ProjectSettings to{.sky_material = "", .usual_tool_materials = false, .func_godot_names = true};
    read_default_tools(project, linked("script", ""), to);
    to.units_per_meter = own.values.contains("inverse_scale_factor") ? own.number("inverse_scale_factor", 0) : 32;
    to.lightmap_texel_size = own.number("uv_unwrap_texel_size", 2);
    for (const auto& [key, value] : {std::pair("base_texture_dir", &to.texture_folder),
                                     {"base_material_dir", &to.material_folder},
                                     {"material_file_extension", &to.material_extension},
                                     {"clip_texture", &to.clip_material},
                                     {"skip_texture", &to.skip_material},
                                     {"origin_texture", &to.origin_material},
                                     {"default_material_albedo_uniform", &to.albedo_uniform},
                                     {"cull_interior_faces_property", &shared.culling_key},
                                     {"entity_smoothing_property", &shared.smoothing_key},
                                     {"entity_smoothing_angle_property", &shared.smoothing_angle_key}})
        *value = text(key, *value);
    texts("texture_file_extensions", to.image_extensions);
    texts("texture_wads", to.wad_files);
    texts("entity_node_groups", to.entity_groups);
    to.material_template = linked("default_material", "textures/default_material.tres");
    for (const std::string kind : map_kinds)
        to.map_patterns[kind] = without_extension(text(kind + "_map_pattern", "%s_" + kind));
    const TextValue uniforms = own.value("shader_material_uniform_map_patterns");
    for (size_t at = 0; at + 1 < uniforms.items.size(); at += 2)
        to.uniform_patterns[uniforms.items[at].text] = without_extension(uniforms.items[at + 1].text);
    to.entity_definitions = linked("entity_fgd", "fgd/func_godot_fgd.tres");
    to.node_name_key = text("entity_name_property", "");
    to.group_hierarchy = own.flag("use_groups_hierarchy") || own.flag("use_trenchbroom_groups_hierarchy");
    if (const Status valid = validate(to); !valid) return Error{fmt::format("{}: {}", file, valid.error().message)};
    return to;
}

void take_world_rules(const BodyRules& world, ProjectSettings& settings) {
    settings.convex_collision = world.shapes == BodyRules::Shapes::hulls;
    settings.occluders = world.occludes;
    settings.world_layers.clear();
    for (int layer = 1; layer <= 32; ++layer)
        if (world.collision_layer >> (layer - 1) & 1) settings.world_layers.push_back(layer);
}

}  // namespace

void add_func_godot(Project& project, const FuncGodotChoice& chosen) {
    const std::string path = chosen.settings.empty() && chosen.searches ? find_map_settings(project) : chosen.settings;
    FuncGodotClass shared;
    if (!path.empty()) {
        Result<ProjectSettings> settings = read_map_settings(project, path, shared);
        if (!settings) return void(project.problem = settings.error().message);
        project.settings = std::move(*settings);
    }
    const std::string definitions = chosen.definitions.value_or(project.settings.entity_definitions);
    if (!definitions.empty()) add_func_godot_classes(project, definitions, shared);
    if (path.empty()) return;
    if (const BodyRules* world = body_rules(project, {Name("worldspawn")})) take_world_rules(*world, project.settings);
    project.func_godot = std::make_shared<FuncGodotSeed>(FuncGodotSeed{path, project.settings});
}

}  // namespace trowel
