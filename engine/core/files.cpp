#include "engine/core/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <memory>
#include <tuple>

#include "engine/core/long_work.h"
#include "engine/core/os.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;
using os::open_file;
using os::OpenFile;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

Error unwritable(const Path& path, std::string_view cause) {
    return {fmt::format("{}: cannot be written: {}", path.string(), cause)};
}

Path temporary_beside(const Path& path) {
    static std::atomic<unsigned> count = 0;
    return path.parent_path() / fmt::format(".trowel-{}-{}.tmp", getpid(), count++);
}

std::error_code write_and_close(OpenFile file, std::string_view content, Sync sync) {
    if (!file || std::fseek(file.get(), 0, SEEK_END) != 0 ||
        (!content.empty() && std::fwrite(content.data(), 1, content.size(), file.get()) != content.size()) ||
        std::fflush(file.get()) != 0 || (sync == Sync::wait && !os::sync_file(file.get())) ||
        std::fclose(file.release()) != 0)
        return last_error();
    return {};
}

/// `copy` is replaced only once the new one is whole.
std::error_code copy_whole(const Path& path, const Path& copy) {
    const Path temporary = temporary_beside(copy);
    std::error_code error, ignored;
    if (fs::copy_file(path, temporary, error)) error = os::rename(temporary, copy);
    if (error) fs::remove(temporary, ignored);
    return error;
}

constexpr size_t hashed_block = 1 << 18;

void add_to_stamp(FileStamp& stamp, std::string_view content) {
    stamp.size += content.size();
    for (size_t at = 0; at < content.size(); at += hashed_block)
        stamp.hash = stamp.hash * 0x100000001B3 + std::hash<std::string_view>()(content.substr(at, hashed_block));
}

int64_t time_of_change(const Path& path) {
    return modified_time(path).time_since_epoch().count();
}

Path& installed_data() {
    static Path folder = os::program_file().parent_path().parent_path() / "share" / "trowel";
    return folder;
}

/// `known` may be null.
Status put_in_place(const Path& path, std::string_view content, Backup backup, Sync sync, FileStamp* known) {
    point_of_no_return();
    std::error_code error, ignored;
    const Path target = os::real_path(path, error);
    if (error) return unwritable(path, error.message());
    const fs::file_status old = fs::status(target, ignored);
    if (fs::exists(old) && !fs::is_regular_file(old)) return unwritable(path, "it is not an ordinary file");
    // Renaming would get round the protection.
    if (fs::exists(old) && !os::may_write(target)) return unwritable(path, "it is read-only");
    if (known) sweep_temporaries(target.parent_path());

    const Path temporary = temporary_beside(target);
    const auto abandon = [&](std::string_view cause) {
        fs::remove(temporary, ignored);
        return unwritable(path, cause);
    };
    error = write_and_close(open_file(temporary, "wb"), content, sync);
    if (error) return abandon(error == std::errc::permission_denied ? "its folder is read-only" : error.message());
    // Two that replace one file take turns, so that the second sees what the first has done.
    const FileLock turn = known ? os::wait_for_turn(target.parent_path()) : nullptr;
    if (known && changed_since(target, *known)) return abandon("another program has changed it since it was read");
    if (fs::exists(old)) {
        fs::permissions(temporary, old.permissions(), ignored);
        if (backup == Backup::keep) error = copy_whole(target, Path(target) += ".bak");
        if (error) return abandon("its .bak copy: " + error.message());
    }
    const int64_t time = time_of_change(temporary);
    error = os::rename(temporary, target);
    if (error) return abandon(error.message());
    if (known) add_to_stamp(*known = {.exists = true, .time = time}, content);
    if (sync == Sync::wait) os::sync_path(target.parent_path());
    return {};
}

}  // namespace

