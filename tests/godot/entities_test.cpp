#include <catch2/generators/catch_generators.hpp>
#include <fmt/format.h>

#include "engine/core/process.h"
#include "engine/export/any_format.h"
#include "engine/map/lighting.h"
#include "tests/godot/rehearsal.h"

namespace trowel::test {
namespace {

constexpr const char* chest = "res://things/chest.tscn";

/// A scene of a user's own, whose `notes` keep what it has been told.
void add_chest(const Scratch& folder) {
    folder.write("things/chest.gd", R"(extends Node3D
enum Lock {NONE, IRON = 3}
signal emptied(coins: int)
signal dropped(thing: Material)
@export var coins := 5
@export var lock := Lock.NONE
@export var motto := "none"
@export var tint := Color(1, 1, 1, 0.5)
@export var cell := Vector3i.ZERO
@export_range(-90, 90, 1, "radians_as_degrees") var angle := 0.0
@export var odds: Array[int] = []
@export var guard: Node3D
@export var route: Array[Node3D]
@export var skin: Material
var notes := []
func note(what = "nothing"):
	notes.append(str(what.name) if what is Node else str(what))
	return notes.size()
func greet(who: Node, times: int = 1, word := "hello"): notes.append("%s %s %d" % [word, who.name, times])
func wear(material: Material, by = null): notes.append("%s %s" % [material.resource_path, by.name])
func shed(): dropped.emit(skin)
func empty(): emptied.emit(coins)
func TakeAll(): coins = 0
func route_names(): return route.map(func(node): return str(node.name))
func take_notes():
	var taken := notes
	notes = []
	return taken
func _secret(): notes.append("secret")
)");
    folder.write("things/chest.tscn", R"([gd_scene format=3]
[ext_resource type="Script" path="res://things/chest.gd" id="1"]
[node name="Chest" type="Node3D" groups=["loot"]]
script = ExtResource("1")
coins = 7
)");
}

void doors(Rehearsal& r) {
    // The player walks into a trigger, a door opens, and they walk through.
    r.brush("func_door", "door", {0, 1, -6}, {2, 2, 0.25}, {{"speed", "4"}, {"wait", "1"}});
    r.brush("trigger_once", "mat", {0, 1, -2}, {2, 2, 1}, {}, {{"triggered", "door", "open"}});
    r.put({0, 0, 0});
    r.expect("door", "position", {0, 1, -6});
    r.hold("W", 1.5);
    r.expect("door", "position", {0, 3, -6});
    r.expect("player", "position:z", -7.5, 0.3);
    r.wait(1.2);
    r.expect("door", "#closed", 1);
    r.put({0, 0, 0});
    r.hold("W", 1.5);
    r.expect("mat", "#triggered", 1);
    r.expect("player", "position:z", -5.5);
    r.send("door", "lock");
    r.hold("E");
    r.expect("door", "#locked_use", 1);
    r.send("door", "unlock");
    r.hold("E");
    r.expect("door", "#started_opening", 2);

    r.brush("func_door_rotating", "swing", {10, 1, 0}, {2, 2, 0.25},
            {{"hinge", "-32 0 0"}, {"open_angle", "90"}, {"speed", "360"}});
    for (const double side : {1, -1}) {
        r.put({10.5, 0, side * 1.5}, side > 0 ? 0 : 180);
        r.hold("E", 0.3);
        r.expect("swing", "position", {9, 1, -side});
        r.send("swing", "close");
        r.wait(0.3);
    }
    r.brush("func_door", "ajar", {15, 1, 0}, Vec3(1),
            {{"start_open", "1"}, {"travel", "32 0 0"}, {"collision", "none"}});
    r.expect("ajar", "position", {16, 1, 0});
}

void counting(Rehearsal& r) {
    r.brush("func_button", "button", {20, 1.5, -1}, Vec3(0.5), {{"wait", "0.1"}}, {{"pressed", "count", "add"}});
    r.logic("logic_counter", "count", {}, {{"hit_max", "lamp", "turn_on"}});
    r.point("light", "lamp", {20, 3, 0}, {{"start_on", "0"}, {"fixture", "bulb"}});
    r.brush("func_illusionary", "bulb", {20, 3, 0}, Vec3(0.25));
    r.put({20, 0, 0});
    for (const bool lit : {false, false, true}) {
        r.hold("E", 0.4);
        r.expect("lamp", "visible", lit);
        r.expect("bulb", "visible", lit);
    }
    r.expect("button", "#released", 3);
    r.expect("lamp", "omni_range", 10);
    r.send("count", "subtract", "5");
    r.expect("count", "#hit_min", 1);

    r.point("light_spot", "spot", {22, 3, 0}, {{"fixture", "shade"}, {"fixture_off", "dark"}});
    r.folder.write("textures/glow.tres",
                   "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\nemission_enabled = true\n");
    r.box({700, 96, 0}, {708, 104, 8}, "glow", r.point("func_detail", "shade", Vec3(0)));
    for (const bool lit : {false, true}) {
        r.send("spot", "toggle");
        r.expect("shade/Mesh", "surface_material_override/0:emission_enabled", lit);
    }
}

void rides(Rehearsal& r) {
    r.brush("func_platform", "lift", {30, 0.25, 0}, {3, 0.5, 3}, {{"travel", "0 64 -64"}, {"speed", "3"}});
    r.put({30, 0.51, 0});
    r.wait(0.1);
    r.send("lift", "start");
    r.wait(1.2);
    r.expect("player", "position", {30, 2.5, -2}, 0.15);
    r.send("lift", "start");
    r.wait(1.2);
    r.expect("player", "position", {30, 0.5, 0}, 0.15);
    r.expect("lift", "#reached_start", 1);
    r.brush("func_platform", "ferry", {35, 5, 0}, Vec3(1), {{"mode", "1"}, {"wait", "0.2"}, {"speed", "20"}});
    r.send("ferry", "start");
    r.wait(1.2);
    r.expect("ferry", "#reached_end", 2);

    r.brush("func_train", "train", {40, 0.25, 0}, {3, 0.5, 3},
            {{"target", "stop1"}, {"loop", "0"}, {"start_active", "0"}, {"speed", "4"}});
    r.point("path_corner", "stop1", {40, 0.25, -2}, {{"target", "stop2"}, {"wait", "0.5"}, {"speed", "2"}});
    r.point("path_corner", "stop2", {42, 0.25, -2});
    r.put({40, 0.51, 0});
    r.wait(0.1);
    r.send("train", "start");
    r.wait(0.9);
    r.expect("train", "position", {40, 0.25, -2});
    r.expect("stop1", "#reached", 1);
    r.wait(1.3);
    r.expect("player", "position", {42, 0.5, -2}, 0.15);
    r.expect("train", "#finished", 1);

    r.brush("func_train", "tram", {45, 9, 0}, Vec3(1), {{"target", "east"}, {"orient", "1"}, {"start_active", "0"}});
    r.point("path_corner", "east", {48, 9, 0}, {{"target", "west"}});
    r.point("path_corner", "west", {47, 9, 0});
    r.send("tram", "toggle");
    r.wait(0.8);
    r.expect("tram", "global_basis:z", {-1, 0, 0});
    r.wait(1);
    r.expect("east", "#reached", 2);
}

void volumes(Rehearsal& r) {
    r.brush("trigger_teleport", "portal", {50, 1, -2}, {2, 2, 1}, {{"destination", "exit"}});
    r.point("info_teleport_destination", "exit", {55, 0, 0}, {}, {}, {0, 90, 0});
    r.put({50, 0, -1.5});
    r.wait(0.1);
    r.hold("W", 0.4);
    r.expect("player", "position", {53, 0, 0}, 0.2);

    r.brush("trigger_hurt", "lava", {60, 1, 0}, Vec3(2), {{"damage", "20"}});
    r.put({60, 0, 0});
    r.wait(1.2);
    r.expect("player", "health", 70);

    r.brush("trigger_teleport", "chute", {65, 1, 0}, Vec3(2),
            {{"destination", "out"}, {"keep_velocity", "1"}, {"filter_group", ""}, {"start_disabled", "1"}});
    r.point("info_teleport_destination", "out", {65, 20, 0});
    r.point("prop_physics", "parcel", {65, 0.5, 0});
    r.send("parcel", "push", "0 320 0");
    r.send("chute", "enable");
    r.wait(0.1);
    r.expect("parcel", "position", {65, 21, 0}, 0.3);

    r.brush("trigger_push", "pad", {70, 0.25, 0}, {2, 0.5, 2}, {{"push", "0 352 -128"}});
    r.put({70, 0, 0});
    r.wait(0.47);
    r.expect("player", "position", {70, 2.75, -2}, 0.25);
    r.expect("player", "health", 70);
    r.brush("trigger_push", "wind", {80, 1, 0}, {2, 2, 12}, {{"push", "0 0 64"}, {"once", "0"}});
    r.put({80, 0, 0});
    r.wait(1);
    r.expect("player", "position", {80, 0, 2}, 0.5);

    r.brush("trigger_multiple", "gate", {90, 1, 0}, Vec3(2), {{"start_disabled", "1"}, {"cooldown", "0.5"}});
    r.put({90, 0, 0});
    r.expect("gate", "#triggered", 0);
    r.send("gate", "enable");
    for (const double pause : {0.0, 0.6}) {
        r.put({95, 0, 0});
        r.wait(pause);
        r.put({90, 0, 0});
    }
    r.expect("gate", "#entered", 3);
    r.expect("gate", "#triggered", 2);

    r.brush("trigger_call", "bell", {100, 1, 0}, Vec3(2),
            {{"call_target", "@loot"}, {"method", "greet"}, {"arguments", R"(["$activator", 2, "7"])"}},
            {{"triggered", "!activator", "take_damage", "-5"}});
    r.put({100, 0, 0});
    r.wait(0.05);
    r.expect("chest", "take_notes()", {"7 Walker 2"});
    r.expect("bell", "#called", 7);  // Once for each chest.
    r.expect("player", "health", 75);
}

void logic(Rehearsal& r) {
    r.logic("logic_auto", "auto", {}, {{"map_spawn", "sign", "set_text", "007"}});
    r.point("game_text", "sign", {0, 5, 0}, {{"place", "both"}, {"duration", "0.3"}});
    r.expect("sign", "text", "007");
    r.send("sign", "show");
    r.expect("sign", "visible", true);
    r.wait(0.35);
    r.expect("sign", "#hidden", 1);

    r.logic("logic_timer", "clock", {{"interval", "0.2"}, {"start_on", "0"}},
            {{"timer", "chest", "note", "twice", 0, 2}, {"timer", "chest", "note", "late", 0.5, 1}});
    r.send("clock", "start");
    r.wait(0.65);
    r.expect("chest", "take_notes()", {"twice", "twice"});
    r.wait(0.4);
    r.send("clock", "stop");
    r.expect("clock", "#timer", 5);
    r.expect("chest", "take_notes()", {"late"});

    r.logic("logic_branch", "flag", {}, {{"on_true", "relay_*", "trigger"}});
    r.logic("logic_relay", "relay_a", {}, {{"triggered", "!self", "disable"}});
    r.logic("logic_relay", "relay_b", {{"start_disabled", "1"}});
    r.send("flag", "test");
    r.send("flag", "set_and_test", "true");
    r.send("relay_b", "enable");
    r.send("flag", "test");
    r.expect("flag", "#on_false", 1);
    r.expect("relay_a", "#triggered", 1);
    r.expect("relay_b", "#triggered", 1);

    r.brush("func_detail", "wall", {110, 1, 0}, Vec3(2));
    for (const auto& [input, height] : {std::pair("toggle", 0), {"enable", 2}, {"kill", 0}}) {
        r.send("wall", input);
        r.wait(0.05);
        r.expect_ground({110, 5, 0}, height);
    }
}

void own_scene(Rehearsal& r) {
    add_chest(r.folder);
    r.point(chest, "chest", {0, 8, 0},
            {{"lock", "3"},
             {"motto", "a \"b\"\n"},
             {"tint", "255 0 51"},
             {"cell", "1 2 3"},
             {"angle_", "90"},
             {"odds", "4, -5"},
             {"guard", "door"},
             {"route", "stop*"},
             {"skin", "res://textures/other.tres"},
             {"scale", "2"}},
            {{"emptied", "purse", "add"}, {"dropped", "!self", "wear"}});
    r.logic("logic_counter", "purse", {{"max", "99"}}, {{"changed", "chest", "note"}});
    for (const auto& [what, value] :
         std::initializer_list<std::pair<const char*, Json>>{{"coins", 7},
                                                             {"lock", 3},
                                                             {"motto", "a \"b\"\n"},
                                                             {"tint:b", 0.2},
                                                             {"tint:a", 0.5},
                                                             {"cell:z", 3},
                                                             {"angle", 1.57},
                                                             {"odds", {4, -5}},
                                                             {"guard:name", "door"},
                                                             {"route_names()", {"stop1", "stop2"}},
                                                             {"skin:resource_path", "res://textures/other.tres"},
                                                             {"scale", {2, 2, 2}}})
        r.expect("chest", what, value);
    r.send("chest", "empty");
    for (const char* parameter :
         {"2.50", "true", "1 2 3", "[[1], 2]", "$self", "$caller_name", "$position", "[odd", ""})
        r.send("/root/level/chest", "note", parameter);
    r.expect("chest", "take_notes()",
             {"7", "2.5", "true", "(1.0, 2.0, 3.0)", "[1.0]", "chest", "chest", "(0.0, 8.0, 0.0)", "[odd", "nothing"});
    r.brush("trigger_once", "rug", {105, 1, 0}, Vec3(2), {}, {{"triggered", "chest", "shed", "", 0.1}});
    r.put({105, 0, 0});
    r.wait(0.2);
    r.expect("chest", "take_notes()", {"res://textures/other.tres Walker"});
    r.send("chest", "take_all");
    r.expect("chest", "coins", 0);
    r.send("chest", "coins", "12");
    r.expect("chest", "coins", 12);

    r.folder.write("trenchdot_game.json",
                   R"({"entities": [{"classname": "item_safe", "type": "point", "node_class": "Area3D",
        "script": "res://things/chest.gd", "node_groups": ["safes"], "properties": [{"name": "coins", "type": "int", "default": "40"}]}]})");
    r.logic("item_safe", "safe", {{"motto", "shut"}});
    r.send("@safes", "note", "$caller_name");
    r.expect("safe", "get_class()", "Area3D");
    r.expect("safe", "coins", 40);
    r.expect("safe", "motto", "shut");
    r.expect("safe", "take_notes()", {"safe"});
}

