#pragma once

#include "engine/formats/import/note.h"
#include "engine/formats/model.h"
#include "engine/project/project.h"

namespace trowel::godot {

/// A name for each material of the model that was read from `file`. One that has no look of its own is `plain`, and one
/// that the project has is used as it is. The others are written to a folder that is named after the model, and no file
/// is overwritten. `notes` gets what was written and what could not be.
std::vector<Name> import_materials(const Model& model, const Path& file, const Project& project, Name plain,
                                   Notes& notes);

}  // namespace trowel::godot
