#pragma once

#include "engine/export/level.h"

namespace trowel {

/// Wavefront OBJ, and beside it a .mtl of the same name that refers to the project's images.
Status export_obj(const Level& level, const Path& file);

}  // namespace trowel
