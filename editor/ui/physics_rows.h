#pragma once

#include "engine/project/project.h"

namespace trowel {

/// The rows of the project's settings for collision layers and navigation.
void physics_rows(ProjectSettings& settings);

}  // namespace trowel
