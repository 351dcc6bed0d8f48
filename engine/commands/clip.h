#pragma once

#include "engine/commands/command.h"

namespace trowel {

/// Which sides of a clip plane stay. The front is the one that its normal points to.
enum class Keep { front, both, back };

/// Cuts the selected brushes. The edit is empty if the plane changes none.
Step clip_step(const Map& map, const Selection& selection, const Plane& plane, Keep keep);

void add_clip_command(CommandTable& table);

}  // namespace trowel
