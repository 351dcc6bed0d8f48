#pragma once

#include "engine/export/plain_scene.h"

namespace trowel {

/// Wavefront OBJ, and beside it a .mtl of the same name that refers to the project's images. Those that
/// are inside models' files are written beside it too.
Status export_obj(const PlainScene& scene, const Path& file);

}  // namespace trowel
