#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/project/any_map.h"
#include "tests/bench/city.h"
#include "tests/bench/corners.h"
#include "tests/bench/hotspots.h"
#include "tests/bench/organising.h"
#include "tests/bench/surfacing.h"
#include "tests/bench/texturing.h"
#include "tests/bench/workloads.h"
#include "tests/gui/screen.h"

namespace trowel::bench {
namespace {

/// How long this machine takes over a fixed job, by which the peers' figures from another are scaled.
double time_yardstick(const Path& folder) {
    checked(write_file(folder / "city.map", as_quake_map(make_city(10000, 1))));
    const double time = milliseconds([&] {
        if (Process({"zstd", "-9", "-T1", "-c", folder / "city.map"}, {}, "/dev/null").wait() != 0)
            throw std::runtime_error("zstd failed");
    });
    fmt::print("Yardstick: {:.0f} ms here, {} ms where the peers were timed. Their times are scaled by that.\n", time,
               reference_yardstick);
    return time;
}

void run(const std::vector<size_t>& sizes, uint64_t seed, const std::vector<std::string>& files,
         const std::string& only) {
    const Path folder = test::built_program("trowel-bench").parent_path().parent_path() / "bench";
    std::filesystem::remove_all(folder);
    std::filesystem::create_directories(folder);
    const test::Screen screen(folder / "display");
    setenv("DISPLAY", screen.display().c_str(), 1);
    unsetenv("WAYLAND_DISPLAY");
    const double yardstick = time_yardstick(folder);
    const auto measure = [&](const Table& table, const Map& map) {
        time_editing(table, map, folder);
        time_corners(table, map);
        time_texturing(table, map);
        time_hotspots(table, map);
        time_scripting(table, map);
        time_organising(table, map);
        time_surfacing(table, folder / "binary.gtm");
        time_editor(table, folder / "binary.gtm");
        return time_godot_build(table, folder / "binary.gtm");
    };
    for (const std::string& file : files)
        measure({Path(file).filename(), 0, yardstick}, checked(load_any_map(file)).map);
    std::map<size_t, double> godot_times;
    const auto wanted = [&](std::string_view part) { return files.empty() && (only.empty() || only == part); };
    if (wanted("cities"))
        for (const size_t size : sizes)
            godot_times[size] = measure({counted(size, "brush", "brushes"), size, yardstick}, make_city(size, seed));
    if (godot_times.contains(10000) && godot_times.contains(100000))
        fmt::print(
            "\nGodot's build and load take {:.1f} times as long at 100,000 brushes as at 10,000. The target is at most "
            "12.\n",
            godot_times[100000] / godot_times[10000]);
    for (const auto& [part, time] : {std::pair("sculpting", &time_sculpting),
                                     {"modelling", &time_modelling},
                                     {"scattering", &time_scattering},
                                     {"entities", &time_entities},
                                     {"game", &time_game},
                                     {"vcm", &time_vcm},
                                     {"reading", &time_reading},
                                     {"versions", &time_versions},
                                     {"drawing", &time_drawing},
                                     {"baking", &time_baking}})
        if (wanted(part)) time({part, 0, yardstick}, folder, seed);
    std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace trowel::bench

int main(int argc, char** argv) {
    CLI::App app("Times Trowel on generated cities, or on your own maps.", "./dev bench");
    std::vector<size_t> sizes = {1000, 10000, 100000};
    std::vector<std::string> files;
    uint64_t seed = 1;
    std::string opened, only;
    app.add_option("--brushes", sizes, "The sizes of the cities")->capture_default_str()->check(CLI::PositiveNumber);
    app.add_option("--seed", seed, "Another number gives other cities")->capture_default_str();
    app.add_option("--map", files, "Time these maps instead");
    app.add_option("--only", only, "Time one part")
        ->check(CLI::IsMember({"cities", "sculpting", "modelling", "scattering", "entities", "game", "vcm", "reading",
                               "versions", "drawing", "baking"}));
    app.add_option("--open", opened)->group("");
    CLI11_PARSE(app, argc, argv);
    try {
        opened.empty() ? trowel::bench::run(sizes, seed, files, only) : trowel::bench::print_cost_of_opening(opened);
    } catch (const std::exception& error) {
        fmt::print(stderr, "bench: {}\n", error.what());
        return 1;
    }
}
