#include <algorithm>

#include "engine/core/text.h"
#include "engine/export/godot/launch.h"
#include "engine/export/godot/output_files.h"
#include "tests/bench/workloads.h"
#include "tests/support/process.h"

namespace trowel::bench {

double time_godot_build(const Table& table, const Path& file) {
    const Path project = file.parent_path() / "godot", scene = project / "level.tscn", note = project / "note";
    std::filesystem::create_directories(project);
    checked(write_file(project / "project.godot", "config_version=5\n"));
    const auto run = [&](const std::vector<std::string>& command) {
        if (Process(command, {}, note, project / "errors").wait() != 0)
            throw std::runtime_error(command[0] + " failed: " + checked(read_file(project / "errors")));
    };
    const auto build = [&] { run({test::built_program("trowel-cli"), "build", file, "--out", scene}); };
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
    table.add("Godot: both, against FuncGodot", building + loads[1],
              {{{1000, 440}, {10000, 4120}, {100000, 44900}}, 10});
    return building + loads[1];
}

}  // namespace trowel::bench
