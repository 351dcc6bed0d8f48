#include <fmt/format.h>

#include "editor/cli/jobs.h"
#include "engine/core/text.h"
#include "engine/formats/vcm/nodes.h"

namespace trowel::cli {

void warn(const Path& file, std::string_view message) {
    fmt::print(stderr, "warning: {}: {}\n", file.string(), message);
}

Status report(const Path& file, std::span<const Problem> problems) {
    Status status;
    for (const Problem& problem : problems) {
        if (!problem.is_error) {
            warn(file, problem.message);
        } else if (status) {
            status = Error{fmt::format("{}: {}", file.string(), problem.message)};
        }
    }
    return status;
}

Result<OpenedMap> open_map(const Path& file, Missing missing, VcmSides sides, Rescue rescue) {
    Result<OpenedMap> loaded = load_any_map(file, sides, rescue == Rescue::nothing ? Damage::refuse : Damage::recover);
    if (!loaded) return loaded;
    if (!loaded->set_aside.empty() && rescue != Rescue::bad_nodes_too)
        return Error{fmt::format("{}: {}. convert --set-aside takes the map with {} set aside", file.string(),
                                 loaded->set_aside[0], counted(loaded->set_aside.size(), "such node"))};
    if (const vcm::Value* model = vcm::value_of(loaded->map); model && model->unreadable)
        return Error{fmt::format("{}: {}", file.string(), loaded->notes[0].text)};
    for (const Note& note : loaded->notes) warn(file, note.text);
    if (!loaded->set_aside.empty())
        warn(file,
             counted(loaded->set_aside.size(), "node is", "nodes are") + " kept as text in the layer \"Set aside\"");
    if (is_imported(file) && missing == Missing::listed)
        for (const Note& note : find_missing(loaded->map, file)) warn(file, note.text);
    return loaded;
}

}  // namespace trowel::cli
