#include <catch2/generators/catch_generators.hpp>

#include "engine/export/godot/launch.h"
#include "engine/export/godot/new_project.h"
#include "tests/godot/godot.h"
#include "tests/gui/screen.h"

namespace trowel::test {
namespace {

Result<std::unique_ptr<godot::Game>> play(const GodotWorkshop& shop, const Vec3& eye) {
    return godot::Game::start(godot_program(), find_project(shop.map_file()), shop.scene(), {eye},
                              {"--headless", "--quiet", "--log-file", shop.folder / "godot.log"});
}

}  // namespace

TEST_CASE("Play starts at the camera, and a rebuild arrives with the player still in place", "[godot]") {
    GodotWorkshop shop;
    add_spy(shop.folder / "");
    shop.folder.write("hero.tscn", "[gd_scene format=3]\n[node name=\"Hero\" type=\"Node3D\" groups=[\"player\"]]\n");
    shop.folder.write(
        "game.tscn",
        "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://maps/level.tscn\" id=\"1\"]\n"
        "[ext_resource type=\"PackedScene\" path=\"res://hero.tscn\" id=\"2\"]\n[node name=\"Game\" type=\"Node3D\"]\n"
        "[node name=\"Level\" parent=\".\" instance=ExtResource(\"1\")]\n[node name=\"Star\" parent=\".\" "
        "instance=ExtResource(\"2\")]\n");
    const auto [settings, player] =
        GENERATE(table<const char*, const char*>({{"{}", "Walker"},
                                                  {R"({"player_scene": "res://hero.tscn"})", "Hero"},
                                                  {R"({"launch_scene": "res://game.tscn"})", "Star"}}));
    shop.folder.write("trowel.json", settings);
    shop.plain_box({0, -16, 0}, {128, 0, 128});
    shop.build();
    const auto game = must(play(shop, {64, 20, 32}));
    const auto stands_in = [&](double width) {
        const Json seen = spied(shop.folder / "");
        return !seen.is_null() && std::abs(seen["width"].get<double>() - width) < 1e-3 &&
               near(vector_of(seen["player"]), {2, 0, 1}, 0.02);
    };
    CAPTURE(settings);
    REQUIRE(eventually([&] { return stands_in(4); }));
    shop.plain_box({128, -16, 0}, {192, 0, 128});
    shop.build();
    CHECK(eventually([&] { return stands_in(6); }));
    CHECK(spied(shop.folder / "")["name"] == player);
    for (const Problem& problem : game->take_problems()) FAIL_CHECK(problem.message);
    CHECK(game->running());
}

TEST_CASE("Godot's errors come back with their place", "[godot]") {
    GodotWorkshop shop;
    shop.build();
    shop.folder.write("trowel.json", R"({"player_scene": "res://hero.tscn"})");
    CHECK(contains(refusal(play(shop, Vec3(0))), "player_scene: the project has no res://hero.tscn"));

    shop.folder.write("hero.gd",
                      "extends Node3D\nfunc _ready():\n\tget_tree().quit(3)\n\tvar none = null\n\tnone.jump()\n");
    shop.folder.write("hero.tscn",
                      "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://hero.gd\" id=\"1\"]\n"
                      "[node name=\"Hero\" type=\"Node3D\"]\nscript = ExtResource(\"1\")\n");
    const auto game = must(play(shop, Vec3(0)));
    REQUIRE(eventually([&] { return !game->running(); }));
    const std::vector<Problem> problems = game->take_problems();
    CHECK(problems.at(0).is_error);
    CHECK(contains(problems[0].message, "'jump'"));
    CHECK(contains(problems[0].message, "(res://hero.gd:5)"));
    CHECK(contains(problems.back().message, "ended with status 3"));
    CHECK(game->take_problems().empty());
}

TEST_CASE("a Godot that is missing or too old is refused, with advice", "[build]") {
    const Scratch scratch;
    const std::string missing = refusal(godot::find_godot(scratch / "godot"));
    CHECK(contains(missing, (scratch / "godot").string()));
    CHECK(contains(missing, "GODOT"));
    std::filesystem::permissions(scratch.write("godot", "#!/bin/sh\necho 3.5.stable\n"),
                                 std::filesystem::perms::owner_all);
    CHECK(contains(refusal(godot::find_godot(scratch / "godot")), "is not Godot 4"));
}

TEST_CASE("a new project builds without a warning, and never goes into a folder that is in use", "[build]") {
    const Scratch scratch;
    const Path map = must(godot::create_project(scratch / "My \"Game\"/"));
    CHECK(contains(must(read_file(scratch / "My \"Game\"/project.godot")), R"(config/name="My \"Game\"")"));
    CHECK(godot::build_scene(must(load_map(map)).map, map).problems.empty());

    scratch.write("used/notes.txt", "mine");
    CHECK(contains(refusal(godot::create_project(scratch / "used")), "already there"));
    CHECK(!std::filesystem::exists(scratch / "used/project.godot"));
}

}  // namespace trowel::test
