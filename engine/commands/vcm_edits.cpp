#include "engine/commands/command.h"

namespace trowel {

void add_vcm_commands(CommandTable&) {}

}  // namespace trowel
