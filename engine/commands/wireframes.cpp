#include "engine/commands/command.h"

namespace trowel {

void add_wireframe_commands(CommandTable&) {}

}  // namespace trowel
