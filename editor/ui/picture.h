#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// How the user wants `view` drawn.
Picture picture_of(Editor& editor, const View& view);

}  // namespace trowel
