#include "engine/commands/connections.h"
#include "tests/engine/export/workshop.h"

using namespace trowel;
using namespace trowel::test;

namespace {

/// The keys that the game gets for the prefab's entities, in an instance called "a" that is turned by a quarter.
std::vector<Properties> keys_in_instance(Workshop& shop, const Document& prefab) {
    shop.folder.write("room.gtm", saved_text(prefab.map()));
    add(shop.document, Instance{"res://room.gtm", {320, 0, 0}, {0, 90, 0}, "a"});
    std::vector<Properties> keys;
    for (const LevelEntity& entity : shop.level().entities)
        if (entity.node) keys.push_back(entity.node->as<Entity>()->properties);
    return keys;
}

}  // namespace

TEST_CASE("the doors of a turned instance slide and swing as they do in the prefab") {
    Workshop shop;
    Document prefab;
    for (const Entity& door : {Entity{.classname = Name("func_door"), .properties = {{"travel", "64 0 0"}}},
                               Entity{.classname = Name("func_door_rotating"), .properties = {{"hinge", "-32 0 0"}}},
                               Entity{.classname = Name("func_door")}})
        add_box(prefab, {{0, 0, 0}, {64, 96, 8}}, "wall", add(prefab, door));
    CHECK(keys_in_instance(shop, prefab) ==
          std::vector<Properties>{{{"travel", "0 0 -64"}}, {{"hinge", "0 0 32"}}, {}});
}

TEST_CASE("a script's own target and destination are names only if their types say so") {
    Workshop shop;
    shop.folder.write("exit.gd",
                      "extends Node3D\n@export var target: Vector3\n@export_file var destination: String\n"
                      "@export var probe: ShapeCast3D\n");
    shop.folder.write("exit.tscn", R"([gd_scene format=3]
[ext_resource type="Script" path="res://exit.gd" id="1"]
[node name="Exit" type="Node3D"]
script = ExtResource("1")
)");
    Properties keys = {{"target", "1 2 3"}, {"destination", "res://next.tscn"}, {"probe", "eye"}};
    Document prefab;
    const NodeRef door = add(prefab, Entity{.classname = Name("res://exit.tscn"), .properties = keys});
    keys["probe"] = "a-eye";
    CHECK(keys_in_instance(shop, prefab) == std::vector{keys});

    const NodeRef light = add(prefab, Entity{Name("light")});
    const Document in_project(prefab.map(), shop.map_file());
    CHECK(must(describe_link(in_project.map(), door, light)) == "probe");
}
