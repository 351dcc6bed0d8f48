#include "editor/cli/run.h"

#include <fmt/format.h>

#include "editor/cli/jobs.h"
#include "engine/export/any_format.h"
#include "engine/formats/vcm/nodes.h"
#include "engine/scripting/interpreter.h"

namespace trowel::cli {

Status run_script(const Path& script, const Path& map, const Path& out) {
    const Result<Script> source = read_script(script);
    if (!source) return source.error();
    Map content = new_map();
    if (!map.empty()) {
        auto loaded = open_map(map);
        if (!loaded) return loaded.error();
        content = std::move(loaded->map);
    }
    // A new map takes its materials and prefabs from the project that it is going to.
    const Path home = map.empty() && !out.empty() ? Path(out).replace_extension(".gtm") : map;
    Document document(content, home);
    if (document.kind() == vcm_document) document.options = {.grid = 1, .material = Name(vcm::own_slots)};
    Result<ScriptOutcome> outcome =
        Interpreter().run(*source, document.scratch_copy(), [](std::string_view line) { fmt::print("{}\n", line); });
    if (!outcome) return outcome.error();
    if (!outcome->step.remark.empty()) fmt::print(stderr, "{}: {}\n", source->name, outcome->step.remark);
    if (out.empty()) return {};
    content.apply(std::move(outcome->step.edit));
    const Result<Notes> notes = save_any_map(std::move(content), home, out);
    if (!notes) return notes.error();
    for (const Note& note : *notes) warn(out, note.text);
    return {};
}

}  // namespace trowel::cli
