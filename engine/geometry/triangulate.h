#pragma once

#include "engine/geometry/polygons.h"

namespace trowel {

/// Appends three corner numbers, plus `base`, for each triangle of a face that may be concave or bent.
/// `normal` is the face's unit normal. The triangles are the ones that the format's other programs make.
void triangulate(const Polygons& shape, const Face& face, const Vec3& normal, uint32_t base,
                 std::vector<uint32_t>& out);

}  // namespace trowel
