#include <fmt/format.h>

#include <algorithm>

#include "engine/core/process.h"
#include "engine/core/text.h"
#include "engine/export/godot/launch.h"
#include "engine/export/godot/output_files.h"
#include "engine/formats/gtm/gtm.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {

double time_godot_build(const Table& table, const Path& file) {
    const Path project = file.parent_path() / "godot", scene = project / "level.tscn", note = project / "note";
    std::filesystem::create_directories(project);
    checked(write_file(project / "project.godot", "config_version=5\n"));
    const auto run = [&](const std::vector<std::string>& command) {
        if (Process(command, {}, note, project / "errors").wait() != 0)
            throw std::runtime_error(command[0] + " failed: " + checked(read_file(project / "errors")));
    };
    const auto build = [&] { run({installed_program("trowel-cli"), "build", file, "--out", scene}); };
    const auto clean = [&] {
        std::filesystem::remove(scene);
        std::filesystem::remove_all(godot::data_folder_of(scene));
    };
    const double building = milliseconds(build, clean, 3);
    build();

    const Path program = checked(godot::find_godot(""));
    std::array<double, 3> loads{};
    for (double& load : loads) {
        run({program, "--headless", "--no-header", "--path", project, "--script",
             Path(TROWEL_SOURCE_DIR) / "tests/bench/load_scene.gd", "--", "res://level.tscn"});
        load = parse_number(trim(checked(read_file(note)))).value();
    }
    std::ranges::sort(loads);
    clean();
    table.add("Godot: trowel-cli build, from nothing", building);
    table.add("Godot: load it and add it to the tree", loads[1]);
    table.add("Build for Godot and load there, against FuncGodot", building + loads[1],
              {.figures = {{1000, 440}, {10000, 4120}, {100000, 44900}}, .target = 10, .from = 10000});
    return building + loads[1];
}

void time_game(const Table& table, const Path& folder, uint64_t) {
    Document document;
    EditBuilder builder(document.map());
    constexpr int count = 10000;
    constexpr std::pair<const char*, const char*> kinds[] = {
        {"light", "switched"},      {"logic_relay", "triggered"}, {"logic_counter", "changed"},
        {"path_corner", "reached"}, {"logic_branch", "on_true"},  {"light_spot", "switched"},
        {"logic_timer", "timer"},   {"env_sound", "finished"},    {"trigger_multiple", "triggered"},
        {"func_door", "opened"}};
    for (int k = 0; k < count; ++k) {
        const Vec3 at = Vec3(glm::ivec3(k % 100, 0, k / 100)) * 128.0;
        const auto [classname, output] = kinds[k % std::size(kinds)];
        const NodeRef entity =
            builder.add({.content = Entity{Name(classname),
                                           at,
                                           Vec3(0),
                                           {{"targetname", fmt::format("thing{}", k)}},
                                           {{output, fmt::format("thing{}", (k + 1) % count), "toggle"}}}},
                        document.map().first_child(root));
        if (k % std::size(kinds) >= 8)
            builder.add({.content = Brush{box_brush({at, at + 64.0}, Name("special/clip"))}}, entity);
    }
    Map map = document.map();
    map.apply(builder.finish());
    checked(save_map(map, folder / "wired.gtm", Encoding::binary, Backup::none));
    time_godot_build(table, folder / "wired.gtm");

    const Path game = folder / "scenes";
    for (int k = 0; k < 5000; ++k) {
        const Path scene = game / fmt::format("things/{}/{}.tscn", k / 25, k);
        std::filesystem::create_directories(scene.parent_path());
        checked(write_file(scene, "[gd_scene format=3]\n[node name=\"Thing\" type=\"Node3D\"]\n", Backup::none,
                           Sync::skip));
    }
    checked(write_file(game / "project.godot", ""));
    Project project;
    table.add("5,000 scenes: find the project", milliseconds([&] { project = find_project(game / "level.gtm"); }));
    table.add("5,000 scenes: list them", milliseconds([&] { project.class_listings(); }, {}, 1));
    table.add("5,000 scenes: look for changes", milliseconds([&] { project.classes_outdated(); }));
}

}  // namespace trowel::bench
