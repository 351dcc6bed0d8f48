#pragma once

#include "engine/export/plain_scene.h"

namespace trowel {

/// Binary glTF with its images inside: a node for each object.
Status export_glb(const PlainScene& scene, const Path& file);

}  // namespace trowel
