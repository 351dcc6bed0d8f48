#pragma once

// What trowel-cli does. Results go to standard output, and messages to standard error.

#include "engine/export/level.h"
#include "engine/formats/gtm/gtm.h"

namespace trowel::cli {

Status info(const Path& file, bool as_json);

/// Fails if any file has an error.
Status check(std::span<const std::string> files);

/// The extensions that `convert` writes.
std::vector<std::string> output_extensions();
Status convert(const Path& in, const Path& out, LevelOptions options);

/// An empty `scene` is beside the map.
Status build(const Path& map, const Path& scene, LevelOptions options);

/// Prints the warnings, and fails with the first error.
Status report(const Path& file, std::span<const Problem> problems);
void warn(const Path& file, std::string_view message);
/// Loads a map, and warns of whatever had to be put right.
Result<LoadedMap> open_map(const Path& file);

}  // namespace trowel::cli
