#include "engine/commands/command.h"

namespace trowel {

void add_terrain_commands(CommandTable&) {}

}  // namespace trowel
