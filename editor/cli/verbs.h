#pragma once

#include <CLI/CLI.hpp>

#include "engine/core/result.h"

namespace trowel::cli {

// Each adds verbs to the command line. The one that is called leaves its outcome in `status`.

void add_build_verb(CLI::App& app, Status& status);
void add_bake_verb(CLI::App& app, Status& status);
void add_version_verbs(CLI::App& app, Status& status);

}  // namespace trowel::cli
