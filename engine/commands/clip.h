#pragma once

#include "engine/commands/command.h"

namespace trowel {

/// Which sides of a clip plane stay. The front is the one that its normal points to.
enum class Keep { front, both, back };

/// `normal` may have any length but 0.
Result<Plane> plane_through(const Vec3& point, const Vec3& normal);

/// Cuts the selected brushes and meshes. The edit is empty if the plane changes none.
Step clip_step(const Map& map, const Selection& selection, const Plane& plane, Keep keep);

void add_clip_command(CommandTable& table);

}  // namespace trowel
