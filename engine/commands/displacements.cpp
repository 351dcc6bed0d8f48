#include "engine/commands/command.h"

namespace trowel {

void add_displacement_commands(CommandTable&) {}

}  // namespace trowel
