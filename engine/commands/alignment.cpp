#include "engine/commands/command.h"

namespace trowel {

void add_alignment_commands(CommandTable&) {}

}  // namespace trowel
