#pragma once

#include "engine/export/level.h"

namespace trowel {

/// Binary glTF with its images inside: a mesh for the world and one for each brush entity.
Status export_glb(const Level& level, const Path& file);

}  // namespace trowel
