#include "engine/export/godot/build.h"

#include <fmt/format.h>

#include "editor/cli/jobs.h"

namespace trowel::cli {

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

}  // namespace trowel::cli
