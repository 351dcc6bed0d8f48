#include "editor/ui/features.h"

namespace trowel {

void add_lighting(Editor&, Viewports&) {}

}  // namespace trowel
