#pragma once

#include "engine/commands/command.h"

namespace trowel {

/// As Lua spells it.
std::string literal(const Value& value);

/// Such as `cmd("move", {by = {0, 0, 0}})`, with every parameter.
std::string example_call(const Command& command);

/// Its help, or else its label as a sentence.
std::string summary(const Command& command);

/// The page docs/commands.md.
std::string command_reference(const CommandTable& table);

}  // namespace trowel
