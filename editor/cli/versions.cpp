#include "editor/cli/verbs.h"

namespace trowel::cli {

void add_version_verbs(CLI::App&, Status&) {}

}  // namespace trowel::cli
