#include "engine/commands/command.h"

namespace trowel {

void add_scatter_commands(CommandTable&) {}

}  // namespace trowel