void prefabs(Rehearsal& r) {
    Rehearsal part;
    part.brush("func_door", "door", {0, 1, -3}, Vec3(1), {{"speed", "20"}});
    part.brush("trigger_once", "mat", {0, 1, 0}, Vec3(2), {}, {{"triggered", "door", "open"}});
    r.folder.write("maps/part.gtm", saved_text(part.document.map()));
    add(r.document, Instance{"part.gtm", {0, -3200, 0}, Vec3(0), "a"});
    add(r.document, Instance{"part.gtm", {0, -6400, 0}, Vec3(0), "b"});
    r.put({0, -200, 0});
    r.wait(0.2);
    r.expect("a-door", "#opened", 0);
    r.expect("b-door", "#opened", 1);
    r.put({0, -100, 0});
    r.wait(0.2);
    r.expect("a-door", "position", {0, -97, -3});
}

void props(Rehearsal& r) {
    r.folder.write("things/spike.obj",
                   "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 1 0\nf 1 2 3 4\nf 4 3 5\nf 3 2 5\nf 2 1 5\nf 1 4 5\n");
    r.folder.write("things/block.tscn", R"([gd_scene format=3]
[sub_resource type="BoxMesh" id="1"]
[node name="Block" type="Node3D"]
[node name="Mesh" type="MeshInstance3D" parent="."]
mesh = SubResource("1")
)");
    r.folder.write("things/post.tscn", R"([gd_scene format=3]
[sub_resource type="BoxMesh" id="1"]
size = Vector3(1, 4, 1)
[sub_resource type="BoxShape3D" id="2"]
[node name="Post" type="StaticBody3D"]
[node name="Mesh" type="MeshInstance3D" parent="."]
mesh = SubResource("1")
[node name="Shape" type="CollisionShape3D" parent="."]
shape = SubResource("2")
)");
    r.point("prop_model", "post", {115, 0, 0}, {{"model", "res://things/post.tscn"}});
    r.expect_ground({115, 5, 0}, 0.5);
    r.folder.write("things/slab.vcm", "@box from (0,0,0) to (1,0.5,1)\n");
    r.point("prop_model", "spike", {120, 0, 0},
            {{"model", "res://things/spike.obj"}, {"scale", "2"}, {"collision", "trimesh"}});
    r.point("prop_model", "block", {125, 1, 0}, {{"model", "res://things/block.tscn"}});
    r.point("prop_model", "ghost", {128, 1, 0}, {{"model", "res://things/block.tscn"}, {"collision", "none"}});
    r.point("prop_model", "slab", {132, 0, 0}, {{"model", "res://things/slab.vcm"}, {"scale", "4"}});
    r.expect_ground({121, 5, 0}, 1);
    r.expect_ground({125, 5, 0}, 1.5);
    r.expect_ground({128, 5, 0}, 0);
    r.expect_ground({132.1, 5, 0.1}, 2);
    r.expect("ghost/Model/Mesh", "visible", true);

    r.point("prop_physics", "crate", {140, 2, 0},
            {{"model", "res://things/block.tscn"}, {"debris_scene", "res://things/block.tscn"}});
    r.point("prop_physics", "keg", {142, 1, 0}, {{"explosive", "1"}, {"fuse", "0.1"}, {"explosion_damage", "90"}});
    r.point("prop_physics", "vase", {150, 3, 0}, {{"impact_speed", "4"}, {"size", "8 8 8"}});
    r.point("prop_physics", "ball", {160, 0.5, 0});
    r.expect("crate", "position:y", 0.5, 0.05);
    r.expect("vase", "#broken", 1);
    r.expect("ball", "mass", 5);
    r.put({165, 0, 1.5});
    r.point("prop_physics", "box", {165, 0.5, 0});
    r.hold("W", 0.6);
    r.expect("box", "position:z", -1.5, 1);
    r.send("ball", "push", "0 320 0");
    r.wait(0.1);
    r.expect("ball", "position:y", 1.45, 0.25);
    r.send("keg", "take_damage", "10");
    r.expect("keg", "health", 20);
    r.send("keg", "take_damage", "25");
    r.wait(0.3);
    r.expect("crate", "#broken", 1);
    r.expect("Block", "position:x", 140, 0.3);
}

