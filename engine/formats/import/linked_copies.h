#pragma once

#include "engine/formats/import/source_text.h"
#include "engine/map/map.h"

namespace trowel {

/// Makes the groups that share a link id true copies of each other, with their corners and faces in the same order.
/// Other editors can change one copy without the rest. Such a copy is unlinked, so that no edit overwrites the change,
/// and so is a group without any copy.
void settle_linked_copies(Map& map, Findings& findings);

}  // namespace trowel
