#include "editor/ui/features.h"

namespace trowel {

void add_uv_editing(Editor&, Viewports&) {}

}  // namespace trowel