std::string messages(const std::vector<Problem>& problems) {
    std::string text;
    for (const Problem& problem : problems) text += problem.message + "\n";
    return text;
}

}  // namespace

TEST_CASE("each class does its job in a project that Godot has never opened", "[godot]") {
    Rehearsal r;
    const std::string physics = GENERATE("GodotPhysics3D", "Jolt Physics");
    CAPTURE(physics);
    r.folder.write("project.godot", "config_version=5\n[physics]\n3d/physics_engine=\"" + physics + "\"\n");
    r.point("info_player_start", "start", {5, 0, 5}, {}, {}, {0, -90, 0});
    r.wait(0.1);
    r.hold("W", 0.2);
    r.expect("player", "position", {6, 0, 5}, 0.15);
    for (const auto part : {doors, counting, rides, volumes, logic, own_scene, prefabs, props}) part(r);
    r.brush("env_reflection_probe", "mirror", {0, 20, 0}, {4, 2, 6}, {{"update", "always"}, {"interior", "1"}});
    r.expect("mirror", "size", {4, 2, 6});
    r.expect("mirror", "update_mode", 1);
    r.expect("mirror", "box_projection", true);

    // A node faces the way that the view shows, whichever key says so.
    int count = 0;
    for (const char* classname : {"light_spot", "info_teleport_destination", chest}) {
        for (const Properties& keys : std::initializer_list<Properties>{{},
                                                                        {{"angle", "30"}},
                                                                        {{"angle", "-1"}},
                                                                        {{"angle", "-2"}},
                                                                        {{"angles", "20 50 10"}},
                                                                        {{"mangle", "20 50 10"}}}) {
            const std::string name = fmt::format("turned{}", ++count);
            const NodeRef ref = r.point(classname, name, {0, 30, 0}, keys, {}, {-35, 70, 15});
            const Mat3 shown = rotation_from_angles(effective_angles(*r.document.map().node(ref).as<Entity>()));
            r.expect(name, "global_basis:z", json_of(shown[2]), 1e-4);
            r.expect(name, "global_basis:y", json_of(shown[1]), 1e-4);
        }
    }
    r.expect("turned3", "global_basis:z", {0, -1, 0});
    r.expect("turned6", "global_basis:z:y", -0.766);
    CHECK(messages(r.build().problems).empty());
    r.perform();
}

