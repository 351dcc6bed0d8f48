#pragma once

#include "engine/formats/import/note.h"
#include "engine/formats/model.h"
#include "engine/map/node.h"
#include "engine/project/project.h"

namespace trowel {

/// A mesh for each of the model's named objects, with that name as its label and `units_per_metre` map units to a
/// metre. Triangles are joined into quads and polygons again, and the normals become a smoothing angle and hard edges.
/// `materials` has a name for each of the model's.
std::vector<Node> meshes_of_model(const Model& model, std::span<const Name> materials, double units_per_metre);

/// A name for each material of the model that was read from `file`. One that the project has under that name is used as
/// it is. For the others, images and material files are written to a folder named after the model, below the project's
/// textures, and no file is overwritten. `notes` gets what was written and what could not be.
std::vector<Name> import_materials(const Model& model, const Path& file, const Project& project, Notes& notes);

}  // namespace trowel
