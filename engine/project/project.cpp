#include "engine/project/project.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/json_check.h"
#include "engine/formats/import/source_text.h"
#include "engine/project/classes.h"
#include "engine/project/func_godot.h"
#include "engine/project/func_godot_class.h"
#include "engine/project/model_library.h"
#include "engine/project/named_files.h"
#include "engine/project/scene_classes.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int settings_version = 1;

/// Calls `visit(key in trowel.json, place in the game config if any, member)` for each setting.
template <class Settings, class Visit>
void for_each_setting(Settings& settings, const Visit& visit) {
    visit("units_per_meter", "/units_per_meter", settings.units_per_meter);
    visit("texture_folder", "/textures/base_dir", settings.texture_folder);
    visit("material_folder", "/textures/material_dir", settings.material_folder);
    visit("material_extension", "/textures/material_extension", settings.material_extension);
    visit("image_extensions", "/textures/extensions", settings.image_extensions);
    visit("fallback_texture_size", "/textures/fallback_size", settings.fallback_texture_size);
    visit("clip_material", "/tool_textures/clip", settings.clip_material);
    visit("skip_material", "/tool_textures/skip", settings.skip_material);
    visit("origin_material", "/tool_textures/origin", settings.origin_material);
    visit("sky_material", "/tool_textures/sky", settings.sky_material);
    visit("usual_tool_materials", "", settings.usual_tool_materials);
    visit("wad_files", "", settings.wad_files);
    visit("material_template", "", settings.material_template);
    visit("albedo_uniform", "", settings.albedo_uniform);
    visit("map_patterns", "", settings.map_patterns);
    visit("uniform_patterns", "", settings.uniform_patterns);
    visit("func_godot_settings", "", settings.func_godot_settings);
    visit("entity_definitions", "", settings.entity_definitions);
    visit("node_name_key", "", settings.node_name_key);
    visit("func_godot_names", "", settings.func_godot_names);
    visit("group_hierarchy", "", settings.group_hierarchy);
    visit("entity_groups", "", settings.entity_groups);
    visit("text_maps", "", settings.text_maps);
    visit("cell_size", "", settings.cell_size);
    visit("convex_collision", "", settings.convex_collision);
    visit("occluders", "", settings.occluders);
    visit("lightmap_uv2", "", settings.lightmap_uv2);
    visit("lightmap_texel_size", "", settings.lightmap_texel_size);
    visit("player_scene", "", settings.player_scene);
    visit("launch_scene", "", settings.launch_scene);
    visit("world_layers", "", settings.world_layers);
    visit("tool_layers", "", settings.tool_layers);
    visit("navigation", "", settings.navigation);
    visit("navigation_ignores", "", settings.navigation_ignores);
    visit("agent_radius", "", settings.agent_radius);
    visit("agent_height", "", settings.agent_height);
    visit("agent_max_climb", "", settings.agent_max_climb);
    visit("agent_max_slope", "", settings.agent_max_slope);
}

std::string_view without_code(const Json::exception& error) {
    const std::string_view message = error.what();
    return message.substr(message.find("] ") + 2);
}

/// Hands the object in `file` to `use`, turning whatever goes wrong into an error that names the file.
Status with_json(const Path& file, const std::function<Status(Json&)>& use) {
    const Result<std::string> text = read_text_file(file, limits::settings_mebibytes);
    if (!text) return text.error();
    Status status = check_json(*text, {.depth = limits::json_depth, .allows_comments = true});
    if (!status) return Error{fmt::format("{}: {}", file.string(), status.error().message)};
    try {
        Json json = Json::parse(*text, nullptr, true, true);
        if (!json.is_object()) {
            status = Error{"it should be one JSON object"};
        } else if (const Json version = json.value("version", Json(1));
                   !version.is_number() || version > settings_version) {
            status = Error{fmt::format("it has version {}, and this Trowel reads version 1", version.dump())};
        } else {
            status = use(json);
        }
    } catch (const Json::exception& error) {
        status = Error{std::string(without_code(error))};
    }
    return status ? status : Error{fmt::format("{}: {}", file.string(), status.error().message)};
}

Status read_settings(const Json& json, bool is_game_config, ProjectSettings& result) {
    ProjectSettings settings = result;
    Status status;
    for_each_setting(settings, [&](const std::string& key, const std::string& config_place, auto& member) {
        const Json::json_pointer place(is_game_config ? config_place : "/" + key);
        try {
            if (!place.empty() && json.contains(place)) json.at(place).get_to(member);
        } catch (const Json::exception& error) {
            status = Error{fmt::format("{}: {}", place.to_string().substr(1), without_code(error))};
        }
    });
    if (status) status = validate(settings);
    if (status) result = std::move(settings);
    return status;
}

Path find_game_config(const Path& root) {
    const std::vector<Path> folders = top_folders(root);
    std::error_code error;
    for (const char* name : {"trenchdot_game.json", "godottrench_game.json"})
        for (const Path& folder : folders)
            if (fs::exists(folder / name, error)) return folder / name;
    return {};
}

