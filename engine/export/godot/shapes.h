#pragma once

#include "engine/export/collision.h"
#include "engine/export/godot/binary_resource.h"

namespace trowel::godot {

/// Adds a ConvexPolygonShape3D if it has points, else a ConcavePolygonShape3D, with the table that surfaces.gd reads.
Value add_shape(BinaryResource& file, const CollisionShape& shape, Fields fields = {});

}  // namespace trowel::godot
