#pragma once

#include "engine/formats/gtm/gtm.h"
#include "engine/formats/import/note.h"

namespace trowel {

namespace vcm {
enum class Convention;
}

struct OpenedMap {
    Map map;
    Encoding encoding = Encoding::binary;
    std::string dialect;  ///< Such as "Valve 220". Empty for Trowel's own format.
    Notes notes;
    // Only with Damage::recover, and as for LoadedMap. Both are among the notes too, as unreadable.
    std::vector<std::string> losses, set_aside;

    bool is_damaged() const { return !losses.empty() || !set_aside.empty(); }
};

/// Whether a file of this name is in another editor's format, which Save never writes.
bool is_imported(const Path& file);

/// Reads a .map, a .vmf or a model by its extension, and anything else as Trowel's own format. `sides` is for a VCM
/// model that does not say which it has, and `damage` for Trowel's own format.
Result<OpenedMap> load_any_map(const Path& file, std::optional<vcm::Convention> sides = {},
                               Damage damage = Damage::refuse);

/// .map text from the clipboard, for the map that is stored at `file`, which may be empty.
Result<OpenedMap> read_map_text(std::string_view text, const Path& file, const Properties& worldspawn);

/// The materials that the map's own nodes name, sorted.
std::vector<Name> materials_of(const Map& map);

/// The rest of the report on an imported map: the materials, WADs and entity definitions that cannot be found.
Notes find_missing(const Map& map, const Path& file);

/// What a map needs to be stored at `to` rather than `from`: its format's name, and paths that still lead to its
/// prefabs, WADs and entity definitions.
Edit relocation(const Map& map, const Path& from, const Path& to);

}  // namespace trowel
