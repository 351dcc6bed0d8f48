#include "engine/project/func_godot.h"

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "engine/export/godot/func_godot_values.h"
#include "engine/export/godot/ruled_body.h"
#include "engine/map/turning.h"
#include "engine/project/any_map.h"
#include "engine/project/func_godot_class.h"
#include "engine/project/model_library.h"
#include "tests/godot/func_godot_game.h"
#include "tests/godot/godot.h"

namespace trowel::test {
namespace {

std::string swapped(std::string text, std::string_view part, std::string_view other) {
    for (size_t at = 0; (at = text.find(part, at)) != text.npos; at += other.size())
        text.replace(at, part.size(), other);
    return text;
}

std::string typed_text_of(const Project& project, const Entity& entity) {
    std::vector<std::string> flaws;
    return godot::dictionary_text(godot::typed_properties(entity, project.entity_class(entity.classname), flaws));
}

TEST_CASE("FuncGodot's resources give the same settings and classes however they were saved", "[funcgodot]") {
    const std::string form = GENERATE("clean", "mark", "crlf", "cr", "upper case", "folder");
    CAPTURE(form);
    const std::string folder = form == "folder" ? "моя игра" : "game";
    const auto named = [&](const std::string& text) {
        return form == "upper case"
                   ? swapped(swapped(swapped(text, ".tres", ".TRES"), ".tscn", ".TSCN"), "crate.gd", "crate.GD")
                   : text;
    };
    Properties files;
    for (const auto& [path, text] : func_godot_game(folder))
        files[named(path)] = (form == "mark" ? "\xEF\xBB\xBF" : "") + swapped(named(text), "\n",
                                                                              form == "crlf" ? "\r\n"
                                                                              : form == "cr" ? "\r"
                                                                                             : "\n");
    const FuncGodotWorkshop shop(files);
    const Project project = shop.project();
    REQUIRE(project.problem.empty());
    CHECK(project.warnings.empty());

    const ProjectSettings& settings = project.settings;
    CHECK(settings.units_per_meter == 16);
    CHECK(settings.material_folder == "res://" + folder + "/looks");
    CHECK(settings.map_patterns.at("normal") == "%s_bumps");
    CHECK(settings.world_layers == std::vector{1, 3});
    CHECK(tool_material(settings, Name("hints/BLOCK")) == ToolMaterial::solid);
    CHECK(tool_material(settings, Name("special/water")) == ToolMaterial::none);
    CHECK(MaterialCatalog(project).describe(Name("WALL")).nearest);

    const EntityClass& lamp = project.entity_class(Name("light_spot"));
    CHECK_FALSE(lamp.built_in);
    CHECK_FALSE(lamp.key("light_energy"));
    CHECK(lamp.key("power")->help == "How \"strong\", in\ntwo lines: é");
    CHECK(lamp.key("tint")->fallback == "255 51 0");
    CHECK(lamp.key("spawnflags")->choices.at(2).on);
    CHECK(lamp.key("mode")->choices.at(1).label == "Blink");
    CHECK(lamp.box.min == Vec3(-2, -3, -1));
    CHECK(lamp.box.max == Vec3(5, 6, 4));
    CHECK(
        typed_text_of(project, {Name("light_spot"), {1, 2, 3}, {0, 180, 0}}) ==
        named(
            R"({"angle": 40.0, "cells": Vector2i(1, 2), "classname": "light_spot", "count": 3, "icon": "res://)" +
            folder +
            R"(/template.tres", "label": "", "lit": true, "mangle": Vector3(0, 0, 0), "mode": 7, "origin": "3 1 2", )"
            R"("power": 2.5, "side": "l", "spawnflags": 5, "tag": &"plain", "target": "", "targetname": "", "tint": Color(1, 0.2, 0, 1)})"));
    CHECK(project.entity_class(Name("crate")).outputs.at(0).name == "opened");
    CHECK(project.entity_class(Name("counter")).node_class == "Node");
    CHECK_FALSE(project.has_class(Name("Named")));
    CHECK(contains(must(godot::editor_side_script(project, "res://" + folder + "/counter.gd")), "if !true:\n"));
}

TEST_CASE("trowel.json keeps only what differs from FuncGodot's map settings", "[funcgodot]") {
    const FuncGodotWorkshop shop;
    Project project = shop.project();
    project.settings.group_hierarchy = false;
    must(save_settings(project));
    CHECK(Json::parse(must(read_file(project.settings_file()))) == Json{{"version", 1}, {"group_hierarchy", false}});

    shop.folder.write("game/settings.tres", swapped(func_godot_game().at("game/settings.tres"), "16.0", "64.0"));
    shop.folder.write("exported.fgd", "@PointClass = crate [ stale(string) ]");
    project = shop.project();
    CHECK(project.settings.units_per_meter == 64);
    CHECK_FALSE(project.settings.group_hierarchy);
    CHECK_FALSE(project.entity_class(Name("crate")).key("stale"));

    shop.folder.write("project.godot", "[func_godot]\n");
    CHECK(shop.project().func_godot->file == "res://game/settings.tres");
    shop.folder.write("project.godot", "");
    CHECK_FALSE(shop.project().func_godot);
    shop.folder.write("trowel.json", R"({"func_godot_settings": "res://game/settings.tres"})");
    CHECK(shop.project().settings.units_per_meter == 64);
    shop.folder.write("trowel.json",
                      R"({"func_godot_settings": "res://game/settings.tres", "entity_definitions": ""})");
    CHECK_FALSE(shop.project().has_class(Name("lift")));
}

TEST_CASE("damaged and endless FuncGodot resources are named", "[funcgodot]") {
    const FuncGodotWorkshop shop;
    const auto listing = [](const std::string& list) {
        return func_godot_resource("fgd_file", "base_fgd_files = [" + list + "]");
    };
    SECTION("settings stop the build") {
        shop.folder.write("game/settings.tres", swapped(func_godot_game().at("game/settings.tres"), "16.0", "0.0"));
        CHECK(contains(shop.project().problem, "settings.tres: units_per_meter"));
        CHECK(has_error(shop.problems()));
    }
    SECTION("and so does their loss") {
        shop.folder.write("game/settings.tres", "");
        CHECK(contains(shop.project().problem, "no .tres file has the id uid://cabc"));
    }
    SECTION("a class is left out") {
        shop.folder.write("game/zone.tres",
                          "[gd_resource type=\"Resource\"]\n[resource]\na = " + std::string(101, '['));
        const Project project = shop.project();
        CHECK(contains(project.warnings.at(0), "zone.tres: line 3: brackets go more than 100 deep"));
        CHECK(project.has_class(Name("lift")));
    }
    SECTION("circles end") {
        shop.folder.write(
            "game/named.tres",
            func_godot_resource("fgd_base_class", "base_classes = [<game/lamp.tres>, <game/named.tres>]"));
        shop.folder.write("game/solids.tres", listing("<game/all.tres>"));
        CHECK(shop.project().entity_class(Name("light_spot")).key("count"));
    }
    SECTION("what multiplies is refused") {
        shop.folder.write("game/solids.tres", listing("<0.tres>"));
        for (int at = 0; at < 30; ++at)
            shop.folder.write(fmt::format("{}.tres", at),
                              listing(fmt::format("<{0}.tres>, <{0}.tres>{1}", at + 1, std::string(8000, ','))));
        CHECK(contains(shop.project().problem, "more than 300,000 keys and bases"));
    }
}

TEST_CASE("an imported entity faces as its FuncGodot class's defaults say, and keeps its cone when it is turned",
          "[funcgodot]") {
    const FuncGodotWorkshop shop;
    const Path file = shop.folder.write(
        "maps/old.map", "{\n\"classname\" \"worldspawn\"\n}\n{\n\"classname\" \"light_spot\"\n\"angle\" \"20\"\n}\n");
    const Map map = must(load_any_map(file)).map;
    Entity lamp = *map.node(map.first_child(map.first_child(root))).as<Entity>();
    CHECK(effective_angles(lamp) == Vec3(0, 270, 0));
    const Project project = shop.project();
    const ShownModel shown = shown_model(lamp, project).value();
    CHECK(shown.path == "res://game/lamp.glb");
    CHECK(near(shown.transform.linear[0], {4, 0, 0}));

    set_angles(lamp, {-30, 190, 0});
    const Properties keys = func_godot_keys(lamp, project.entity_class(lamp.classname));
    CHECK(keys.at("angle") == "20");
    CHECK(effective_angles({.classname = lamp.classname, .properties = keys}) == Vec3(-30, 190, 0));
}

TEST_CASE("an image gets a copy of the material template, with the maps that the patterns name", "[funcgodot]") {
    FuncGodotWorkshop shop;
    shop.write_image("textures/wall_bumps.png", {4, 4}, {128, 128, 255});
    shop.box({0, 0, 0}, {64, 64, 64}, "Wall");
    const auto built = [&] {
        REQUIRE(godot::build_scene(shop.document.map(), shop.map_file()).problems.empty());
        return must(
            read_text_resource(shop.folder / "maps/level.built" / (godot::file_stem("Wall", "Wall") + ".tres")));
    };
    TextResource material = built();
    CHECK(material.number("metallic_specular", 0) == 0.25);
    CHECK(material.external_path("albedo_texture") == "res://textures/wall.png");
    CHECK(material.external_path("normal_texture") == "res://textures/wall_bumps.png");
    CHECK(material.flag("normal_enabled"));
    CHECK(std::ranges::count(MaterialCatalog(shop.project()).names(), Name("wall_bumps")) == 0);

    const std::string shaded =
        "[gd_resource type=\"ShaderMaterial\"]\n[ext_resource type=\"Shader\" path=\"toon.gdshader\" id=\"1\"]\n"
        "[ext_resource type=\"Texture2D\" path=\"res://textures/floor.png\" id=\"2\"]\n[resource]\nshader = "
        "ExtResource(\"1\")\n";
    shop.folder.write("game/template.tres", shaded);
    shop.folder.write("trowel.json", R"({"uniform_patterns": {"dents": "%s_bumps"}})");
    material = built();
    CHECK(material.external_path("shader") == "res://game/toon.gdshader");
    CHECK(material.external_path("shader_parameter/paint") == "res://textures/wall.png");
    CHECK(material.external_path("shader_parameter/dents") == "res://textures/wall_bumps.png");

    // Only the project's uniform sets the size.
    for (const auto& [uniform, size] : {std::pair("paint", Vec2(64)), {"base", Vec2(128, 32)}}) {
        shop.folder.write("game/looks/wall.tres",
                          fmt::format("{}shader_parameter/{} = ExtResource(\"2\")\n", shaded, uniform));
        CHECK(MaterialCatalog(shop.project()).describe(Name("wall")).texture_size == size);
    }
}

TEST_CASE("a solid class's rules place its node, and its keys smooth it and remove its inner faces", "[funcgodot]") {
    FuncGodotWorkshop shop;
    const NodeRef pool = shop.entity(
        "lift", {{"origin", "1 2 3"}, {"_cull_interior_faces", "1"}, {"_phong", "1"}, {"_phong_angle", "90"}});
    shop.box({0, 0, 0}, {16, 16, 16}, "glass", pool);
    shop.box({16, 0, 0}, {32, 16, 16}, "glass", pool);
    shop.box({32, 0, 0}, {96, 16, 16}, "wall", pool);
    const Level level = shop.level();
    const LevelEntity& entity = level.entities.back();
    const Vec3 origins[] = {{32, 8, 8}, {2, 3, 1}, {50, 11, 9}, {7, 7, 7}, {48, 8, 8}, {0, 0, 0}, {96, 16, 16}};
    for (int type = 0; type < 7; ++type)
        CHECK(godot::ruled_origin(level, entity, {.pivot = static_cast<BodyRules::Pivot>(type)}, Vec3(7)) ==
              origins[type]);

    const godot::RuledBody body = godot::ruled_body(level, entity, whole_pieces(entity), Vec3(0), "entity_1_lift");
    CHECK(body.batches.at(0).patches.size() == 10);
    CHECK(body.batches.at(1).patches.size() == 6);
    for (const GameVertex& vertex : body.batches[0].vertices)
        if (vertex.position == glm::vec3(0)) CHECK(near(vertex.normal, glm::normalize(Vec3(-1)), 1e-6));
}

TEST_CASE("a FuncGodot game's scripts run in Godot, with no add-on", "[godot][funcgodot]") {
    FuncGodotWorkshop shop;
    for (const char* name : {"game/looks/stone.tres", "game/looks/moss.tres"})
        shop.folder.write(name, "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\n");
    const NodeRef lift = shop.entity("lift", {{"rise", "2.5"}});
    const NodeRef cellar = shop.layer({.name = "Wet cellar"});
    const NodeRef room = add(shop.document, Group{.name = "Unnamed"}, cellar);
    add(shop.document,
        Entity{.classname = Name("light_spot"),
               .origin = {16, 32, 48},
               .properties = {{"label", "%Spot"},
                              {"angle_", "20"},
                              {"count", "9.9"},
                              {"lit", "0"},
                              {"tint", "0 255 0"},
                              {"mode", "4"},
                              {"cells", "7 8"},
                              {"tag", "a\"b"},
                              {"target", "%Other"},
                              {"extra", "12"}}},
        room);
    add(shop.document,
        Entity{.classname = Name("crate"),
               .angles = {0, 90, 0},
               .properties = {{"nick", "loot"}, {"coins", "12"}, {"scale", "1.5"}, {"secret", "key"}, {"visible", "0"}},
               .outputs = {{.output = "opened", .target = "tally", .input = "hit"}}},
        cellar);
    shop.entity("counter", {{"limit", "6"}, {"targetname", "tally"}});
    shop.box({0, 0, 0}, {16, 16, 16}, "hints/gone", shop.entity("zone"));
    shop.box({160, 16, 0}, {192, 32, 16}, "stone", lift);
    shop.box({160, 64, 0}, {192, 80, 16}, "moss", lift);
    shop.box({-64, -48, -64}, {0, -32, 64}, "hints/block");
    shop.box({32, -16, -64}, {96, 0, 64}, "moss", shop.entity("trim"));
    shop.box({-64, -16, -64}, {0, 0, 64}, "stone");
    shop.box({-64, -80, -64}, {0, -64, 64}, "special/playerclip");
    shop.folder.write("trowel.json", R"({"usual_tool_materials": true, "tool_layers": {"special/playerclip": [2]}})");
    const godot::BuildReport report = godot::build_scene(shop.document.map(), shop.map_file());
    CHECK(report.problems.empty());

    const TextResource scene = must(read_text_resource(report.scene));
    // Only a class's default names it.
    CHECK(std::ranges::count(scene.external_paths, "res://game/template.tres", &Properties::value_type::second) == 1);
    // A scene that inherits this one would save any other form of a place as an override.
    for (const TextSection& node : scene.nodes)
        if (node.values.contains("metadata/classname")) CHECK(node.values.contains("transform"));

    Properties expected;
    const auto expect = [&](std::string_view path, std::initializer_list<std::pair<const char*, const char*>> facts) {
        for (const auto& [member, value] : facts) expected[fmt::format("get_node('{}').{}", path, member)] = value;
    };
    expect("%Spot", {{"calls", R"x(["apply in group_4 at (1.0, 2.0, 3.0)", "complete", "ready"])x"},
                     {"get_node('../../../layer_3_Wet_cellar/group_4/Halo').get_class()", R"("Node3D")"},
                     {"get_groups()", R"(Array[StringName]([&"lamps"]))"},
                     {"spot_angle", "20.0"},
                     {"got.count", "9"},
                     {"got.lit", "false"},
                     {"got.tint", "Color(0, 1, 0, 1)"},
                     {"got.mode", "4"},
                     {"got.cells", "Vector2i(7, 8)"},
                     {"got.tag", R"(&"a\"b")"},
                     {"got.target", R"(NodePath("%Other"))"},
                     {"got.extra", R"("12")"},
                     {"got._tb_group", R"("4")"},
                     {"got.power", "2.5"}});
    expect("FuncGodotMap/layer_3_Wet_cellar/entity_loot",
           {{"calls", R"(["enter with 12", "apply", "ready", "complete"])"},
            {"secret", R"(&"key")"},
            {"visible", "false"},
            {"func_godot_properties.angle", "270.0"},
            {"scale", "Vector3(3, 3, 3)"},
            {"basis.z.round()", "Vector3(3, 0, 0)"}});
    expect("FuncGodotMap/entity_4_counter", {{"limit", "6"}, {"hits", "1"}, {"get_class()", R"("Node")"}});
    expect("FuncGodotMap/entity_5_zone",
           {{"get_child_count()", "1"}, {"get_child(0).name", R"(&"entity_5_brush_0_collision_shape")"}});
    expect("FuncGodotMap/entity_1_lift",
           {{"calls", R"(["rise 2.5", "lift"])"},
            {"position", "Vector3(10, 1, 0)"},
            {"collision_layer", "8"},
            {"collision_mask", "0"},
            {"get_node('entity_1_mesh_instance').cast_shadow", "0"},
            {"get_child(0).layers", "2"},
            {"get_meta('func_godot_mesh_data').collision_shape_to_face_indices_map.entity_1_brush_1_collision_shape",
             "PackedInt32Array(12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23)"}});
    expect("FuncGodotMap/entity_0_worldspawn",
           {{"collision_layer", "5"},
            {"get_node('Layers_2').collision_layer", "2"},
            {"get_child(1).shape.get_faces().size()", "108"},
            {"get_meta('func_godot_mesh_data').texture_names", R"(Array[StringName]([&"moss", &"stone"]))"},
            {"get_meta('func_godot_mesh_data').vertices.size()", "72"},
            {"get_meta('func_godot_mesh_data').textures[hit.face_index]", "1"},
            {"get_meta('func_godot_mesh_data').normals[hit.face_index]", "Vector3(0, 1, 0)"},
            {"get_meta('func_godot_mesh_data').positions[hit.face_index].y", "0.0"}});
    Json request = {{"scene", "res://maps/level.tscn"}, {"ray", {-1, 5, 2}}};
    for (const auto& [expression, value] : expected) request["expressions"].push_back(expression);
    const Json answer = run_in_godot(shop.folder / "", "func_godot.gd", request);
    for (const auto& [expression, value] : expected) {
        CAPTURE(expression);
        CHECK(answer.at(expression) == value);
    }
}

}  // namespace
}  // namespace trowel::test
