#include "editor/ui/features.h"

namespace trowel {

void add_sculpting(Editor&, Viewports&) {}

}  // namespace trowel
