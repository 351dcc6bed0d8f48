#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "engine/core/files.h"
#include "engine/core/name.h"
#include "engine/core/properties.h"
#include "engine/map/entity_class.h"

namespace trowel {

struct FuncGodotSeed;
class ModelLibrary;
class SceneClasses;

/// What a team shares through `trowel.json` in the Godot project's root. Folders are `res://` paths.
struct ProjectSettings {
    double units_per_meter = 32;
    std::string texture_folder = "res://textures";
    std::string material_folder;  ///< Empty: the same as the texture folder.
    std::string material_extension = "tres";
    std::vector<std::string> image_extensions = {"png", "jpg", "jpeg", "bmp", "tga", "webp"};
    double fallback_texture_size = 64;
    std::string clip_material = "special/clip";
    std::string skip_material = "special/skip";
    std::string origin_material = "special/origin";
    std::string sky_material = "special/sky";
    bool usual_tool_materials = true;    ///< Names such as `nodraw`, and all in `special/`, are tool materials too.
    std::vector<std::string> wad_files;  ///< For every map, after its own.

    std::string material_template;  ///< The material that an image without one gets a copy of. Empty: Trowel's own.
    std::string albedo_uniform;     ///< Of shader materials. Empty: it is guessed.
    /// The names of an image's other maps, by kind. `%s` stands for the image's name.
    Properties map_patterns = {{"albedo", "%s_albedo"},
                               {"normal", "%s_normal"},
                               {"metallic", "%s_metallic"},
                               {"roughness", "%s_roughness"},
                               {"emission", "%s_emission"}};
    Properties uniform_patterns;  ///< The same by uniform, for a template that is a shader material.

    std::string
        func_godot_settings;         ///< The `FuncGodotMapSettings` that seeds these settings. Empty: it is looked for.
    std::string entity_definitions;  ///< A `FuncGodotFGDFile`.
    std::string node_name_key = "targetname";  ///< The key that names an entity's node.
    bool func_godot_names = false;             ///< Nodes are named `entity_door` and `entity_7_light`.
    bool group_hierarchy = false;              ///< Layers and groups are nodes, with their entities below them.
    std::vector<std::string> entity_groups;    ///< The Godot groups that every entity joins.
    bool text_maps = false;                    ///< New maps are saved as text, which suits version control.

    double cell_size = 2048;        ///< The built world is cut into cubes of this many map units.
    bool convex_collision = false;  ///< World brushes get a hull each too, in place of a triangle mesh a cell.
    bool occluders = true;
    bool lightmap_uv2 = false;
    double lightmap_texel_size = 8;  ///< Map units.
    std::string player_scene;        ///< What Play puts at the camera. Empty: Trowel's own walker.
    std::string launch_scene;        ///< What Play starts in place of the bare level.

    /// Godot's collision layers, 1 to 32, of the world and of whatever solid has none of its own.
    std::vector<int> world_layers = {1};
    std::map<std::string, std::vector<int>> tool_layers;  ///< By tool material. One that is not listed has the world's.
    bool navigation = false;
    std::vector<int> navigation_ignores;  ///< Collision layers that agents pass through.
    double agent_radius = 0.5, agent_height = 1.75, agent_max_climb = 0.57;  ///< Metres.
    double agent_max_slope = 45;                                             ///< Degrees.

    bool operator==(const ProjectSettings&) const = default;
};

/// A class as a browser lists it.
struct ClassListing {
    Name name;
    std::string label, group;
    EntityClass::Form form = EntityClass::Form::point;
};

/// The Godot project that a map lies in, or the starter materials standing in for one.
struct Project {
    Path root;
    bool is_starter = false;
    ProjectSettings settings;
    std::unordered_map<Name, EntityClass> entity_classes;  ///< Those that are not scenes.
    std::string problem;     ///< Why a file of settings could not be read, if so. None of its settings then applies.
    std::vector<Path> wads;  ///< The WAD files that the map names.
    std::vector<std::string> warnings;  ///< WAD and FGD files that are missing or damaged.
    /// Set if the map only shows a VCM model, whose textures come from the content pack around this file.
    std::optional<Path> vcm_file;

    std::shared_ptr<ModelLibrary> models;  ///< Its models, read on demand. Copies of the project share it.
    /// Its scenes and scripts, read on demand, and the files that its classes came from. Copies share it.
    std::shared_ptr<SceneClasses> scenes;
    /// What FuncGodot's map settings gave, before `trowel.json` was laid over it. Null if the project has none.
    std::shared_ptr<const FuncGodotSeed> func_godot;

    Path settings_file() const { return root / "trowel.json"; }
    /// A `res://` path, or one relative to `base`, on this disk.
    Path resolve(std::string_view path, const Path& base) const;
    /// The `res://` path of a file, or nothing if it is outside the project.
    std::string resource_path(const Path& file) const;
    Path texture_folder() const { return resolve(settings.texture_folder, root); }
    Path material_folder() const;

    /// A scene's class is named by its `res://` path. These four are safe on any thread.
    const EntityClass& entity_class(Name classname) const;
    bool has_class(Name classname) const;
    /// All that can be placed, by group and label, the scenes last. It walks the project's folders but reads no scene.
    std::vector<ClassListing> class_listings() const;
    /// Whether a file that classes came from has changed, or once they are listed, a scene has come or gone.
    bool classes_outdated() const;
};

/// The nearest project around `map_file`, which may be empty. What `trowel.json` leaves out comes from the map format's
/// game config, or from FuncGodot's map settings. `worldspawn` may name WAD and FGD files of the map's own.
Project find_project(const Path& map_file, const Properties& worldspawn = {});

/// The worldspawn key of a map that only shows a VCM model.
inline constexpr std::string_view vcm_key = "trowel_vcm";

/// Why these settings cannot be used, if so.
Status validate(const ProjectSettings& settings);

/// Writes `trowel.json`, keeping any keys in it that this version does not know. What agrees with FuncGodot's map
/// settings is left out, so that it goes on following them.
Status save_settings(const Project& project);

enum class ToolMaterial {
    none,
    solid,   ///< Not drawn, but collides: clip, trigger and the like.
    sky,     ///< Not drawn, but collides.
    absent,  ///< Neither drawn nor collided with: skip, hint and the like.
    origin,  ///< The same, and marks a brush entity's pivot.
};

ToolMaterial tool_material(const ProjectSettings& settings, Name material);

}  // namespace trowel
