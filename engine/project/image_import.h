#pragma once

#include "engine/project/project.h"

namespace trowel {

/// Whether the file is named as one of the project's images would be.
bool is_image_name(const Project& project, const Path& file);

/// Copies an image into `folder` below the project's texture folder, and gives its name as a material. No file is
/// overwritten and no material hidden: a name that is taken gets a number. An image that is there already is not
/// copied.
Result<Name> import_image(const Project& project, const Path& file, const std::string& folder);

}  // namespace trowel
