#include "editor/ui/features.h"

namespace trowel {

void add_wireframe_editing(Editor&, Viewports&) {}

}  // namespace trowel
