#include "engine/commands/command.h"

namespace trowel {

void add_mesh_commands(CommandTable&) {}

}  // namespace trowel
