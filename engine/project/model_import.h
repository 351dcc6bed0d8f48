#pragma once

#include "engine/formats/model.h"
#include "engine/map/node.h"

namespace trowel {

/// A mesh for each of the model's named objects, with that name as its label and `units_per_metre` map units to a
/// metre. Triangles are joined into quads and polygons again, and the normals become a smoothing angle and hard edges.
/// `materials` has a name for each of the model's.
std::vector<Node> meshes_of_model(const Model& model, std::span<const Name> materials, double units_per_metre);

}  // namespace trowel
