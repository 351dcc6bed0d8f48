#pragma once

#include "engine/export/plain_scene.h"

namespace trowel {

/// Binary glTF with its images inside: a node for each object and each copy of a model.
Status export_glb(const PlainScene& scene, const Path& file);

}  // namespace trowel
