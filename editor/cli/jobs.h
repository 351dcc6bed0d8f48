#pragma once

// What trowel-cli does. Results go to standard output, and messages to standard error.

#include "engine/export/any_format.h"

namespace trowel::cli {

/// How to read a VCM model that does not say which box sides it has.
using VcmSides = std::optional<vcm::Convention>;

/// Of a map, a model, a .wad or an .fgd.
Status info(const Path& file, bool as_json, VcmSides sides, bool squash);

/// Fails if any file has an error.
Status check(std::span<const std::string> files, VcmSides sides);

/// The extensions that `convert` writes.
std::vector<std::string> output_extensions();
Status convert(const Path& in, const Path& out, VcmSides sides, const ExportOptions& options, bool set_aside);

/// All the textures of a .wad, or those that a map uses. An empty `folder` is the project's texture folder.
Status extract(const Path& file, Path folder);

/// Prints the warnings, and fails with the first error.
Status report(const Path& file, std::span<const Problem> problems);
void warn(const Path& file, std::string_view message);
/// `Missing::listed` is for a job that would not come across the missing materials itself.
enum class Missing { unlisted, listed };
/// What a job accepts of a map that cannot be read in full.
enum class Rescue { nothing, intact_chunks, bad_nodes_too };
/// Loads a map of any format, and prints the report on it.
Result<OpenedMap> open_map(const Path& file, Missing missing = Missing::unlisted, VcmSides sides = {},
                           Rescue rescue = Rescue::nothing);

}  // namespace trowel::cli
