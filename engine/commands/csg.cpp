#include "engine/commands/command.h"

namespace trowel {

void add_csg_commands(CommandTable&) {}

}  // namespace trowel
