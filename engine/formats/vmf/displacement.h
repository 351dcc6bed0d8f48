#pragma once

#include "engine/formats/vmf/entries.h"
#include "engine/map/node.h"

namespace trowel::vmf {

/// Applies the `dispinfo` block of one of a brush's faces. One that moves only along the face's normal becomes the
/// face's displacement. Any other is returned as a mesh of the same shape, texels and blend weights.
std::optional<Mesh> displace(Polygons& brush, Face& face, const Entry& dispinfo, Findings& findings);

}  // namespace trowel::vmf
