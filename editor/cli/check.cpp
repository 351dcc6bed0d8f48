#include "engine/document/check.h"

#include <fmt/format.h>

#include "editor/cli/jobs.h"
#include "engine/core/text.h"
#include "engine/formats/fgd/fgd.h"
#include "engine/project/wad_textures.h"

namespace trowel::cli {

Status check(std::span<const std::string> files, VcmSides sides) {
    size_t errors = 0, warnings = 0;
    const auto report = [&](bool is_error, std::string_view message) {
        ++(is_error ? errors : warnings);
        fmt::print("{}: {}\n", is_error ? "error" : "warning", message);
    };
    for (const std::string& file : files) {
        if (extension_of(file) == ".fgd") {
            for (const Note& note : load_fgd(std::array{Path(file)}).notes) report(note.is_error(), note.text);
            continue;
        }
        if (extension_of(file) == ".wad") {
            const WadTextures wad(std::array{Path(file)}, find_project(file));
            for (const Note& note : wad.notes()) report(note.is_error(), note.text);
            continue;
        }
        const Result<OpenedMap> loaded = load_any_map(file, sides, Damage::recover);
        if (!loaded) {
            report(true, loaded.error().message);
            continue;
        }
        for (const Note& note : loaded->notes) report(note.is_error(), fmt::format("{}: {}", file, note.text));
        if (loaded->map.header().model) {
            for (const Note& note : find_missing(loaded->map, file))
                report(false, fmt::format("{}: {}", file, note.text));
            continue;
        }
        for (const Problem& problem :
             check_map(loaded->map, file, MaterialCatalog(find_project(file, loaded->map.header().properties))))
            report(problem.is_error, fmt::format("{}: {}", file, problem.message));
    }
    std::fflush(stdout);
    const std::string summary = fmt::format("{} and {} in {}", counted(errors, "error"), counted(warnings, "warning"),
                                            counted(files.size(), "file"));
    if (errors > 0) return Error{summary};
    fmt::print(stderr, "{}\n", summary);
    return {};
}

}  // namespace trowel::cli
