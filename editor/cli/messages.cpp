#include <fmt/format.h>

#include "editor/cli/jobs.h"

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

Result<LoadedMap> open_map(const Path& file) {
    Result<LoadedMap> loaded = load_map(file);
    if (loaded)
        for (const std::string& note : loaded->notes) warn(file, note);
    return loaded;
}

}  // namespace trowel::cli
