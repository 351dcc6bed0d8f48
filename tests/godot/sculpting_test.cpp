#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "engine/commands/painting.h"
#include "engine/core/text.h"
#include "engine/surfaces/open_seams.h"
#include "tests/godot/godot.h"
#include "tests/gui/driver.h"

namespace trowel::test {

TEST_CASE("a path is sculpted and painted over four sewn displacements, and Godot's rays find it and a terrain's hole",
          "[godot][gui][ground]") {
    GodotWorkshop shop;
    for (const double x : {-128, 0})
        for (const double z : {-128, 0}) shop.plain_box({x, -16, z}, {x + 128, 0, z + 128});
    Driver editor;
    editor.start(shop.save());
    const auto stroke = [&](const std::vector<Vec3>& path) {
        // In one go, since the editor never rests while a stroke is held.
        editor.point_at(editor.pixel_of(path[0]));
        std::vector<std::string> words = {"mousedown", "1"};
        for (const Vec3& point : path) {
            const Vec2 pixel = editor.pixel_of(point);
            words.insert(words.end(),
                         {"mousemove", short_number(pixel.x, 0), short_number(pixel.y, 0), "sleep", "0.1"});
        }
        words.insert(words.end(), {"mouseup", "1"});
        editor.act(words);
    };
    const auto set = [&](const char* field, const char* value) {
        editor.click_on(field);
        editor.enter(value);
    };
    const std::vector<Vec3> path = {{-96, 0, -48}, {0, 0, 0}, {96, 0, 48}};
    editor.key("ctrl+a");
    editor.key("shift+n");
    editor.key("n");
    set("Radius", "64");
    stroke(path);
    editor.command("Blend In Current Material");
    editor.key("p");
    set("Strength", "50");
    stroke(path);
    const Map sculpted = editor.save(shop.map_file());

    editor.command("New Terrain");
    set("Cells along X", "16");
    editor.click_on("Noise");
    editor.click_on("Create");
    const Map with_terrain = editor.save(shop.map_file());
    editor.xdotool({"key", "ctrl+q"});
    REQUIRE(editor.finish() == 0);

    CHECK(open_seams(sculpted).empty());
    std::vector<Vec3> middles;
    sculpted.for_each_below(sculpted.first_child(root), [&](NodeRef ref) {
        const Face& face = sculpted.node(ref).polygons()->faces[2];
        REQUIRE(face.displacement());
        CHECK(blend_of(face).material == Name("proto/grey"));
        CHECK(std::ranges::min(face.displacement()->alphas) == 0);
        for (uint32_t k = 0; k < 81; ++k) {
            if (const Vec3 point = displaced_point(sculpted, {ref, 2}, k); point.x == 0 && point.z == 0) {
                middles.push_back(point);
                CHECK(face.displacement()->alphas[k] > 0.5);
            }
        }
    });
    REQUIRE(middles == std::vector(4, middles.at(0)));
    CHECK(middles[0].y > 1);

    const CommandTable commands = headless_commands();
    Document document(with_terrain, shop.map_file());
    const NodeRef terrain = with_terrain.next_ref() - 1;
    REQUIRE(with_terrain.node(terrain).as<Terrain>());
    CHECK(with_terrain.node(terrain).bounds.size() == Vec3(512, 512, 4096));
    document.select({.objects = {terrain}});
    must(commands.run("move", document, {{"by", Vec3(1024, 0, 0)}}));
    must(commands.run("terrain.set_layer", document, {{"material", std::string("plain")}}));
    must(commands.run("sculpt.dab", document, {{"at", Vec3(1024, 0, 0)}, {"mode", std::string("holes")}}));
    must(commands.run("sculpt.dab", document, {{"at", Vec3(1100, 0, 200)}, {"distance", 90.0}}));
    must(commands.run("select.all", document));
    must(commands.run("blend.set", document, {{"material", std::string("other")}}));
    REQUIRE_FALSE(has_error(godot::build_scene(document.map(), shop.map_file()).problems));
    Json rays;
    for (const Vec3& start : {Vec3(0, 999, 0), Vec3(1105, 999, 211), Vec3(1030, 999, 5)})
        rays.push_back(json_of(start / 32.0));
    const Json hits =
        run_in_godot(shop.folder / "", "probe.gd", {{"scene", "res://maps/level.tscn"}, {"rays", rays}})["rays"];
    using Catch::Matchers::WithinAbs;
    CHECK_THAT(hits[0].get<double>(), WithinAbs(middles[0].y / 32, 1e-3));
    CHECK_THAT(hits[1].get<double>(),
               WithinAbs(document.map().node(terrain).as<Terrain>()->height_at({1105, 211}) / 32, 1e-3));
    CHECK(hits[2].is_null());
}

}  // namespace trowel::test
