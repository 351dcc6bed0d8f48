#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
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

/// What a file held when it was looked at.
struct FileStamp {
    bool exists = false;
    uint64_t size = 0, hash = 0;
    int64_t time = 0;

    bool same_content(const FileStamp& other) const {
        return exists == other.exists && size == other.size && hash == other.hash;
    }
};

/// Reads the whole file. Take it before loading the file, so that a change in between counts as one.
FileStamp stamp_of(const Path& path);
/// Whether the file has come or gone, or has another size or time. Its content may still be the same.
bool was_touched(const Path& path, const FileStamp& stamp);
/// Whether writing to `path` would replace something else than `stamp` stands for.
bool changed_since(const Path& path, const FileStamp& stamp);

/// `write_file` for a file that was loaded earlier: it refuses if the file has changed since `known`, and otherwise
/// brings `known` up to date.
Status replace_file(const Path& path, std::string_view content, FileStamp& known, Backup backup = Backup::keep);

/// Copies the file to `path`.`label`.bak, numbered if that name is taken, where no later save replaces it.
Result<Path> keep_copy(const Path& path, std::string_view label);

/// Copies a folder with all that is in it, but for the files that are there already.
Status copy_missing_files(const Path& from, const Path& to);

/// Removes what writes that were killed long ago have left in a folder. `replace_file` does it too.
void sweep_temporaries(const Path& folder);

/// To a file that exists. After a failure, part of `content` may be there.
Status append_file(const Path& path, std::string_view content);

/// Held until its last copy goes or the process ends, however it ends.
using FileLock = std::shared_ptr<void>;
/// Makes the file if need be. Fails at once if the lock is held, by this process too.
Result<FileLock> lock_file(const Path& path);

/// When a file or folder last changed, or a fixed value if it is missing.
std::filesystem::file_time_type modified_time(const Path& path);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// The folder of shaders, fonts, starter materials and the demo, found from where the program is.
Path data_folder();
/// For a program that is not installed beside Trowel's own. Call it before anything else.
void use_data_folder(const Path& folder);
/// `trowel` or `trowel-cli`, of the installation that the data folder belongs to.
Path installed_program(std::string_view name);

}  // namespace trowel
