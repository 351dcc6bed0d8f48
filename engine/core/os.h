// What differs between operating systems. os_linux.cpp and os_windows.cpp each define all of it.
#pragma once

#include <cstdio>
#include <vector>

#include "engine/core/files.h"

namespace trowel::os {

/// The file that swallows what is written to it, and what a program's name ends in.
extern const char *const null_file, *const program_extension;

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// As `fopen`, but child processes do not inherit it.
OpenFile open_file(const Path& path, std::string mode);
/// Waits for the disk. On failure `errno` has the cause.
bool sync_file(std::FILE* file);
/// The same for a file that is not open, or a folder's list of files.
void sync_path(const Path& path);
bool may_write(const Path& file);
/// Absolute and with links followed, also if the file does not exist yet.
Path real_path(const Path& path, std::error_code& error);
/// In one step, over any file that is at `to`.
std::error_code rename(const Path& from, const Path& to);

/// Waits until nobody else, in any process, holds the turn for this folder. To be released on the same thread.
FileLock wait_for_turn(const Path& folder);
/// Makes the file if need be. The error is `device_or_resource_busy` if the lock is held.
FileLock try_lock(const Path& file, std::error_code& error);

Path program_file();
Path home_folder();
/// Where the user's programs keep their settings, what they can rebuild or recover from, and documents of their own.
Path config_home();
Path state_home();
Path data_home();
/// The roots of the file system, where it has several.
std::vector<Path> drives();

/// To UTF-8. UTF-16 starts with its byte order mark, which is dropped.
std::string from_utf16(std::string_view text);
std::string from_windows_1252(std::string_view text);

/// Of this process.
size_t resident_bytes();
/// For a program with a window that cannot go on.
void show_failure(const std::string& message);

}  // namespace trowel::os
