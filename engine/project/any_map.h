#pragma once

#include "engine/formats/gtm/gtm.h"
#include "engine/formats/import/note.h"

namespace trowel {

struct OpenedMap {
    Map map;
    Encoding encoding = Encoding::binary;
    std::string dialect;  ///< Such as "Valve 220". Empty for Trowel's own format.
    Notes notes;
};

/// Whether a file of this name is in another editor's format, which Save never writes.
bool is_imported(const Path& file);

/// Reads a .map or a .vmf by its extension, and anything else as Trowel's own format.
Result<OpenedMap> load_any_map(const Path& file);

}  // namespace trowel
