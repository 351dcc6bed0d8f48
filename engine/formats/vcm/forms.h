#pragma once

// A primitive's polygons as the brush or mesh that shows them, and back.

#include "engine/formats/vcm/nodes.h"

namespace trowel::vcm {

/// From a bone's blocks to map units.
Transform to_map(const Frame& frame);

/// A box has its corners and faces in the order of Box::corner and of its directions. Anything else has the corners of
/// its first polygon. Only what is solid and faces outward can be a brush, which can be resized by its faces.
Node::Content content_for(std::span<const Polygon> polygons);

/// The corners of a primitive, in the order that `content_for` gave them, or nothing if it has other faces now.
std::vector<Vec3> corners_of(const Polygons& shape, size_t sides);

/// Sets the sides' textures to the faces' materials.
Status take_materials(ElementText& text, Convention convention, const Polygons& shape, std::span<const Polygon> sides);

std::vector<Polygon> polygons_of(const Polygons& shape, const Transform& to_bone);

}  // namespace trowel::vcm