Status read_game_config(const Json& json, Project& project) {
    const std::string format = json.value("format", "trenchdot-game");
    if (format != "trenchdot-game" && format != "godottrench-game")
        return Error{fmt::format(R"(this is not a game config: its "format" is "{}")", format)};
    for (const Json& entity : json.value("entities", Json::array())) {
        try {
            add_configured_class(project, entity);
        } catch (const Json::exception& error) {
            const std::string name = entity.contains("classname") ? entity["classname"].dump() : "with no classname";
            return Error{fmt::format("the entity {}: {}", name, without_code(error))};
        }
    }
    return read_settings(json, true, project.settings);
}

const EntityClass* find_class(const Project& project, Name name) {
    if (const auto found = project.entity_classes.find(name); found != project.entity_classes.end())
        return &found->second;
    const bool is_scene = name.str().starts_with("res://") && has_ending(name.str(), ".tscn");
    return is_scene && project.scenes && !project.is_starter ? project.scenes->scene(name) : nullptr;
}

}  // namespace

Path Project::resolve(std::string_view path, const Path& base) const {
    constexpr std::string_view scheme = "res://";
    std::string text(path.starts_with(scheme) ? path.substr(scheme.size()) : path);
    std::ranges::replace(text, '\\', '/');
    return (path.starts_with(scheme) ? root / Path(text).relative_path() : base / text).lexically_normal();
}

std::string Project::resource_path(const Path& file) const {
    std::error_code error;
    const Path inside = fs::absolute(file, error).lexically_normal().lexically_relative(root);
    return inside.empty() || *inside.begin() == ".." ? "" : "res://" + inside.generic_string();
}

Path Project::material_folder() const {
    return settings.material_folder.empty() ? texture_folder() : resolve(settings.material_folder, root);
}

const EntityClass& Project::entity_class(Name classname) const {
    static const EntityClass unknown;
    const EntityClass* found = find_class(*this, classname);
    return found ? *found : unknown;
}

bool Project::has_class(Name classname) const {
    return find_class(*this, classname) != nullptr;
}

std::vector<ClassListing> Project::class_listings() const {
    std::vector<ClassListing> listings;
    for (const auto& [name, definition] : entity_classes)
        if (name.str() != "worldspawn" && (!definition.func_godot || definition.func_godot->is_listed))
            listings.push_back({name, definition.label, definition.group, definition.form});
    const auto sort_from = [&](size_t first) {
        std::sort(listings.begin() + first, listings.end(),
                  [](const auto& a, const auto& b) { return std::tie(a.group, a.label) < std::tie(b.group, b.label); });
    };
    sort_from(0);
    const size_t first_scene = listings.size();
    if (scenes && !is_starter)
        for (const std::string& path : scenes->scene_paths()) listings.push_back(scene_listing(path));
    sort_from(first_scene);
    return listings;
}

bool Project::classes_outdated() const {
    return scenes && scenes->outdated();
}

Project find_project(const Path& map_file, const Properties& worldspawn) {
    Project project{.root = data_folder() / "starter", .is_starter = true};
    project.entity_classes = built_in_classes();  // It may throw, and within the braces GCC 12 then frees twice.
    if (worldspawn.contains(vcm_key)) {
        project.vcm_file = map_file;
        project.settings.units_per_meter = 16;
    }
    std::error_code error;
    for (Path folder = fs::absolute(map_file, error).lexically_normal();
         project.is_starter && !project.vcm_file && folder.has_relative_path();) {
        folder = folder.parent_path();
        if (!fs::exists(folder / "project.godot", error)) continue;
        project.root = folder;
        project.is_starter = false;
    }

    project.scenes = std::make_shared<SceneClasses>(project.root);
    const auto read = [&](const Path& file, const std::function<Status(Json&)>& use) {
        project.scenes->watch(file);
        if (!fs::exists(file, error)) return;
        if (const Status status = with_json(file, use); !status) project.problem = status.error().message;
    };
    if (!project.is_starter) {
        const Path config = find_game_config(project.root);
        read(config, [&](Json& json) { return read_game_config(json, project); });
        Json stated = Json::object();
        ProjectSettings chosen;
        read(project.settings_file(), [&](Json& json) {
            const Status status = read_settings(json, false, chosen);
            if (status) stated.swap(json);
            return status;
        });
        // A game config comes from a descendant of FuncGodot, and already holds what its resources say.
        FuncGodotChoice choice{chosen.func_godot_settings, config.empty()};
        if (stated.contains("entity_definitions")) choice.definitions = chosen.entity_definitions;
        add_func_godot(project, choice);
        if (const Status laid = read_settings(stated, false, project.settings); !laid)
            project.problem = laid.error().message;
    }
    project.scenes->use_settings(project.settings);
    add_named_files(project, map_file, worldspawn);
    for (const std::string& wad : project.settings.wad_files)
        project.wads.push_back(project.resolve(wad, project.root));
    for (auto& [name, definition] : project.entity_classes) {
        definition.label = name.str();
        if (definition.group.empty()) definition.group = name.str().substr(0, name.str().find('_'));
        complete_class(definition, project.settings);
    }
    project.models = ModelLibrary::of(project);
    return project;
}

