#include "editor/ui/features.h"

namespace trowel {

void add_versions(Editor&, Viewports&) {}

}  // namespace trowel
