#include "editor/ui/features.h"

namespace trowel {

void add_vcm_editing(Editor&, Viewports&) {}

}  // namespace trowel
