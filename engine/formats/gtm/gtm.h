#pragma once

#include "engine/core/files.h"
#include "engine/map/map.h"

namespace trowel {

enum class Encoding { binary, text };

struct LoadedMap {
    Map map;
    Encoding encoding = Encoding::binary;
    std::vector<std::string> notes;  ///< What had to be put right on the way in.
};

/// Reads a .gtm or .tdm map in either encoding, which the content decides. `name` is what errors call the file.
Result<LoadedMap> read_map(std::string bytes, std::string_view name);
Result<LoadedMap> load_map(const Path& path);

/// Also brings the light map's `stale` list up to date and leaves out any `cut` that no longer holds.
/// Text has no room for unknown chunks.
Result<std::string> write_map(const Map& map, Encoding encoding);
Status save_map(const Map& map, const Path& path, Encoding encoding, Backup backup);

/// The edit that names the map's format as the editor of that extension expects it. Empty if nothing changes.
Edit match_format_to(const Map& map, const Path& path);

/// These nodes and all below them, as the format's clipboard text.
std::string write_clipboard(const Map& map, std::span<const NodeRef> nodes);
/// A map whose layers hold the copied nodes.
Result<Map> read_clipboard(std::string text);

}  // namespace trowel
