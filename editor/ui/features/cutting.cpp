#include "editor/ui/features.h"

namespace trowel {

void add_cutting(Editor&, Viewports&) {}

}  // namespace trowel
