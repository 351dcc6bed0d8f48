#include "engine/commands/command.h"

namespace trowel {

void add_hotspot_commands(CommandTable&) {}

}  // namespace trowel
