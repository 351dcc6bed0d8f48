#include <fmt/format.h>

#include "editor/cli/jobs.h"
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

Result<OpenedMap> open_map(const Path& file, Missing missing, VcmSides sides) {
    Result<OpenedMap> loaded = load_any_map(file, sides);
    if (!loaded) return loaded;
    if (const vcm::Value* model = vcm::value_of(loaded->map); model && model->unreadable)
        return Error{fmt::format("{}: {}", file.string(), loaded->notes[0].text)};
    for (const Note& note : loaded->notes) warn(file, note.text);
    if (is_imported(file) && missing == Missing::listed)
        for (const Note& note : find_missing(loaded->map, file)) warn(file, note.text);
    return loaded;
}

}  // namespace trowel::cli