Result<std::string> read_file(const Path& path, size_t spare) {
    const auto failure = [&](std::error_code error) {
        return Error{fmt::format("{}: cannot be read: {}", path.string(), error.message())};
    };
    // Only an ordinary file has a size. Opening a pipe would wait.
    std::error_code error;
    if (std::ignore = fs::file_size(path, error); error) return failure(error);
    // The size that counts is the open file's, since another may have taken its name meanwhile.
    const OpenFile file = open_file(path, "rb");
    const auto size = file && fseeko64(file.get(), 0, SEEK_END) == 0 ? ftello64(file.get()) : -1;
    if (size < 0 || std::fseek(file.get(), 0, SEEK_SET) != 0) return failure(last_error());
    std::string content;
    content.reserve(size + spare);
    content.resize(size);
    content.resize(std::fread(content.data(), 1, size, file.get()));
    if (std::ferror(file.get())) return failure(last_error());
    return content;
}

Status write_file(const Path& path, std::string_view content, Backup backup, Sync sync) {
    return put_in_place(path, content, backup, sync, nullptr);
}

FileStamp stamp_of(const Path& path) {
    if (std::error_code absent; !fs::is_regular_file(path, absent)) return {};
    FileStamp stamp{.exists = true, .time = time_of_change(path)};
    const OpenFile file = open_file(path, "rb");
    std::string block(hashed_block, '\0');
    while (file && !std::feof(file.get()) && !std::ferror(file.get()))
        add_to_stamp(stamp, {block.data(), std::fread(block.data(), 1, block.size(), file.get())});
    return stamp;
}

bool was_touched(const Path& path, const FileStamp& stamp) {
    std::error_code absent;
    const uintmax_t size = fs::file_size(path, absent);
    return absent ? stamp.exists : !stamp.exists || size != stamp.size || time_of_change(path) != stamp.time;
}

bool changed_since(const Path& path, const FileStamp& stamp) {
    const FileStamp now = stamp_of(path);
    return now.exists && !now.same_content(stamp);
}

Status replace_file(const Path& path, std::string_view content, FileStamp& known, Backup backup) {
    return put_in_place(path, content, backup, Sync::wait, &known);
}

Result<Path> keep_copy(const Path& path, std::string_view label) {
    const FileStamp original = stamp_of(path);
    Path copy = Path(path) += fmt::format(".{}.bak", label);
    std::error_code error;
    for (int number = 2; fs::exists(copy, error); ++number) {
        if (stamp_of(copy).same_content(original)) return copy;
        copy = Path(path) += fmt::format(".{}-{}.bak", label, number);
    }
    error = copy_whole(path, copy);
    if (error) return unwritable(copy, error.message());
    os::sync_path(copy);
    return copy;
}

Status copy_missing_files(const Path& from, const Path& to) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(from, error), end; !error && entry != end; entry.increment(error)) {
        const Path copy = to / entry->path().lexically_relative(from);
        if (entry->is_directory(error) || fs::exists(copy, error)) continue;
        if (fs::create_directories(copy.parent_path(), error); !error) error = copy_whole(*entry, copy);
        if (error) return unwritable(copy, error.message());
    }
    return error ? Error{fmt::format("{}: cannot be read: {}", from.string(), error.message())} : Status();
}

void sweep_temporaries(const Path& folder) {
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::minutes(10);
    std::error_code error, ignored;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        if (name.starts_with(".trowel-") && name.ends_with(".tmp") && entry->last_write_time(ignored) < long_ago)
            fs::remove(entry->path(), ignored);
    }
}

Status append_file(const Path& path, std::string_view content) {
    const std::error_code error = write_and_close(open_file(path, "r+b"), content, Sync::skip);
    return error ? unwritable(path, error.message()) : Status();
}

Result<FileLock> lock_file(const Path& path) {
    std::error_code error;
    FileLock lock = os::try_lock(path, error);
    if (error == std::errc::device_or_resource_busy) return Error{path.string() + ": it is in use"};
    if (error) return unwritable(path, error.message());
    return lock;
}

std::string extension_of(const Path& path) {
    return fold_case(path.extension().string());
}

Path data_folder() {
    return installed_data();
}

void use_data_folder(const Path& folder) {
    installed_data() = fs::absolute(folder);
}

Path installed_program(std::string_view name) {
    return data_folder().parent_path().parent_path() / "bin" / (std::string(name) + os::program_extension);
}

}  // namespace trowel
