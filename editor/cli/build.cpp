#include "engine/export/godot/build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "editor/cli/jobs.h"
#include "editor/cli/verbs.h"
#include "engine/core/text.h"
#include "engine/export/godot/project_levels.h"

namespace trowel::cli {
namespace {

constexpr size_t most_files_named = 5;

Status report_changes(const Path& map, const godot::BuildReport& built) {
    std::vector<std::string> names;
    for (const Path& file : std::span(built.changed).first(std::min(built.changed.size(), most_files_named)))
        names.push_back(file.filename().string());
    if (built.changed.size() > names.size())
        names.push_back(fmt::format("{} more", built.changed.size() - names.size()));
    std::error_code error;
    return Error{std::filesystem::exists(built.scene, error)
                     ? fmt::format("{} is out of date: building {} would change {}", built.scene.string(),
                                   map.filename().string(), fmt::join(names, ", "))
                     : fmt::format("{} has not been built", map.string())};
}

Status build(const Path& map, const godot::BuildOptions& options) {
    const Result<OpenedMap> loaded = open_map(map);
    if (!loaded) return loaded.error();
    if (loaded->map.header().model) return Error{map.string() + " is a model, and only a map can be built"};
    const godot::BuildReport built = godot::build_scene(loaded->map, map, options);
    if (Status reported = report(map, built.problems); !reported) return reported;
    if (options.dry && !built.changed.empty()) return report_changes(map, built);
    fmt::print(stderr, "{}\n", built.summary());
    fmt::print("{}\n", built.scene.string());
    return {};
}

Status build_all(const Path& given, const godot::BuildOptions& options) {
    std::error_code error;
    const Path folder = given.filename() == "project.godot" ? given.parent_path() : given;
    if (!std::filesystem::exists(folder / "project.godot", error))
        return Error{given.string() + " is not a Godot project: it has no project.godot"};
    const std::vector<godot::ProjectLevel> levels = godot::project_levels(find_project(folder / "project.godot"));
    if (levels.empty()) return Error{given.string() + " has no levels"};
    // A key that names another level's scene is built only once that is there.
    if (!options.dry && std::ranges::any_of(levels, &godot::ProjectLevel::names_levels))
        for (const godot::ProjectLevel& level : levels)
            if (!std::filesystem::exists(godot::scene_beside(level.map), error))
                if (const Result<OpenedMap> loaded = load_any_map(level.map))
                    godot::build_scene(loaded->map, level.map, options);
    size_t failures = 0;
    for (const godot::ProjectLevel& level : levels) {
        const Status built = build(level.map, options);
        if (!built) fmt::print(stderr, "error: {}\n", built.error().message);
        failures += !built;
    }
    if (failures == 0) return {};
    return Error{fmt::format("{} of {} {}", failures, counted(levels.size(), "level"),
                             options.dry ? "failed the check" : "could not be built")};
}

}  // namespace

void add_build_verb(CLI::App& app, Status& status) {
    struct Arguments {
        std::string path, scene;
        bool all = false;
        godot::BuildOptions options;
    };
    const auto given = std::make_shared<Arguments>();
    CLI::App* job = app.add_subcommand("build", "Write a map, or every level of a project, as a Godot scene");
    job->add_option("MAP", given->path, "The map, or with --all the project's folder")->required();
    CLI::Option* out = job->add_option("--out", given->scene, "The scene; by default beside the map");
    out->check(
        [](const std::string& name) { return extension_of(name) == ".tscn" ? "" : name + " should end in .tscn"; });
    job->add_flag("--all", given->all, "Build every level of a project")->excludes(out);
    job->add_flag("--check", given->options.dry, "Write nothing; the exit status is 1 if a build would change a file");
    job->add_flag("--keep-hidden-faces", given->options.level.keep_hidden_faces, "Build covered and buried faces too");
    job->callback([given, &status] {
        given->options.scene = given->scene;
        status = given->all ? build_all(given->path, given->options) : build(given->path, given->options);
    });
}

}  // namespace trowel::cli
