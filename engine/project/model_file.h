#pragma once

#include "engine/formats/model.h"
#include "engine/project/project.h"

namespace trowel {

/// Whether `read_model` goes by this file's extension: .glb, .gltf, .obj, .vcm, .xml or .tscn.
bool is_model_file(const Path& file);

/// What Godot would draw of a model, or of a scene with the models, scenes and primitive meshes in it. With `node`,
/// only that node and those below it, moved to the origin. `sources` gets the files that the result depends on.
Result<Model> read_model(const Path& file, const Project& project, std::string_view node = {},
                         std::vector<Path>* sources = nullptr);

}  // namespace trowel
