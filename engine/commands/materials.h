#pragma once

#include "engine/document/document.h"

namespace trowel {

/// Calls `change(shape, face)` on copies of these faces, on all cores. The faces of one node must be listed together.
Edit change_faces(const Map& map, std::span<const FaceRef> faces,
                  const std::function<void(const Polygons&, Face&)>& change);

/// Keeps each face's alignment.
Step material_step(const Map& map, std::span<const FaceRef> faces, Name material);

}  // namespace trowel
