#pragma once

#include "engine/geometry/polygons.h"

namespace trowel {

/// Appends three corner numbers, plus `base`, for each triangle of a face that may be concave or bent.
/// `normal` is the face's unit normal. The triangles are the ones that the format's other programs make.
void triangulate(const Polygons& shape, const Face& face, const Vec3& normal, uint32_t base,
                 std::vector<uint32_t>& out);

/// A normal for each entry of `shape.indices`, shared between faces that meet at `degrees` or less. Empty if the mesh
/// is to be shaded flat: at 0 degrees, or when it is over the format's budget of comparisons.
std::vector<Vec3> smooth_normals(const Polygons& shape, double degrees);

}  // namespace trowel
