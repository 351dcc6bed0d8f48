#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/core/result.h"

namespace trowel {

using Path = std::filesystem::path;

/// `spare` bytes of capacity are left after the content, for parsers that read ahead.
Result<std::string> read_file(const Path& path, size_t spare = 0);

enum class Backup { none, keep };

/// Waiting for the disk is not worth it for files that can be made again.
enum class Sync { wait, skip };

/// Writes a temporary file, syncs it and renames it over `path`, so that `path` is always the old content or the new,
/// whole. A symbolic link is followed and permissions are kept. `Backup::keep` leaves the old content in `path`.bak.
Status write_file(const Path& path, std::string_view content, Backup backup = Backup::none, Sync sync = Sync::wait);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// The folder of shaders, fonts, starter materials and the demo, found from where the program is.
Path data_folder();

}  // namespace trowel
