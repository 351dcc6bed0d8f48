#include "editor/ui/features.h"

namespace trowel {

void add_baking(Editor&, Viewports&) {}

}  // namespace trowel
