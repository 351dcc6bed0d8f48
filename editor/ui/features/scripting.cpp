#include "editor/ui/features.h"

namespace trowel {

void add_scripting(Editor&) {}

}  // namespace trowel
