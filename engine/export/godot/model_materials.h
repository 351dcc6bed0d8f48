#pragma once

#include <functional>

#include "engine/export/godot/text_file.h"
#include "engine/formats/import/note.h"
#include "engine/formats/model.h"
#include "engine/project/project.h"

namespace trowel::godot {

/// Gives the value that refers to an image, which is in a file or else in `bytes`, or nothing if it cannot be used.
/// `suffix` tells a material's images apart: "", "_normal", "_roughness" or "_emission".
using TextureLinker = std::function<std::string(TextFile&, const Path& image, std::string_view bytes, std::string_view suffix)>;

/// The text of a .tres that looks like `from`.
std::string standard_material(const ModelMaterial& from, const TextureLinker& texture, bool srgb_colors);

/// A name for each material of the model that was read from `file`. One that has no look of its own is `plain`, and one
/// that the project has is used as it is. The others are written to a folder that is named after the model, and no file
/// is overwritten. `notes` gets what was written and what could not be.
std::vector<Name> import_materials(const Model& model, const Path& file, const Project& project, Name plain, Notes& notes);

}  // namespace trowel::godot
