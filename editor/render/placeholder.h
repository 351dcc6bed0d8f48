#pragma once

#include "engine/project/image.h"
#include "engine/project/project.h"

namespace trowel {

/// A tile with the name written on it, for a material that is missing or a tool material without an image.
Image placeholder_image(Name name, ToolMaterial tool);

}  // namespace trowel
