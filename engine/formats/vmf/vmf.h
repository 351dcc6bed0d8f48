#pragma once

#include "engine/formats/import/draft.h"

namespace trowel {

/// Reads a level of Hammer's. What is damaged is skipped and noted, and it fails only if the text is no .vmf at all.
/// Instances are looked for from `file`, and become linked groups.
Result<Imported> read_vmf(std::string_view text, const Path& file);

}  // namespace trowel
