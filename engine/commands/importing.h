#pragma once

#include "engine/document/document.h"

namespace trowel {

/// Adds the layers of `source`, which was read from `file`, and selects what is in them. Its first layer is named after
/// the file, and its WADs and material settings come along.
Step import_step(const Document& document, Map source, const Path& file);

/// Makes the map use a .wad or an .fgd, where it lies. Fails if the file holds nothing that can be used.
Result<Step> attach_step(const Document& document, const Path& file);

}  // namespace trowel
