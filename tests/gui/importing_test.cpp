#include "tests/engine/formats/foreign_files.h"
#include "tests/gui/driver.h"

namespace trowel::test {

TEST_CASE("a .map opens with a report, is saved only as a .gtm, and takes in and gives out other files", "[gui]") {
    Driver editor;
    editor.folder.write("project.godot", "");
    const Path wad = editor.folder.write("art.wad", wad_of({"wall"}, palette_with(1)));
    const std::string text = map_entity("worldspawn", map_box(Vec3(0), Vec3(64)) + map_box(Vec3(8), Vec3(0)));
    const Path file = editor.folder.write("level.map", text);
    const auto appears = [&](const Path& name) { return eventually([&] { return exists(editor.folder / name); }); };
    editor.start(file);
    REQUIRE(eventually([&] { return editor.shows("Close the report"); }));
    editor.click_on("Close the report");

    for (const Path& other : {wad, file}) {
        editor.command("Import…");
        editor.enter(other);
    }
    REQUIRE(eventually([&] { return editor.shows("Close the report"); }));
    editor.command("Extract Used WAD Textures");
    CHECK(appears("textures/wall.png"));
    editor.command("Export…");
    editor.key("Return");
    REQUIRE(appears("level_export.map"));
    CHECK(all_of_kind<Brush>(must(load_any_map(editor.folder / "level_export.map")).map).size() == 2);

    editor.key("ctrl+s");
    editor.key("Return");
    REQUIRE(eventually([&] { return editor.title() == "level.gtm - Trowel"; }));
    CHECK(must(load_map(editor.folder / "level.gtm")).map.header().properties.at("wad") == "art.wad");
    CHECK(must(read_file(file)) == text);
}

}  // namespace trowel::test
