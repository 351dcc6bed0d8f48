#include "editor/ui/features.h"

namespace trowel {

void add_scattering(Editor&, Viewports&) {}

}  // namespace trowel
