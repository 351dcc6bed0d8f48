#pragma once

#include "engine/document/document.h"
#include "engine/project/any_map.h"

namespace trowel {

/// Adds the layers of `source`, which was read from `file`, and selects what is in them. Its first layer is named after
/// the file, and its WADs and material settings come along.
Step import_step(const Document& document, Map source, const Path& file);

/// Whether the file is named as an OBJ or glTF file is. Unlike other models, those open as no document.
bool imports_as_meshes(const Path& file);

/// A map of the model's objects as meshes, with its materials put into `project`. What has no material gets `plain`.
Result<OpenedMap> import_model(const Path& file, const Project& project, Name plain = EditOptions().material);

/// Adds the meshes of that map where new objects go, moved by `by` and grouped if there are several, and selects them.
Result<Step> place_model_step(const Document& document, const Map& model, const Path& file, const Vec3& by = Vec3(0));

/// Makes the map use a .wad or an .fgd, where it lies. Fails if the file holds nothing that can be used.
Result<Step> attach_step(const Document& document, const Path& file);

}  // namespace trowel
