#pragma once

// What a class of FuncGodot's says beyond an `EntityClass`, and how its entities' keys are to be understood.

#include "engine/map/map.h"
#include "engine/project/project.h"
#include "engine/project/text_resource.h"

namespace trowel {

/// How a solid class's brushes become nodes. The enumerations are in FuncGodot's order, and the numbers are Godot's.
struct BodyRules {
    enum class Spawn { at_zero, in_world, at_pivot };
    enum class Pivot { average, absolute, relative, origin_brushes, center, lowest, highest };
    enum class Shapes { none, hulls, triangles };

    Spawn spawn = Spawn::at_pivot;
    Pivot pivot = Pivot::origin_brushes;
    bool drawn = true, occludes = false;
    uint32_t gi_mode = 1, cast_shadow = 1, render_layers = 1;
    Shapes shapes = Shapes::hulls;
    uint32_t collision_layer = 1, collision_mask = 1;
    double collision_priority = 1, shape_margin = 0.04;
    /// The parts of `func_godot_mesh_data`.
    bool lists_textures = false, lists_vertices = false, lists_centers = false, lists_normals = false,
         lists_shapes = false;

    bool lists_any() const {
        return lists_textures || lists_vertices || lists_centers || lists_normals || lists_shapes;
    }
};

/// What scripts get for a key.
struct TypedKey {
    std::string type;    ///< Godot's name for what the key's text is turned into.
    TextValue fallback;  ///< While the key is absent. That of a list of choices may be of another type.
};

/// What the editor shows for an entity, if its key `when` has the value `equals`, or if `when` is empty.
struct DisplayModel {
    std::string path;  ///< From the project's root. Empty: the key `path_key` holds it.
    std::string path_key, when, equals;
    double scale = 0;  ///< Map units for each of the model's. 0: those of a metre.
};

struct FuncGodotClass {
    std::map<std::string, TypedKey, std::less<>> keys;  ///< By the names that scripts know them by.
    std::string name_key;
    bool auto_applies = false, rotates = true, scales = true;
    bool is_listed = true;
    /// Its `angle` is something else than the way it faces, such as a cone's width. Maps hold that as `angle_`.
    bool has_own_angle = false;
    std::vector<DisplayModel> models;
    BodyRules body;
    std::string smoothing_key = "_phong", smoothing_angle_key = "_phong_angle";
    std::string culling_key = "_cull_interior_faces";
};

/// Null unless the entity's class is a solid one of FuncGodot's.
const BodyRules* body_rules(const Project& project, const Entity& entity);

/// An entity's keys as FuncGodot would read them from a .map: with its class name, and for a point its place and
/// facing.
Properties func_godot_keys(const Entity& entity, const EntityClass& definition);

/// For a map that has just been imported. FuncGodot lets a class's defaults decide how an entity faces, so these become
/// keys where they matter, and an `angle` that is not a facing becomes `angle_`.
void adopt_func_godot_keys(Map& map, const Project& project);

/// How an entity of such a class is turned and scaled.
Vec3 func_godot_angles(const Entity& entity, const EntityClass& definition);
Vec3 func_godot_scale(const Entity& entity, const EntityClass& definition);

/// The `res://` path of the model or scene to show for it, or nothing, and what takes that from its metres to the map.
std::pair<std::string, Mat3> func_godot_model(const Entity& entity, const Project& project);

}  // namespace trowel
