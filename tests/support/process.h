#pragma once

#include "engine/core/process.h"

namespace trowel::test {

/// A program that was built beside this one.
Path built_program(std::string_view name);

}  // namespace trowel::test
