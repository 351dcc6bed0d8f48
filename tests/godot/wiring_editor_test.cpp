// Entities in the real editor, and what it has built of them in real Godot.

#include "engine/commands/subtrees.h"
#include "engine/map/entity_rules.h"
#include "tests/godot/godot.h"
#include "tests/gui/driver.h"

namespace trowel::test {

TEST_CASE("a trigger and a door are placed and wired with the mouse, and in Godot the player opens the door",
          "[gui][godot]") {
    GodotWorkshop shop;
    shop.plain_box({-256, -16, -1024}, {256, 0, 256});
    shop.plain_box({-48, 0, -168}, {48, 96, -160});
    Driver editor;
    editor.start(shop.save());

    editor.click_on("Entities");
    editor.click_on("Search entities");
    editor.enter("trigger_once");
    editor.drag(editor.widget("trigger_once"), editor.pixel_of({0, 0, 64}));
    const Vec2 door = editor.pixel_of({0, 64, -160});
    editor.click(door);
    editor.key("o");
    editor.enter("func_door");
    editor.drag(editor.pixel_of({0, 112, -164}), editor.pixel_of({0, 144, -164}));
    editor.click_on("value of speed");
    editor.enter("8");

    editor.click(editor.pixel_of({0, 64, 64}));
    editor.key("l");
    editor.click(door);
    editor.click_on("Delay");
    editor.enter("0.1");
    editor.key("Escape");
    // The name is still being typed when the selection changes.
    editor.click(door);
    editor.click_on("Keys");
    editor.click_on("value of targetname");
    editor.act({"type", "gate"});
    editor.click(editor.pixel_of({0, 64, 64}));
    editor.key("Escape");
    editor.key("ctrl+1");
    editor.click_on("Raw");
    editor.click_on("New key");
    editor.enter("message\tOpen up");

    const Map map = editor.save(shop.map_file());
    const std::vector<NodeRef> objects = children_of(map, map.first_child(root));
    REQUIRE(objects.size() == 3);
    CHECK(keys_of(map, objects[1]).empty());
    CHECK(keys_of(map, objects[2]) == Properties{{"speed", "8"}, {"targetname", "gate"}, {"travel", "0 96 0"}});
    const Output output = map.node(objects[1]).as<Entity>()->outputs.at(0);
    CHECK(std::tie(output.output, output.target, output.input, output.delay) ==
          std::tuple("triggered", "gate", "open", 0.1));
    CHECK(property(map.header().properties, "message") == "Open up");

    editor.key("F9");
    REQUIRE(eventually([&] { return std::filesystem::exists(shop.scene()); }));
    editor.act({"mousemove", "0", "0"});
    const Json answer = run_in_godot(shop.folder / "", "walk_in.gd",
                                     {{"scene", "res://maps/level.tscn"},
                                      {"walker", data_folder() / "godot/walker.gd"},
                                      {"watched", "gate"},
                                      {"start", {0, 0.1, 6}},
                                      {"frames", 200}});
    CHECK(near(vector_of(answer["before"]), Vec3(0, 48, -164) / 32.0, 1e-3));
    CHECK(near(vector_of(answer["after"]), Vec3(0, 144, -164) / 32.0, 1e-3));
    CHECK(vector_of(answer["walker"]).z < -6);
}

TEST_CASE("the inspector edits several scenes at once, and follows their script as it changes", "[gui]") {
    Workshop shop;
    shop.folder.write("lamp.gd", "extends Node3D\nsignal lit\n@export var power := 2.0\nfunc dim() -> void:\n\tpass\n");
    shop.folder.write("lamp.tscn", R"scene([gd_scene format=3]
[ext_resource type="Script" path="res://lamp.gd" id="1"]
[node name="Lamp" type="Node3D"]
script = ExtResource("1")
)scene");
    shop.entity("res://lamp.tscn", {{"power", "5"}, {"mine", "kept"}}, {-64, 0, 0});
    shop.entity("res://lamp.tscn", {{"targetname", "second"}}, {64, 0, 0});
    Driver editor;
    editor.start(shop.save());
    editor.key("ctrl+a");
    const Vec2 power = editor.widget("value of power");
    editor.drag(power, power + Vec2(30, 0));
    editor.click_on("Rotation Y");
    editor.enter("90/2");

    shop.folder.write("lamp.gd", must(read_file(shop.folder / "lamp.gd")) + "@export var warm := false\n");
    int wiggle = 0;
    REQUIRE(eventually([&] { return editor.point_at(power + Vec2(++wiggle % 2, 0)), editor.shows("value of warm"); }));
    editor.click_on("value of warm");
    editor.click_on("Outputs");
    editor.click_on("Add Output…");
    editor.enter("sec");
    editor.click_on("Duplicate the output");
    editor.click_on("Input", -1);
    editor.enter("hi");

    const Map map = editor.save(shop.map_file());
    const std::vector<NodeRef> lamps = children_of(map, map.first_child(root));
    CHECK(keys_of(map, lamps.at(0)) == Properties{{"mine", "kept"}, {"power", "6"}, {"warm", "1"}});
    CHECK(keys_of(map, lamps.at(1)) == Properties{{"power", "3"}, {"targetname", "second"}, {"warm", "1"}});
    for (const NodeRef ref : lamps) {
        const Entity& lamp = *map.node(ref).as<Entity>();
        CHECK(lamp.angles == Vec3(0, 45, 0));
        REQUIRE(lamp.outputs.size() == 2);
        CHECK(lamp.outputs[0].output + lamp.outputs[0].target + lamp.outputs[0].input == "litseconddim");
        CHECK(lamp.outputs[1].input == "hide");
    }
}

}  // namespace trowel::test
