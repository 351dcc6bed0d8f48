#include "editor/ui/features.h"

namespace trowel {

void add_entity_editing(Editor&, Viewports&) {}

}  // namespace trowel
