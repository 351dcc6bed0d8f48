#include <stb/stb_image_write.h>

#include "engine/export/godot/launch.h"
#include "tests/godot/godot.h"
#include "tests/gui/driver.h"

namespace trowel::test {
namespace {

/// Copies the demo into `project`, builds the villa there and has Godot import its images.
Path build_villa(const Path& project) {
    must(copy_missing_files(data_folder() / "demo", project));
    Path map = project / "maps/villa.gtm";
    const Finished built = run_program("trowel-cli", {"build", map});
    INFO(built.err);
    REQUIRE((built.status == 0 && !contains(built.err, "warning")));
    must(godot::import_assets(godot_program(), find_project(map)));
    return map;
}

void keep_for_manual(const Path& png, const std::string& name) {
    const Image image = must(read_image(png));
    const Path file = Path(TROWEL_SOURCE_DIR) / "docs/images" / (name + ".jpg");
    REQUIRE(stbi_write_jpg(file.c_str(), image.size.x, image.size.y, 4, image.pixels.data(), 88));
}

}  // namespace

TEST_CASE("a first start opens a copy of the demo with the first steps, and a later one neither", "[gui]") {
    Driver editor;
    editor.start_for_the_first_time("villa.gtm");
    CHECK(std::filesystem::exists(editor.folder / "data/trowel/demo/maps/villa.gtm"));
    editor.click_on("Got It");
    CHECK_FALSE(editor.shows("Got It"));
    editor.xdotool({"key", "ctrl+q"});
    REQUIRE(editor.finish() == 0);
    editor.settings = editor.stored_settings();
    editor.start();
    CHECK_FALSE(editor.shows("Got It"));
}

TEST_CASE("the demo does not stand in the way of work that a crash of the first start left", "[gui]") {
    Driver editor;
    editor.start_for_the_first_time("villa.gtm");
    editor.key("ctrl+n");
    editor.command("Add Box");
    editor.key("Return");
    REQUIRE(editor.title().starts_with("*Untitled"));
    editor.kill();
    editor.start_for_the_first_time("villa.gtm");
    editor.click_on("Recover");
    CHECK(editor.title().starts_with("*Untitled"));
}

TEST_CASE("in the villa, the button opens the door and the stairs lead to the terrace", "[godot]") {
    const Scratch scratch;
    const Path map = build_villa(scratch / "demo");
    CHECK(run_program("trowel-cli", {"check", map}).out.find("warning") == std::string::npos);
    // From the player start, round the fountain. The walker looks along -Z throughout, and covers 2.7 units a frame.
    constexpr std::pair<const char*, int> route[] = {
        {"W", 180}, {"A", 36}, {"W", 120}, {"S", 8},   {"D", 19}, {"E", 90}, {"A", 19}, {"W", 45},
        {"A", 75},  {"W", 60}, {"S", 6},   {"D", 220}, {"A", 15}, {"S", 90}, {"A", 70}, {"S", 40}};
    Json steps;
    for (const auto& [key, frames] : route) steps.push_back({{"key", key}, {"frames", frames}});
    const Json places = run_in_godot(scratch / "demo", "tour.gd",
                                     {{"scene", "res://maps/villa.tscn"},
                                      {"walker", data_folder() / "godot/walker.gd"},
                                      {"start", {0, 0, 0}},
                                      {"steps", steps}})["places"];
    INFO(places.dump());
    const Vec3 at_the_shut_door = vector_of(places.at(2)) * 32.0, at_last = vector_of(places.back()) * 32.0;
    CHECK(near(at_the_shut_door, {0, 16, 40}, 2));
    CHECK(std::abs(at_last.y - 144) < 1);
    CHECK(at_last.z > 64);
}

TEST_CASE("the manual's pictures are taken again", "[.screenshots]") {
    Driver editor;
    const Path map = build_villa(editor.folder / "Villa"), picture = editor.folder / "picture.png";
    const auto mark = must(load_map(map)).map.header().bookmarks.at("1");
    const Camera front{mark.position, mark.yaw, mark.pitch};
    const auto shoot = [&](const Path& file, const std::string& name) {
        REQUIRE(editor.screenshot(file, picture).status == 0);
        keep_for_manual(picture, name);
    };
    editor.settings = {.window_size = {1500, 860}, .show_grid = false, .show_edges = false, .lit = true};
    editor.camera = front;
    shoot(map, "editor");
    editor.settings = {.window_size = {1500, 860}, .pane_count = 4, .show_outliner = false, .textured_2d = false};
    editor.camera = {{470, 260, 520}, 0.74, -0.2, 1, {0, 170, 20}, 0.72};
    shoot(map, "panes");
    editor.settings = {.window_size = {1280, 720}};
    editor.camera = {{22, 15, 24}, 0.67, -0.38};
    shoot(editor.folder / "Villa/models/bench.vcm", "vcm");

    run_in_godot(editor.folder / "Villa", "photograph.gd",
                 {{"scene", "res://maps/villa.tscn"},
                  {"file", picture},
                  {"lit", true},
                  {"smooth", true},
                  {"width", 1500},
                  {"height", 700},
                  {"eye", json_of(Vec3(-370, 64, 590) / 32.0)},
                  {"angles", {0.11, -0.62, 0}},
                  {"fov", 46}},
                 {.display = editor.display()});
    keep_for_manual(picture, "godot");
}

}  // namespace trowel::test
