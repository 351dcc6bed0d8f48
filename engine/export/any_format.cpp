#include "engine/export/any_format.h"

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/export/gltf.h"
#include "engine/export/obj.h"
#include "engine/project/any_map.h"

namespace trowel {
namespace {

Result<Notes> save_own(Map map, const Path& out, Encoding encoding) {
    Notes notes;
    const size_t chunks = map.header().attachments->chunks.size();
    if (encoding == Encoding::text && chunks > 0)
        notes.push_back({Note::Kind::skipped,
                         fmt::format("text has no room for {} of the binary file", counted(chunks, "unknown chunk"))});
    map.apply(match_format_to(map, out));
    if (const Status saved = save_map(map, out, encoding, Backup::keep); !saved) return saved.error();
    return notes;
}

Result<Notes> save_model(const Map& map, const Path& source, const Path& out, LevelOptions options) {
    std::vector<Problem> problems;
    const std::optional<Level> level =
        make_level(map, source, MaterialCatalog(find_project(source, map.header().properties)), options, problems);
    Notes notes;
    for (Problem& problem : problems) {
        if (problem.is_error) return Error{fmt::format("{}: {}", source.string(), problem.message)};
        notes.push_back({Note::Kind::missing, std::move(problem.message)});
    }
    const Status saved = extension_of(out) == ".glb" ? export_glb(*level, out) : export_obj(*level, out);
    if (!saved) return saved.error();
    return notes;
}

}  // namespace

std::vector<std::string> writable_extensions() {
    return {".gtm", ".json", ".tdm", ".glb", ".obj"};
}

Result<Notes> save_any_map(Map map, const Path& source, const Path& out, LevelOptions options) {
    const std::string extension = extension_of(out);
    if (extension == ".glb" || extension == ".obj") return save_model(map, source, out, options);
    return save_own(std::move(map), out, extension == ".json" ? Encoding::text : Encoding::binary);
}

}  // namespace trowel
