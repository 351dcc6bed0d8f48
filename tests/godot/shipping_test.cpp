#include <catch2/generators/catch_generators.hpp>

#include "engine/core/process.h"
#include "engine/export/collision.h"
#include "engine/formats/gtm/gtm.h"
#include "engine/geometry/brush.h"
#include "tests/godot/godot.h"

namespace trowel::test {
namespace {

namespace fs = std::filesystem;

/// Rays in map units, and what each should strike.
struct Shots {
    void add(const Vec3& from, const Vec3& to, const char* material, int mask = 1) {
        rays.push_back({json_of(from / 32.0), json_of(to / 32.0), mask});
        expected.push_back(material);
    }
    void down(double x, double z, const char* material, int mask = 1) { add({x, 300, z}, {x, -50, z}, material, mask); }

    Json rays = Json::array(), expected = Json::array();
};

Json walk_between(const Vec3& from, const Vec3& to) {
    return {json_of(from / 32.0), json_of(to / 32.0)};
}

bool ends_at(const Json& walk, const Vec3& place) {
    return near(vector_of(walk["end"]), place / 32.0, 0.6);
}

Finished build_project(const Path& project, bool check = false) {
    std::vector<std::string> arguments = {"build", "--all", project};
    if (check) arguments.emplace_back("--check");
    return run_program("trowel-cli", arguments);
}

}  // namespace

TEST_CASE("a ray tells the material that it strikes, and player clip lets bullets through", "[godot]") {
    GodotWorkshop shop;
    const bool is_jolt = GENERATE(false, true);
    CAPTURE(is_jolt);
    shop.folder.write("project.godot", std::string("config_version=5\n[physics]\n3d/physics_engine=") +
                                           (is_jolt ? "\"Jolt Physics\"\n" : "\"GodotPhysics3D\"\n"));
    shop.folder.write("trowel.json",
                      Json{{"cell_size", 256},
                           {"convex_collision", is_jolt},
                           {"world_layers", {1, 2}},
                           {"tool_layers", {{"Special/PlayerClip", {1}}, {"special/sky", Json::array()}}}}
                          .dump());
    constexpr int bullets = 2;
    Shots shots;
    shop.plain_box({-512, -16, -512}, {512, 0, 512});
    Brush block{box_brush({{0, 0, 0}, {64, 64, 64}}, Name("plain"))};
    block.shape.faces[2].material = Name("other");
    add(shop.document, block);
    shots.down(32, 32, "other");
    shots.down(63.9, 0.1, "other");
    shots.add({100, 63.9, 32}, {0, 63.9, 32}, "plain");
    shots.down(900, 900, "");

    // The weight passes a half in the middle of a triangle.
    Brush blend = mound({{128, 0, 0}, {256, 16, 128}}, 8, "plain", {{"blend_material", "other"}});
    auto extras = std::make_shared<FaceExtras>(*blend.shape.faces[2].extras);
    for (float& alpha : extras->displacement->alphas) alpha *= 0.8f;
    blend.shape.faces[2].extras = extras;
    add(shop.document, blend);
    const auto corner = [&](int k) { return blend.shape.vertices[blend.shape.indices_of(blend.shape.faces[2])[k]]; };
    for (const double share : {0.1, 0.6, 0.65, 0.9}) {
        const Vec3 at = glm::mix(corner(0), corner(1), share) + (corner(3) - corner(0)) * 0.4;
        shots.down(at.x, at.z, share < 0.625 ? "plain" : "other");
    }
    // The first two layers are equal at the middle. The third is missing, and so adds to the first.
    add(shop.document, hills({1024, 0, 0}, {{.material = Name("plain")}, {.material = Name("other")}}));
    for (const auto& [x, z, material] : {std::tuple(100, 100, "other"),
                                         {228, 100, "other"},
                                         {238, 100, "plain"},
                                         {400, 100, "plain"},
                                         {100, 500, "plain"}})
        shots.down(1024 + x, z, material);

    shop.box({-128, 0, 0}, {-64, 64, 64}, "special/playerclip");
    shots.down(-100, 32, "special/playerclip");
    shots.down(-100, 32, "plain", bullets);
    shop.box({-256, 0, 0}, {-192, 64, 64}, "special/clip");
    shots.down(-200, 32, "special/clip", bullets);
    shop.box({-384, 0, 0}, {-320, 64, 64}, "special/sky");
    shots.down(-350, 32, "plain", 0xFFFF);
    const NodeRef door = shop.entity("func_door");
    shop.box({0, 0, -128}, {64, 64, -64}, "other", door);
    shop.box({64, 0, -128}, {128, 64, -64}, "special/playerclip", door);
    shots.down(32, -100, "other", bullets);
    shots.down(100, -100, "special/playerclip");
    shots.down(100, -100, "plain", bullets);

    shop.folder.write("sign.mtl", "newmtl board\nKd 1 1 1\nnewmtl badge\nKd 1 0 0\n");
    shop.folder.write("sign.obj",
                      "mtllib sign.mtl\nv 0 1 0\nv 0 1 2\nv 2 1 0\nv 0 2 0\nv 0 2 0.5\nv 0.5 2 0\n"
                      "usemtl badge\nf 4 5 6\nusemtl board\nf 1 2 3\n");
    shop.entity("prop_model", {{"model", "res://sign.obj"}, {"collision", "trimesh"}, {"scale", "2"}}, {0, 0, 256});
    shop.entity("prop_model", {{"model", "res://sign.obj"}}, {256, 0, 256});
    shots.down(8, 264, "badge");
    shots.down(40, 296, "board");
    shots.down(260, 260, "board");

    shop.build();
    const Json answer = run_in_godot(
        shop.folder / "", "explore.gd",
        {{"scene", "res://maps/level.tscn"}, {"move", {300, 20, -70}}, {"rays", shots.rays}, {"drop", {1, 6, 1}}});
    CHECK(answer["rays"] == shots.expected);
    CHECK(answer["drop"] == "other");
}

TEST_CASE("Play's walker is stopped by player clip, and not by the clip for others", "[export]") {
    const ProjectSettings settings{
        .world_layers = {2},
        .tool_layers = {{"special/playerclip", {3}}, {"special/monsterclip", {4}}, {"special/clip", {5}}}};
    CHECK(player_mask(settings) == 0b10111);
}

TEST_CASE("an agent walks upstairs across cell borders after a rebuild", "[godot]") {
    GodotWorkshop shop;
    shop.folder.write("trowel.json", Json{{"cell_size", 128},
                                          {"navigation", true},
                                          {"navigation_ignores", {3}},
                                          {"tool_layers", {{"special/playerclip", {3}}}}}
                                         .dump());
    for (int x = -256; x < 768; x += 128) shop.plain_box({x, -16, -256}, {x + 128, 0, 256});
    shop.plain_box({448, 0, -64}, {640, 144, 64});
    // The only way to the stairs is through a door, a trigger and what stops only players.
    shop.plain_box({0, 0, -256}, {16, 128, -48});
    shop.plain_box({0, 0, 48}, {16, 128, 256});
    shop.plain_box({0, 0, -48}, {16, 128, 48}, shop.entity("func_door"));
    shop.box({-32, 0, -64}, {0, 128, 64}, "special/trigger", shop.entity("trigger_once"));
    shop.box({16, 0, -64}, {32, 128, 64}, "special/playerclip");
    shop.box({-160, 0, -256}, {-150, 128, -100}, "special/clip");
    shop.folder.write("post.obj", "v 0 0 0\nv 0 0 5\nv 0.3 0 0\nv 0.3 0 5\nv 0 9 0\nv 0 9 5\nf 1 2 5\nf 3 4 6\n");
    shop.entity("prop_model", {{"model", "res://post.obj"}}, {-160, 0, 96});

    const Vec3 top(560, 144, 0), past_clip(-80, 0, -220), past_prop(-80, 0, 220);
    const auto explore = [&] {
        shop.build();
        return run_in_godot(shop.folder / "", "explore.gd",
                            {{"scene", "res://maps/level.tscn"},
                             {"move", {40, 3, 0}},
                             {"walks",
                              {walk_between({-200, 0, 0}, top), walk_between({-220, 0, -220}, past_clip),
                               walk_between({-220, 0, 220}, past_prop)}}},
                            {.data = shop.folder / ".user"});
    };
    const Json before = explore()["walks"];
    CHECK_FALSE(ends_at(before[0], top));
    CHECK(ends_at(before[1], past_clip));
    CHECK(ends_at(before[2], past_prop));
    for (const int walk : {1, 2}) CHECK(before[walk]["length"] > 8);

    for (int step = 0; step < 8; ++step)
        shop.plain_box({192 + 32 * step, 0, -64}, {224 + 32 * step, 16 + 16 * step, 64});
    for (const bool was_kept : {false, true}) {
        const Json after = explore();
        INFO(after.dump());
        CHECK(after["was_kept"] == was_kept);
        CHECK(ends_at(after["walks"][0], top));
        CHECK(after["walks"][0]["length"] < 28);
    }
}

TEST_CASE("build --all builds a project's levels, and --check says which are out of date", "[cli]") {
    GodotWorkshop shop;
    const Path project = shop.folder / "";
    CHECK(contains(build_project(shop.folder / "textures").err, "has no project.godot"));
    CHECK(contains(build_project(project).err, "has no levels"));

    shop.plain_box(Vec3(0), Vec3(64));
    const auto save_as = [&](const char* name) {
        must(save_map(shop.document.map(), shop.folder.write(name, ""), Encoding::binary, Backup::none));
    };
    for (const char* name : {"maps/second.gtm", "maps/part.gtm", "prefabs/unused.gtm", "maps/autosave/second.1.gtm",
                             "old/draft.gtm", ".hidden/level.gtm"})
        save_as(name);
    shop.folder.write("old/.gdignore", "");
    shop.folder.write("maps/second.map", "What it was imported from.");
    shop.folder.write("maps/quake.map", "{\n\"classname\" \"worldspawn\"\n}\n");
    shop.folder.write("exit.gd", "extends Node3D\n@export var next: PackedScene\n");
    shop.folder.write("exit.tscn",
                      "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://exit.gd\" id=\"1\"]\n"
                      "[node name=\"Exit\" type=\"Node3D\"]\nscript = ExtResource(\"1\")\n");
    shop.entity("res://exit.tscn", {{"next", "res://maps/second.tscn"}});
    add(shop.document, Instance{.path = "part.gtm", .origin = Vec3(128)});
    shop.save();

    const Finished unbuilt = build_project(project, true);
    CHECK(unbuilt.status == 1);
    CHECK(contains(unbuilt.err, "second.gtm has not been built"));
    CHECK_FALSE(fs::exists(shop.folder / "maps/level.built"));
    const Finished built = build_project(project);
    INFO(built.err);
    CHECK(built.status == 0);
    CHECK_FALSE(contains(built.err, "warning"));
    const auto line = [&](const char* name) { return (shop.folder / "maps" / name).string() + "\n"; };
    CHECK(built.out == line("level.tscn") + line("quake.tscn") + line("second.tscn"));
    CHECK(build_project(project, true).status == 0);

    std::string windows;
    for (const char letter : must(read_file(shop.scene()))) (windows += letter == '\n' ? "\r" : "") += letter;
    must(write_file(shop.scene(), windows));
    CHECK(build_project(project, true).status == 0);

    // Only a prefab changes.
    must(save_map(new_map(), shop.folder / "maps/part.gtm", Encoding::binary, Backup::none));
    const Path cell = shop.folder / "maps/level.built/cell_0_0_0.scn";
    const std::string bytes = must(read_file(cell));
    const Finished stale = build_project(project, true);
    CHECK(stale.status == 1);
    CHECK(contains(stale.err, "level.tscn is out of date: building level.gtm would change cell_0_0_0.scn\n"));
    CHECK(contains(stale.err, "1 of 3 levels failed the check"));
    CHECK(must(read_file(cell)) == bytes);

    shop.folder.write("maps/broken.gtm", "{");
    const Finished partly = build_project(project);
    CHECK(partly.status == 1);
    CHECK(contains(partly.err, "1 of 4 levels could not be built"));
    CHECK(run_program("trowel-cli", {"build", "--check", shop.map_file()}).status == 0);
}

TEST_CASE("a fresh copy of the demo is built, exported as a pack and run with no source maps", "[godot]") {
    const Scratch scratch, shipped;
    const Path project = scratch / "demo", file = project / "maps/courtyard.gtm";
    fs::copy(data_folder() / "demo", project, fs::copy_options::recursive);
    scratch.write("demo/trowel.json", R"({"navigation": true})");
    scratch.write("demo/ogre.tscn", "[gd_scene format=3]\n[node name=\"Ogre\" type=\"Node3D\"]\n");
    scratch.write("demo/loot table.tres", "[gd_resource type=\"Curve\" format=3]\n[resource]\n");
    scratch.write("demo/menu.gd", "extends Node\nconst First := preload(\"maps/courtyard.tscn\")\n");
    scratch.write("demo/lines.json", "{}");
    scratch.write("demo/fade.gdshader", "shader_type spatial;\n");
    Document document(must(load_map(file)).map, file);
    add(document, Entity{Name("info_spawner"),
                         Vec3(0),
                         Vec3(0),
                         {{"scene", "res://ogre.tscn"},
                          {"loot", "res://loot table.tres"},
                          {"portrait", "res://textures/proto/grey.png"},
                          {"lines", "res://lines.json"},
                          {"look", "res://fade.gdshader"},
                          {"then", "menu.gd"}}});
    add_box(document, {{2000, 0, 0}, {2064, 64, 64}}, "wood/dark", add(document, Entity{Name("func_door")}));
    must(save_map(document.map(), file, Encoding::binary, Backup::none));
    REQUIRE(run_program("trowel-cli", {"bake", file, "--quality", "preview", "--texel-size", "128"}).status == 0);
    REQUIRE(build_project(project).status == 0);

    // Of Godot's ways to export, this one takes the least.
    scratch.write("demo/export_presets.cfg", R"([preset.0]
name="Pack"
platform="Linux"
runnable=true
export_filter="scenes"
export_files=PackedStringArray("res://maps/courtyard.tscn")
include_filter=""
exclude_filter=""
[preset.0.options]
binary_format/architecture="x86_64"
)");
    REQUIRE(Process({godot_program(), "--headless", "--path", project, "--export-pack", "Pack", shipped / "game.pck"},
                    {}, shipped / "out", shipped / "err")
                .wait() == 0);
    // Neither Godot's import nor another place on the disk makes it out of date.
    fs::rename(project, scratch / "moved");
    CHECK(build_project(scratch / "moved", true).status == 0);
    fs::remove_all(scratch / "moved");

    Shots shots;
    shots.down(2032, 32, "wood/dark");
    shots.down(100, 150, "stone/cobble");
    const Vec3 goal(0, 0, 700);
    const Json answer = run_in_godot(
        project, "explore.gd",
        {{"scene", "res://maps/courtyard.tscn"}, {"rays", shots.rays}, {"walks", {walk_between({100, 0, 150}, goal)}}},
        {.pack = shipped / "game.pck"});
    INFO(answer.dump());
    CHECK(answer["has_source"] == false);
    CHECK(answer["light_mapped"] >= 1);
    CHECK(answer["rays"] == shots.expected);
    CHECK(ends_at(answer["walks"][0], goal));
    CHECK(answer["loaded"] == Json{{"res://ogre.tscn", "PackedScene"},
                                   {"res://loot table.tres", "Curve"},
                                   {"res://lines.json", "JSON"},
                                   {"res://fade.gdshader", "Shader"},
                                   {"res://textures/proto/grey.png", "CompressedTexture2D"}});
}

}  // namespace trowel::test
