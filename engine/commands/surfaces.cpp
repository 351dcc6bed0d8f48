#include "engine/commands/command.h"

namespace trowel {

void add_surface_commands(CommandTable&) {}

}  // namespace trowel
