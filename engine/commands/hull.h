#pragma once

#include "engine/commands/command.h"

namespace trowel {

/// The convex brush around `points`, unless it would be a sliver or reach out of the world.
Result<Polygons> brush_around(std::span<const Vec3> points, Name material);

/// Adds that brush, with the current material, and selects it.
Status add_hull(Document& document, std::span<const Vec3> points);

void add_hull_command(CommandTable& table);

}  // namespace trowel
