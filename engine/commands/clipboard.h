#pragma once

#include "engine/document/document.h"

namespace trowel {

/// The selected objects as clipboard text. Brushes of an entity take the entity with them.
std::string copy_selection(const Document& document);
/// The same as .map text, for TrenchBroom, and a sentence on what that cannot hold, if anything.
std::pair<std::string, std::string> copy_selection_as_map(const Document& document);
/// `text` may be .map text too. `placement` gives the move for the bounds of what is pasted.
Result<Step> paste_step(const Document& document, std::string_view text,
                        const std::function<Vec3(const Box&)>& placement);

}  // namespace trowel
