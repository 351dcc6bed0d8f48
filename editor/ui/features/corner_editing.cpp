#include "editor/ui/features.h"

namespace trowel {

void add_corner_editing(Editor&, Viewports&) {}

}  // namespace trowel
