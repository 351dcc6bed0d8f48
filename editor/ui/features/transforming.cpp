#include "editor/ui/features.h"

namespace trowel {

void add_transforming(Editor&, Viewports&) {}

}  // namespace trowel
