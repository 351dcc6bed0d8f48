#pragma once

// A small game of our own in FuncGodot's resource format, without the add-on.

#include <fmt/format.h>

#include "tests/engine/export/workshop.h"

namespace trowel::test {

/// A .tres with one of the add-on's scripts. `<path>` in `body` refers to that file of the project.
inline std::string func_godot_resource(std::string_view script, std::string body, std::string_view heading = "") {
    std::string text = fmt::format("[gd_resource type=\"Resource\" {} format=3]\n\n", heading);
    body = fmt::format("script = <addons/func_godot/src/func_godot_{}.gd>\n{}\n", script, body);
    for (size_t at = 0, id = 0; (at = body.find('<')) != body.npos; ++id) {
        const size_t size = body.find('>', at) - at;
        text += fmt::format("[ext_resource type=\"Resource\" path=\"res://{}\" id=\"{}_x\"]\n",
                            body.substr(at + 1, size - 1), id);
        body.replace(at, size + 1, fmt::format("ExtResource(\"{}_x\")", id));
    }
    return text + "\n[resource]\n" + body;
}

/// By path. `folder` holds all but project.godot.
inline Properties func_godot_game(const std::string& folder = "game") {
    const auto point = [](const char* body) { return func_godot_resource("fgd_point_class", body); };
    const auto solid = [](const char* body) { return func_godot_resource("fgd_solid_class", body); };
    const Properties files = {
        {"@/settings.tres", func_godot_resource("map_settings", R"(inverse_scale_factor = 16.0
entity_fgd = <@/all.tres>
use_groups_hierarchy = true
entity_name_property = "label"
base_texture_dir = "res://textures"
base_material_dir = "res://@/looks"
clip_texture = "Hints/Block"
skip_texture = "hints/gone"
origin_texture = "hints/pivot"
default_material = <@/template.tres>
default_material_albedo_uniform = "paint"
normal_map_pattern = "%s_bumps.%s")",
                                                R"(script_class="FuncGodotMapSettings" uid="uid://cabc")")},
        {"@/template.tres",
         "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\nmetallic_specular = 0.25\ntexture_filter = "
         "2\n"},
        {"@/all.tres", func_godot_resource("fgd_file", R"(base_fgd_files = Array[Resource]([<@/solids.tres>])
entity_definitions = Array[Resource]([<@/named.tres>, null, <@/lamp.tres>, <@/crate.tres>, <@/counter.tres>]))")},
        {"@/solids.tres",
         func_godot_resource("fgd_file",
                             "entity_definitions = [<@/world.tres>, <@/lift.tres>, <@/zone.tres>, <@/trim.tres>]")},
        {"@/named.tres", func_godot_resource("fgd_base_class", R"(classname = "Named"
class_properties = Dictionary[String, Variant]({
"label": "",
"power": 1.0,
"target": NodePath(""),
"targetname": null
})
class_property_descriptions = Dictionary[String, Variant]({
"power": "How \"strong\", in
two lines: \u00e9"
}))")},
        {"@/lamp.tres", point(R"(classname = "light_spot"
node_class = "SpotLight3D"
script_class = <@/lamp.gd>
base_classes = Array[Resource]([<@/named.tres>])
node_groups = Array[String](["lamps"])
class_properties = Dictionary[String, Variant]({
"angle": 40.0,
"cells": Vector2i(1, 2),
"count": 3,
"icon": <@/template.tres>,
"lit": true,
"mangle": Vector3(90, 0, 0),
"mode": {
"Steady": 4,
"Blink": 7
},
"power": 2.5,
"side": {
"Left": "l",
"Right": "r"
},
"spawnflags": [["Soft", 1, 1], ["Far", 2, 0], ["Warm", 4, 1]],
"tag": &"plain",
"tint": Color(1, 0.2, 0, 1)
})
class_property_descriptions = {
"mode": ["How it shines", 7]
}
meta_properties = {
"color": Color(0, 1, 0, 1),
"model": "{\"path\": \"@/lamp.glb\", \"scale\": 4 }",
"size": AABB(-1, -2, -3, 4, 5, 6)
})")},
        {"@/crate.tres", point(R"(classname = "crate"
scene_file = <@/crate.tscn>
name_property = "nick"
auto_apply_to_matching_node_properties = true
class_properties = {"angle": 0.0, "coins": 5, "scale": 1.0, "secret": "none", "visible": true})")},
        {"@/counter.tres",
         point("classname = \"counter\"\nnode_class = \"Counter\"\nclass_properties = {\"limit\": 2}")},
        {"@/world.tres",
         solid("classname = \"worldspawn\"\nspawn_type = 0\nnode_class = \"StaticBody3D\"\ncollision_layer = 5\n"
               "collision_shape_type = 2\nadd_textures_metadata = true\nadd_vertex_metadata = true\n"
               "add_face_normal_metadata = true\nadd_face_position_metadata = true")},
        {"@/lift.tres",
         solid("classname = \"lift\"\nnode_class = \"AnimatableBody3D\"\nscript_class = <@/lift.gd>\norigin_type = 5\n"
               "shadow_casting_setting = 0\nrender_layers = 2\ncollision_layer = 8\ncollision_mask = 0\n"
               "add_collision_shape_to_face_indices_metadata = true\nclass_properties = {\"rise\": 1.0}")},
        {"@/zone.tres", solid("classname = \"zone\"\nnode_class = \"Area3D\"\nbuild_visuals = false")},
        {"@/trim.tres", solid("classname = \"trim\"\nspawn_type = 1")},
        {"@/lamp.gd", R"(@tool
extends SpotLight3D
var calls := []
var got: Dictionary[String, Variant]
@onready var above := get_parent()
func _func_godot_apply_properties(props: Dictionary[String, Variant]) -> void:
	got = props
	spot_angle = props.angle
	calls.append("apply in %s at %s" % [above.name, global_position])
func _func_godot_build_complete() -> void:
	calls.append("complete")
	var halo := Node3D.new()
	halo.name = "Halo"
	add_sibling(halo, true)
func _ready() -> void:
	calls.append("ready")
)"},
        {"@/crate.tscn",
         "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://@/crate.gd\" id=\"1\"]\n"
         "[node name=\"Crate\" type=\"Node3D\"]\ntransform = Transform3D(2, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0)\n"
         "script = ExtResource(\"1\")\n"},
        {"@/crate.gd", R"(extends Node3D
signal opened
@export var func_godot_properties: Dictionary
@export var coins := 0
var secret: StringName
var calls := []
func _enter_tree() -> void:
	calls.append("enter with %d" % coins)
func _func_godot_apply_properties(_props: Dictionary) -> void:
	calls.append("apply")
func _func_godot_build_complete() -> void:
	calls.append("complete")
func _ready() -> void:
	calls.append("ready")
	opened.emit()
)"},
        {"@/counter.gd", R"(@tool
class_name Counter extends Node
@export var limit := 0
var hits := 0
@export var func_godot_properties: Dictionary :
	set(value):
		func_godot_properties = value
		if !Engine.is_editor_hint():
			return
		limit = func_godot_properties["limit"]
	get:
		return func_godot_properties
func hit() -> void:
	hits += 1
)"},
        {"@/mover.gd", R"(@tool
extends AnimatableBody3D
@export var calls := []
func _func_godot_apply_properties(props: Dictionary) -> void:
    if Engine.is_editor_hint():
        calls.append("rise %s" % props.rise)
)"},
        {"@/lift.gd", R"(@tool
extends "mover.gd"
func _func_godot_apply_properties(
	props: Dictionary
) -> void:
	super(props)
# The base goes first.
	calls.append(props.classname)
)"}};
    const auto placed = [&](std::string text) {
        for (size_t at = 0; (at = text.find("@/", at)) != text.npos;) text.replace(at, 1, folder);
        return text;
    };
    Properties game = {{"project.godot", "config_version=5\n\n[func_godot]\n\ndefault_map_settings=\"uid://cabc\"\n"}};
    for (const auto& [path, text] : files) game[placed(path)] = placed(text);
    return game;
}

struct FuncGodotWorkshop : Workshop {
    explicit FuncGodotWorkshop(const Properties& files = func_godot_game()) {
        for (const auto& [path, text] : files) folder.write(path, text);
    }

    Project project() const { return find_project(map_file()); }
};

}  // namespace trowel::test