TEST_CASE("no text of a map is run as code, and no loop of outputs hangs the game", "[godot]") {
    Rehearsal r;
    add_chest(r.folder);
    r.folder.write("other.gd", "extends Node3D\n");
    r.point(chest, "chest", Vec3(0),
            {{"script", "res://other.gd"}, {"skin", "res://other.gd"}, {"coins", "1\nscript = null"}});
    const std::pair<const char*, const char*> refused[] = {{"set_script", "[null]"},
                                                           {"script", "[null]"},
                                                           {"call", "note"},
                                                           {"callv", R"(["note", []])"},
                                                           {"call_deferred", "note"},
                                                           {"propagate_call", "note"},
                                                           {"set", R"(["coins", 99])"},
                                                           {"set_indexed", R"(["script:source_code", "x"])"},
                                                           {"script:source_code", "x"},
                                                           {"emit_signal", "emptied"},
                                                           {"_secret", ""},
                                                           {"free", ""},
                                                           {"rpc", "note"},
                                                           {"set_meta", R"(["a", 1])"},
                                                           {"skin", "res://other.gd"},
                                                           {"greet", "Object(GDScript)"}};
    std::vector<std::string> warnings = {"outputs multiply in a loop", "root has no input",
                                         "chest2 has no output \"odd\""};
    for (const auto& [input, parameter] : refused) {
        r.send("chest", input, parameter);
        warnings.push_back(fmt::format("input \"{}\"", input));
    }
    r.send("/root", "kill");
    r.send("/root/level/Wiring", "units_per_meter", "1");
    r.expect("Wiring", "units_per_meter", 32);
    r.send("chest", "note", R"(Object(Node, "name": "x"))");
    r.expect("chest", "take_notes()", {R"(Object(Node, "name": "x"))"});
    r.expect("chest", "coins", 7);
    r.expect("chest", "script:resource_path", "res://things/chest.gd");
    r.point(chest, "chest2", Vec3(0), {}, {{"odd", "chest", "note"}});

    r.logic("logic_counter", "long", {{"max", "100"}}, {{"changed", "long", "add", "1"}});
    r.send("long", "add");
    r.wait(0.1);
    r.expect("long", "#hit_max", 1);
    r.brush("trigger_call", "echo", {0, 9, 0}, Vec3(1), {{"call_target", "!self"}, {"method", "trigger"}});
    r.logic("logic_relay", "storm", {}, Rehearsal::Outputs(20, {"triggered", "storm", "trigger"}));
    r.send("echo", "trigger");
    r.send("storm", "trigger");
    r.wait(0.1);
    r.expect("storm", "#triggered", 10000, 6000);
    CHECK(contains(messages(r.build().problems), "skin: Godot does not load res://other.gd"));
    r.perform({.warnings = warnings});
}

