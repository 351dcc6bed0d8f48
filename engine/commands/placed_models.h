#pragma once

#include "engine/commands/command.h"

namespace trowel {

/// For the models that a level places as entities.
void add_placed_model_commands(CommandTable& table);

}  // namespace trowel
