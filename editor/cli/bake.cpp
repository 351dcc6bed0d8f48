#include "editor/cli/verbs.h"

namespace trowel::cli {

void add_bake_verb(CLI::App&, Status&) {}

}  // namespace trowel::cli
