#include "engine/commands/command.h"

namespace trowel {

void add_transform_commands(CommandTable&) {}

}  // namespace trowel
