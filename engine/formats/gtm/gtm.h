#pragma once

#include "engine/core/files.h"
#include "engine/map/map.h"

namespace trowel {

enum class Encoding { binary, text };

/// What to do about a file that cannot be read in full.
enum class Damage {
    refuse,
    /// Takes all that is intact. A node that breaks a rule is kept as text, in a layer that is left out of exports.
    recover,
};

struct LoadedMap {
    Map map;
    Encoding encoding = Encoding::binary;
    std::vector<std::string> notes;  ///< What had to be put right on the way in.
    // With either of these, the file holds more than the map does: call keep_copy before replacing it.
    std::vector<std::string> losses;     ///< What was damaged or missing.
    std::vector<std::string> set_aside;  ///< Why each node that was set aside is refused.

    bool is_damaged() const { return !losses.empty() || !set_aside.empty(); }
};

/// Reads a .gtm or .tdm map in either encoding, which the content decides. `name` is what errors call the file.
Result<LoadedMap> read_map(std::string bytes, std::string_view name, Damage damage = Damage::refuse);
Result<LoadedMap> load_map(const Path& path, Damage damage = Damage::refuse);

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
