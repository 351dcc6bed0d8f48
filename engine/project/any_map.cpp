#include "engine/project/any_map.h"

namespace trowel {

bool is_imported(const Path& file) {
    const std::string extension = extension_of(file);
    return extension == ".map" || extension == ".vmf";
}

Result<OpenedMap> load_any_map(const Path& file) {
    Result<LoadedMap> loaded = load_map(file);
    if (!loaded) return loaded.error();
    OpenedMap opened{std::move(loaded->map), loaded->encoding};
    for (std::string& text : loaded->notes) opened.notes.push_back({Note::Kind::converted, std::move(text)});
    return opened;
}

}  // namespace trowel
