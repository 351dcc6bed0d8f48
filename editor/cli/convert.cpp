#include <fmt/format.h>

#include "editor/cli/jobs.h"
#include "engine/core/text.h"
#include "engine/export/gltf.h"
#include "engine/export/obj.h"

namespace trowel::cli {
namespace {

const std::map<std::string, Encoding> map_encodings = {
    {".gtm", Encoding::binary}, {".tdm", Encoding::binary}, {".json", Encoding::text}};
const std::map<std::string, Status (*)(const Level&, const Path&)> exporters = {{".glb", export_glb},
                                                                                {".obj", export_obj}};

Status save_as(Map map, const Path& out, Encoding encoding) {
    const size_t chunks = map.header().attachments->chunks.size();
    if (encoding == Encoding::text && chunks > 0)
        warn(out, fmt::format("text has no room for {} of the binary file", counted(chunks, "unknown chunk")));
    map.apply(match_format_to(map, out));
    return save_map(map, out, encoding, Backup::keep);
}

}  // namespace

std::vector<std::string> output_extensions() {
    std::vector<std::string> extensions;
    extensions.reserve(map_encodings.size() + exporters.size());
    for (const auto& [extension, encoding] : map_encodings) extensions.push_back(extension);
    for (const auto& [extension, exporter] : exporters) extensions.push_back(extension);
    return extensions;
}

Status convert(const Path& in, const Path& out, LevelOptions options) {
    Result<LoadedMap> loaded = open_map(in);
    if (!loaded) return loaded.error();
    const std::string extension = extension_of(out);
    if (map_encodings.contains(extension)) return save_as(std::move(loaded->map), out, map_encodings.at(extension));

    std::vector<Problem> problems;
    const std::optional<Level> level =
        make_level(loaded->map, in, MaterialCatalog(find_project(in)), options, problems);
    if (Status reported = report(in, problems); !reported) return reported;
    return exporters.at(extension)(*level, out);
}

}  // namespace trowel::cli
