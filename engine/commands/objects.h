#pragma once

#include "engine/document/document.h"

namespace trowel {

/// Nothing is created or moved past this many units from the origin, where single precision is down to 1/8 unit.
constexpr double world_limit = 1 << 20;

Status check_within_world(const Box& box);

/// The copies go beside their originals and become the selection. `map` is the document's from before any preview.
Step duplicate_step(const Document& document, const Map& map, const Selection& selection, const Vec3& by,
                    Alignment alignment);
Step delete_step(const Map& map, const Selection& selection);

/// Moves the selection, or a copy of it, as an arrow key does: moves in quick succession are one undo step.
Status nudge(Document& document, const Vec3& by, bool copies);

}  // namespace trowel
