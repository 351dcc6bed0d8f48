#include <fmt/format.h>

#include "editor/cli/jobs.h"
#include "engine/project/wad_textures.h"

namespace trowel::cli {

Status extract(const Path& file, Path folder) {
    Project project = find_project(file);
    std::optional<WadTextures> wads;
    std::vector<Name> names;
    if (extension_of(file) == ".wad") {
        if (const Result<Wad> wad = load_wad(file); !wad) return wad.error();
        names = wads.emplace(std::span(&file, 1), project).names();
    } else {
        const Result<OpenedMap> opened = open_map(file);
        if (!opened) return opened.error();
        wads = MaterialCatalog(find_project(file, opened->map.header().properties)).wads();
        if (wads->names().empty()) return Error{file.string() + ": no WAD file of this map was found"};
        names = materials_of(opened->map);
    }
    if (folder.empty() && project.is_starter)
        return Error{file.string() + " is not inside a Godot project, so name a folder with --out"};
    if (folder.empty()) folder = project.texture_folder();
    const Result<Extraction> done = wads->extract(names, folder);
    if (!done) return Error{fmt::format("{}: {}", file.string(), done.error().message)};
    for (const Note& note : wads->notes()) fmt::print(stderr, "warning: {}\n", note.text);
    for (const Note& note : done->notes) warn(file, note.text);
    fmt::print(stderr, "{}\n", done->summary(folder));
    return {};
}

}  // namespace trowel::cli