TEST_CASE("sounds, decals, glTF models and named scripts work once imported, and from an exported pack", "[godot]") {
    Rehearsal r;
    add_chest(r.folder);
    r.folder.write("things/base.gd", "class_name Thing extends Node3D\n@export var weight := 1\n");
    r.folder.write("things/chest.gd", "extends Thing\n");
    r.point(chest, "chest", Vec3(0), {{"weight", "4"}});
    r.expect("chest", "weight", 4);

    using namespace std::string_literals;
    r.folder.write("hum.wav",
                   "RIFF\x64\x1f\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x40\x1f\0\0\1\0\x08\0data\x40\x1f\0\0"s +
                       std::string(8000, '\x80'));
    r.point("env_sound", "hum", Vec3(0), {{"sound", "res://hum.wav"}, {"volume_db", "-6"}, {"loop_sound", "1"}});
    r.logic("logic_auto", "auto", {}, {{"map_spawn", "hum", "play"}});
    r.wait(0.05);
    r.expect("hum", "playing", true);
    r.expect("hum", "volume_db", -6);
    r.send("hum", "toggle");
    r.expect("hum", "playing", false);

    r.point("infodecal", "stain", Vec3(0), {{"material", "wall"}, {"size", "64 16 32"}});
    r.expect("stain", "texture_albedo:resource_path", "res://textures/wall.png");
    r.expect("stain", "size", {2, 0.5, 1});

    Workshop model;
    model.box(Vec3(-32), Vec3(32));
    must(save_any_map(model.document.map(), model.map_file(), r.folder / "cube.glb"));
    r.point("prop_model", "cube", {20, 1, 0}, {{"model", "res://cube.glb"}});
    r.expect_ground({20, 5, 0}, 2);
    r.expect("cube/Model", "scene_file_path", "res://cube.glb");
    doors(r);
    CHECK(messages(r.build().problems).empty());

    r.folder.write("export_presets.cfg", R"([preset.0]
name="Pack"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
binary_format/architecture="x86_64"
)");
    const Scratch shipped;
    REQUIRE(
        Process({godot_program(), "--headless", "--path", r.folder / "", "--export-pack", "Pack", shipped / "game.pck"},
                {}, shipped / "out", shipped / "err")
            .wait() == 0);
    r.perform({.pack = shipped / "game.pck"});
}