Status validate(const ProjectSettings& settings) {
    if (!(settings.units_per_meter > 0)) return Error{"units_per_meter must be more than 0"};
    if (!(settings.fallback_texture_size > 0)) return Error{"fallback_texture_size must be more than 0"};
    if (!(settings.cell_size >= 1)) return Error{"cell_size must be at least 1"};
    if (!(settings.lightmap_texel_size > 0)) return Error{"lightmap_texel_size must be more than 0"};
    for (const Properties* patterns : {&settings.map_patterns, &settings.uniform_patterns})
        for (const auto& [kind, pattern] : *patterns)
            if (!pattern.empty() && pattern.find("%s") == std::string::npos)
                return Error{fmt::format("the pattern for {} needs %s, which stands for the image's name", kind)};
    std::vector<std::pair<std::string, std::vector<int>>> layers = {
        {"world_layers", settings.world_layers}, {"navigation_ignores", settings.navigation_ignores}};
    for (const auto& [material, own] : settings.tool_layers) layers.emplace_back("tool_layers", own);
    for (const auto& [key, numbers] : layers)
        if (std::ranges::any_of(numbers, [](int layer) { return layer < 1 || layer > 32; }))
            return Error{key + " must hold layer numbers from 1 to 32"};
    for (const auto& [key, meters] :
         {std::pair("agent_radius", settings.agent_radius), {"agent_max_climb", settings.agent_max_climb}})
        if (!(meters >= 0 && meters <= 100)) return Error{fmt::format("{} must be from 0 to 100", key)};
    if (!(settings.agent_height > 0 && settings.agent_height <= 100))
        return Error{"agent_height must be more than 0 and at most 100"};
    if (!(settings.agent_max_slope > 0 && settings.agent_max_slope < 90))
        return Error{"agent_max_slope must be more than 0 and less than 90"};
    return {};
}

Status save_settings(const Project& project) {
    if (project.is_starter)
        return Error{"This map is not inside a Godot project, so there is nowhere to keep settings."};
    if (Status valid = validate(project.settings); !valid) return valid;
    Json json = Json::object();
    if (std::error_code error; fs::exists(project.settings_file(), error)) {
        const auto keep = [&](Json& stored) { return json.swap(stored), Status(); };
        if (Status read = with_json(project.settings_file(), keep); !read) return read;
    }
    json["version"] = settings_version;
    for_each_setting(project.settings, [&](const char* key, const char*, const auto& member) { json[key] = member; });
    if (project.func_godot)
        for_each_setting(project.func_godot->settings, [&](const char* key, const char*, const auto& seed) {
            if (json[key] == Json(seed)) json.erase(key);
        });
    return write_file(project.settings_file(), json.dump(2) + "\n");
}

ToolMaterial tool_material(const ProjectSettings& settings, Name material) {
    if (material.empty()) return ToolMaterial::none;
    const std::string name = fold_case(material.str());
    if (name == fold_case(settings.origin_material)) return ToolMaterial::origin;
    if (name == fold_case(settings.skip_material)) return ToolMaterial::absent;
    if (name == fold_case(settings.sky_material)) return ToolMaterial::sky;
    if (name == fold_case(settings.clip_material)) return ToolMaterial::solid;

    std::string_view leaf = std::string_view(name).substr(name.rfind('/') + 1);
    // No game draws this one, and a mapper has to see through it.
    if (!settings.usual_tool_materials && leaf != "trigger") return ToolMaterial::none;
    if (constexpr std::string_view hammer = "tools/tools"; name.starts_with(hammer)) {
        leaf = std::string_view(name).substr(hammer.size());
        if (leaf.starts_with("skybox")) return ToolMaterial::sky;
        if (leaf.starts_with("black")) return ToolMaterial::none;
        if (leaf == "blocklight" || leaf == "block_los" || leaf == "fog") return ToolMaterial::absent;
    }
    if (leaf == "sky") return ToolMaterial::sky;
    if (leaf == "origin") return ToolMaterial::origin;
    for (const std::string_view known : {"skip", "hint", "hintskip", "null", "areaportal"})
        if (leaf == known) return ToolMaterial::absent;
    for (const std::string_view known : {"clip", "playerclip", "nodraw", "caulk", "trigger", "occluder"})
        if (leaf == known) return ToolMaterial::solid;
    for (const std::string_view folder : {"special/", "tools/", "td/", "gt/"})
        if (name.starts_with(folder)) return ToolMaterial::solid;
    return ToolMaterial::none;
}

}  // namespace trowel
