#pragma once

// The entity definitions of Hammer, TrenchBroom and FuncGodot.

#include <map>
#include <span>

#include "engine/core/files.h"
#include "engine/formats/import/note.h"
#include "engine/map/entity_class.h"

namespace trowel {

struct Fgd {
    std::map<std::string, EntityClass> classes;  ///< Without the base classes, which are folded in.
    Notes notes;                                 ///< Each names its file.
    std::vector<Path> files;                     ///< All that were read, with those included.
};

/// Reads these files and those that they include, each once. A later class replaces an earlier one of its name. A
/// damaged class or a file that cannot be read is noted, and the rest loads.
Fgd load_fgd(std::span<const Path> files);

/// The same for one file, failing if it gives no class at all.
Result<Fgd> load_one_fgd(const Path& file);

}  // namespace trowel
