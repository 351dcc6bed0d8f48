#include "engine/commands/command.h"

namespace trowel {

void add_entity_commands(CommandTable&) {}

}  // namespace trowel
