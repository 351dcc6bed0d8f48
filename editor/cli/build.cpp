#include "engine/export/godot/build.h"

#include <fmt/format.h>

#include "editor/cli/jobs.h"
#include "editor/cli/verbs.h"

namespace trowel::cli {
namespace {

Status build(const Path& map, const Path& scene, LevelOptions options) {
    const Result<OpenedMap> loaded = open_map(map);
    if (!loaded) return loaded.error();
    if (loaded->map.header().model) return Error{map.string() + " is a model, and only a map can be built"};
    const godot::BuildReport built = godot::build_scene(loaded->map, map, {.scene = scene, .level = options});
    if (Status reported = report(map, built.problems); !reported) return reported;
    fmt::print(stderr, "{}\n", built.summary());
    fmt::print("{}\n", built.scene.string());
    return {};
}

}  // namespace

void add_build_verb(CLI::App& app, Status& status) {
    struct Arguments {
        std::string map, scene;
        LevelOptions level;
    };
    const auto given = std::make_shared<Arguments>();
    CLI::App* job = app.add_subcommand("build", "Write a map as a Godot scene");
    job->add_option("MAP", given->map, "The map")->required();
    job->add_option("--out", given->scene, "The scene; by default beside the map")->check([](const std::string& name) {
        return extension_of(name) == ".tscn" ? "" : name + " should end in .tscn";
    });
    job->add_flag("--keep-hidden-faces", given->level.keep_hidden_faces, "Build covered and buried faces too");
    job->callback([given, &status] { status = build(given->map, given->scene, given->level); });
}

}  // namespace trowel::cli
