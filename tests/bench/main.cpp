#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/project/any_map.h"
#include "tests/bench/city.h"
#include "tests/bench/corners.h"
#include "tests/bench/hotspots.h"
#include "tests/bench/organising.h"
#include "tests/bench/surfacing.h"
#include "tests/bench/survey.h"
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

struct Part {
    const char* name;
    void (*time)(const Table&, const Path& folder, uint64_t seed);
    bool has_targets = false;  ///< The others run only when asked for.
};

constexpr Part parts[] = {{"starting", time_starting, true},
                          {"drawing", time_drawing, true},
                          {"baking", time_baking, true},
                          {"journal", time_journal},
                          {"sculpting", time_sculpting},
                          {"modelling", time_modelling},
                          {"scattering", time_scattering},
                          {"entities", time_entities},
                          {"game", time_game},
                          {"vcm", time_vcm},
                          {"reading", time_reading},
                          {"versions", time_versions}};

struct Request {
    std::vector<size_t> sizes;
    std::vector<std::string> files, rows;
    uint64_t seed = 1;
    std::string only;
    bool all = false;
};

/// Returns the milliseconds of building it for Godot and loading it there.
double time_map(const Table& table, const Map& map, const Path& folder) {
    const Path file = folder / "binary.gtm";
    time_editing(table, map, folder);
    if (Table::detailed) {
        for (const auto time : {time_corners, time_texturing, time_hotspots, time_scripting, time_organising})
            time(table, map);
        time_surfacing(table, file);
    }
    time_editor(table, file);
    time_resting(table, file);
    return time_godot_build(table, file);
}

void run(Request request) {
    const Path folder = installed_program("trowel-bench").parent_path().parent_path() / "bench";
    std::filesystem::remove_all(folder);
    std::filesystem::create_directories(folder);
    const test::Screen screen(folder / "display");
    setenv("DISPLAY", screen.display().c_str(), 1);
    unsetenv("WAYLAND_DISPLAY");
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_STATE_HOME"}) setenv(name, (folder / "home").c_str(), 1);
    Table::detailed = request.all || !request.only.empty() || !request.files.empty() || !request.sizes.empty();
    if (request.sizes.empty())
        request.sizes = request.all ? std::vector<size_t>{1000, 10000, 100000} : std::vector<size_t>{10000, 100000};
    const auto wanted = [&](std::string_view part, bool has_targets) {
        const bool runs =
            request.only.empty() ? request.all || (has_targets && request.files.empty()) : request.only == part;
        if (runs && !Table::detailed) fmt::print(stderr, "Timing: {}\n", part);
        return runs;
    };

    const double yardstick = request.only == "survey" ? 0 : time_yardstick(folder);
    if (request.only.empty())
        for (const std::string& file : request.files)
            time_map({Path(file).filename(), 0, yardstick}, checked(load_any_map(file)).map, folder);
    if (wanted("cities", true)) {
        std::map<size_t, double> godot_times;
        for (const size_t size : request.sizes)
            godot_times[size] =
                time_map({counted(size, "brush", "brushes"), size, yardstick}, make_city(size, request.seed), folder);
        if (godot_times.contains(10000) && godot_times.contains(100000))
            Table("growth", 0, yardstick)
                .add("Build for Godot and load there, as a multiple of 10,000 brushes",
                     godot_times[100000] / godot_times[10000], {.limit = 12, .unit = "x"});
    }
    for (const Part& part : parts)
        if (wanted(part.name, part.has_targets)) part.time({part.name, 0, yardstick}, folder, request.seed);
    if (wanted("survey", false))
        survey({folder / "survey", std::ranges::max(request.sizes), request.seed, request.files, request.rows});
    print_targets();
    std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace trowel::bench

int main(int argc, char** argv) {
    CLI::App app("Times Trowel on generated cities, or on your own maps.", "./dev bench");
    using namespace trowel::bench;
    Request request;
    std::string opened, shown;
    std::vector<std::string> names = {"cities", "survey"};
    for (const Part& part : parts) names.emplace_back(part.name);
    app.footer("With no option it prints one table, of the work that has a target.");
    app.add_flag("--all", request.all, "Time every part, and print every row");
    app.add_option("--only", request.only, "Time one part, and print every row")->check(CLI::IsMember(names));
    app.add_option("--brushes", request.sizes, "The sizes of the cities; the survey takes the largest")
        ->check(CLI::PositiveNumber);
    app.add_option("--seed", request.seed, "Another number gives other cities")->capture_default_str();
    app.add_option("--map", request.files, "Time these maps instead")->check(CLI::ExistingFile);
    app.add_option("--rows", request.rows,
                   "In the survey, time and print all the rows that have one of these texts, and no others");
    app.add_option("--open", opened)->group("");
    app.add_option("--show", shown)->group("");
    CLI11_PARSE(app, argc, argv);
    try {
        !opened.empty()  ? print_cost_of_opening(opened)
        : !shown.empty() ? print_time_of_first_picture(shown)
                         : run(request);
    } catch (const std::exception& error) {
        fmt::print(stderr, "bench: {}\n", error.what());
        return 1;
    }
}
