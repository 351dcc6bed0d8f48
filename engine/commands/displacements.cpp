#include "engine/commands/sculpting.h"

namespace trowel {

void add_displacement_commands(CommandTable& table) {
    add_sculpting_commands(table);
}

}  // namespace trowel
