#include "engine/commands/command.h"

namespace trowel {

void add_corner_commands(CommandTable&) {}

}  // namespace trowel
