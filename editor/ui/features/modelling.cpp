#include "editor/ui/features.h"

namespace trowel {

void add_modelling(Editor&, Viewports&) {}

}  // namespace trowel