TEST_CASE("what cannot be built is reported once, and never stops the level from loading", "[godot]") {
    Rehearsal r;
    r.folder.write("game.tscn",
                   "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"maps/level.tscn\" id=\"1\"]\n[node "
                   "name=\"Game\" type=\"Node3D\"]\n");
    for (const char* name : {"ogre1", "ogre2"}) r.logic("monster_ogre", name, {{"health", "9"}});
    r.logic("res://gone.tscn", "gone");
    r.logic("res://game.tscn", "circle");
    r.logic("func_door", "flat");
    r.logic("logic_timer", "clock", {{"interval", "soon"}});
    r.logic("env_sound", "hum", {{"sound", "res://gone.wav"}});
    r.logic("prop_model", "prop", {{"model", "res://gone.glb"}});
    r.brush("func_wall", "wall", {0, 1, 9}, Vec3(2));
    const godot::BuildReport report = r.build();
    const std::string said = messages(report.problems);
    INFO(said);
    for (const char* part : {"\"monster_ogre\", so it is a marker that keeps its properties (and 1 more)",
                             "no res://gone.tscn", "res://game.tscn holds this level", "func_door needs brushes",
                             "interval: \"soon\" is not a number", "no res://gone.wav", "gone.glb", "\"func_wall\""})
        CHECK(contains(said, part));
    CHECK(report.problems.size() == 8);
    r.expect("ogre2", "get_class()", "Marker3D");
    r.expect("ogre2", "metadata/properties:health", "9");
    r.expect("clock", "interval", 1);
    r.expect_ground({0, 5, 9}, 2);
    r.perform();
}

TEST_CASE("the lit view has the defaults that the classes state") {
    const Project project = find_project({});
    for (const char* name : {"light", "light_spot"}) {
        const Light bare = read_light({Name(name)}).value();
        const Light full =
            read_light({.classname = Name(name), .properties = with_defaults(project.entity_class(Name(name)), {})})
                .value();
        CHECK(std::tie(bare.color, bare.energy, bare.range, bare.attenuation, bare.angle, bare.starts_on) ==
              std::tie(full.color, full.energy, full.range, full.attenuation, full.angle, full.starts_on));
    }
    const auto facts = [](const Environment& e) {
        return std::tuple(e.sun_basis, e.sun_color, e.sun_energy, e.sky_top, e.sky_horizon, e.sky_ground, e.fog_color);
    };
    CHECK((facts(read_environment({})) ==
           facts(read_environment(with_defaults(project.entity_class(Name("worldspawn")), {})))));
}

}  // namespace trowel::test
