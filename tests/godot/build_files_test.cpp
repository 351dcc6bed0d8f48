// Which files a build writes, keeps and removes.

#include "tests/godot/godot.h"

namespace trowel::test {
namespace {

namespace fs = std::filesystem;

std::map<Path, std::string> built_files(const GodotWorkshop& shop) {
    std::map<Path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(shop.folder / "maps"))
        if (entry.is_regular_file())
            files[entry.path().lexically_relative(shop.folder / "maps")] = must(read_file(entry));
    return files;
}

}  // namespace

TEST_CASE("the same map gives the same bytes, and a small edit rewrites only its cell", "[build]") {
    GodotWorkshop shop, twin;
    for (GodotWorkshop* each : {&shop, &twin}) {
        each->folder.write("trowel.json", R"({"lightmap_uv2": true})");
        for (int k = 0; k < 12; ++k) each->box({k * 1024, 0, 0}, {k * 1024 + 64, 64, 64}, k % 2 ? "wall" : "absent");
        add(each->document, mound({{0, 0, 128}, {64, 8, 192}}, 8, "wall", {{"blend_material", "floor"}}));
        add(each->document, hills({0, -512, 0}, {{Name("floor")}}));
        each->plain_box({0, 128, 0}, {32, 160, 32}, each->entity("func_door"));
        each->build();
    }
    const auto before = built_files(shop);
    CHECK((before == built_files(twin)));
    const auto time = fs::last_write_time(shop.scene());
    CHECK(shop.build().written == 0);

    shop.box({4096, 128, 0}, {4128, 160, 32});
    CHECK(shop.build().written == 1);
    std::vector<Path> changed;
    for (const auto& [name, content] : built_files(shop))
        if (before.at(name) != content) changed.push_back(name);
    CHECK(changed == std::vector<Path>{"level.built/cell_2_0_0.scn", "level.built/manifest.txt"});
    CHECK(fs::last_write_time(shop.scene()) == time);
}

TEST_CASE("groups and omitted layers leave no trace", "[build]") {
    GodotWorkshop plain, grouped;
    plain.plain_box({0, 0, 0}, {32, 32, 32});
    plain.plain_box({32, 0, 0}, {64, 32, 32});
    const NodeRef outer = add(grouped.document, Group{.name = "Outer"});
    grouped.plain_box({0, 0, 0}, {32, 32, 32}, outer);
    grouped.plain_box({32, 0, 0}, {64, 32, 32}, add(grouped.document, Group{.name = "Inner"}, outer));
    const NodeRef notes =
        add(grouped.document, Group{.name = "Notes"}, grouped.layer({.name = "Omitted", .omit_from_export = true}));
    grouped.box({64, 0, 0}, {96, 32, 32}, "wall", add(grouped.document, Group{.name = "Deeper"}, notes));
    add(grouped.document, Entity{.classname = Name("light")}, notes);
    plain.build();
    grouped.build();
    CHECK((built_files(plain) == built_files(grouped)));
}

TEST_CASE("a build removes its own leftovers, and nobody else's files", "[build]") {
    GodotWorkshop shop;
    shop.plain_box({0, 0, 0}, {32, 32, 32});
    for (const double x : {2048, 4096}) shop.plain_box({x, 0, 0}, {x + 32, 32, 32});
    shop.build();
    const Path notes = shop.folder.write("maps/level.built/cell_9_9_9.scn", "mine");
    const Path edited = shop.folder.write("maps/level.built/cell_2_0_0.scn", "edited");
    shop.document.undo();
    shop.document.undo();
    CHECK(shop.build().removed == 1);
    CHECK(!fs::exists(shop.folder / "maps/level.built/cell_1_0_0.scn"));
    CHECK(must(read_file(notes)) == "mine");
    CHECK(must(read_file(edited)) == "edited");
}

TEST_CASE("a scene that no build wrote is refused, and changes to a built one are kept aside", "[build]") {
    GodotWorkshop shop;
    shop.plain_box({0, 0, 0}, {32, 32, 32});
    const std::string own = "[gd_scene format=3]\n[node name=\"Mine\" type=\"Node3D\"]\n";
    shop.folder.write("maps/level.tscn", own);
    const Finished refused = run_program("trowel-cli", {"build", shop.save()});
    CHECK(refused.status == 1);
    CHECK(contains(refused.err, "level.tscn was not built by Trowel"));
    CHECK(must(read_file(shop.scene())) == own);
    CHECK(!fs::exists(shop.folder / "maps/level.built"));

    fs::remove(shop.scene());
    shop.build();
    for (const char* backup : {"maps/level.tscn.bak", "maps/level.tscn.2.bak"}) {
        std::string edited = must(read_file(shop.scene())) + "; " + backup;
        edited.replace(0, edited.find('\n'), "[gd_scene format=3 uid=\"uid://b1\"]");
        shop.folder.write("maps/level.tscn", edited);
        CHECK(contains(shop.build().problems.at(0).message, "was changed after it was built"));
        CHECK(must(read_file(shop.folder / backup)) == edited);
        CHECK(must(read_file(shop.scene())).starts_with("[gd_scene format=3 uid=\"uid://b1\"]\n"));
    }
    CHECK(shop.build().problems.empty());
}

TEST_CASE("build writes where --out says, as long as that is in the project", "[build][cli]") {
    GodotWorkshop shop;
    shop.plain_box({0, 0, 0}, {32, 32, 32});
    const Scratch outside;
    const auto build = [](const Path& map, const Path& scene) {
        return run_program("trowel-cli", {"build", map, "--out", scene});
    };
    CHECK(build(shop.save(), shop.folder / "level.scn").status == 2);
    CHECK(contains(build(shop.map_file(), outside / "level.tscn").err, "not inside a Godot project"));
    outside.write("other/project.godot", "");
    CHECK(contains(build(shop.map_file(), outside / "other/level.tscn").err, "outside the map's own project"));

    fs::copy(shop.map_file(), outside / "loose.gtm");
    const Finished run = build(outside / "loose.gtm", shop.folder / "new folder/é \"1\".tscn");
    CHECK(run.status == 0);
    const Json answer = run_in_godot(shop.folder / "", "probe.gd", {{"scene", "res://new folder/é \"1\".tscn"}});
    CHECK(answer["nodes"]["World/cell_0_0_0/Mesh"]["surfaces"][0]["material"] == "res://textures/plain.tres");
}

TEST_CASE("an error in a build names its node and leaves the last build alone", "[build]") {
    GodotWorkshop shop;
    shop.plain_box({0, 0, 0}, {32, 32, 32});
    shop.build();
    const auto before = built_files(shop);
    const NodeRef loop = add(shop.document, Instance{.path = "level.gtm"});
    const godot::BuildReport report = godot::build_scene(shop.document.map(), shop.map_file());
    REQUIRE(has_error(report.problems));
    CHECK(report.problems.back().node == loop);
    CHECK((built_files(shop) == before));
}

}  // namespace trowel::test
