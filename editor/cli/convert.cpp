#include "editor/cli/jobs.h"
#include "engine/export/any_format.h"

namespace trowel::cli {

std::vector<std::string> output_extensions() {
    return writable_extensions();
}

Status convert(const Path& in, const Path& out, LevelOptions options) {
    const bool is_model = extension_of(out) == ".glb" || extension_of(out) == ".obj";
    Result<OpenedMap> loaded = open_map(in, is_model ? Missing::unlisted : Missing::listed);
    if (!loaded) return loaded.error();
    const Result<Notes> notes = save_any_map(std::move(loaded->map), in, out, options);
    if (!notes) return notes.error();
    for (const Note& note : *notes) warn(note.kind == Note::Kind::missing ? in : out, note.text);
    return {};
}

}  // namespace trowel::cli
