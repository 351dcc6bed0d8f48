#include "engine/core/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <memory>

#include "engine/core/long_work.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Child processes do not inherit it.
OpenFile open_file(const Path& path, std::string mode) {
    return {std::fopen(path.c_str(), mode.append("e").c_str()), std::fclose};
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
        std::fflush(file.get()) != 0 || (sync == Sync::wait && fsync(fileno(file.get())) != 0) ||
        std::fclose(file.release()) != 0)
        return last_error();
    return {};
}

/// `copy` is replaced only once the new one is whole.
std::error_code copy_whole(const Path& path, const Path& copy) {
    const Path temporary = temporary_beside(copy);
    std::error_code error, ignored;
    if (fs::copy_file(path, temporary, error)) fs::rename(temporary, copy, error);
    if (error) fs::remove(temporary, ignored);
    return error;
}

/// Also follows a link whose target does not exist yet. A loop of links is an error.
Path real_path(const Path& path, std::error_code& error) {
    Path real = fs::weakly_canonical(fs::absolute(path, error), error);
    if (std::error_code absent; error || !fs::is_symlink(real, absent)) return real;
    const Path target = fs::read_symlink(real, error);
    return error ? real : real_path(real.parent_path() / target, error);
}

constexpr size_t hashed_block = 1 << 18;

void add_to_stamp(FileStamp& stamp, std::string_view content) {
    stamp.size += content.size();
    for (size_t at = 0; at < content.size(); at += hashed_block)
        stamp.hash = stamp.hash * 0x100000001B3 + std::hash<std::string_view>()(content.substr(at, hashed_block));
}

int64_t time_of_change(const Path& path) {
    std::error_code absent;
    return fs::last_write_time(path, absent).time_since_epoch().count();
}

/// `known` may be null.
Status put_in_place(const Path& path, std::string_view content, Backup backup, Sync sync, FileStamp* known) {
    point_of_no_return();
    std::error_code error, ignored;
    const Path target = real_path(path, error);
    if (error) return unwritable(path, error.message());
    const fs::file_status old = fs::status(target, ignored);
    if (fs::exists(old) && !fs::is_regular_file(old)) return unwritable(path, "it is not an ordinary file");
    // Renaming would get round the protection.
    if (fs::exists(old) && faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS) != 0)
        return unwritable(path, "it is read-only");
    if (known) sweep_temporaries(target.parent_path());

    const Path temporary = temporary_beside(target);
    const auto abandon = [&](std::string_view cause) {
        fs::remove(temporary, ignored);
        return unwritable(path, cause);
    };
    error = write_and_close(open_file(temporary, "wb"), content, sync);
    if (error) return abandon(error == std::errc::permission_denied ? "its folder is read-only" : error.message());
    // Two that replace one file take turns, so that the second sees what the first has done.
    const OpenFile turn = known ? open_file(target.parent_path(), "r") : OpenFile(nullptr, std::fclose);
    if (turn) flock(fileno(turn.get()), LOCK_EX);
    if (known && changed_since(target, *known)) return abandon("another program has changed it since it was read");
    if (fs::exists(old)) {
        fs::permissions(temporary, old.permissions(), ignored);
        if (backup == Backup::keep) error = copy_whole(target, Path(target) += ".bak");
        if (error) return abandon("its .bak copy: " + error.message());
    }
    const int64_t time = time_of_change(temporary);
    fs::rename(temporary, target, error);
    if (error) return abandon(error.message());
    if (known) add_to_stamp(*known = {.exists = true, .time = time}, content);
    if (sync == Sync::wait) sync_to_disk(target.parent_path());
    return {};
}

}  // namespace

Result<std::string> read_file(const Path& path, size_t spare) {
    const auto failure = [&](std::error_code error) {
        return Error{fmt::format("{}: cannot be read: {}", path.string(), error.message())};
    };
    std::error_code error;
    const uintmax_t size = fs::file_size(path, error);
    if (error) return failure(error);
    const OpenFile file = open_file(path, "rb");
    if (!file) return failure(last_error());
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
    sync_to_disk(copy);
    return copy;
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

void sync_to_disk(const Path& path) {
    if (const OpenFile file = open_file(path, "r")) fsync(fileno(file.get()));
}

Result<FileLock> lock_file(const Path& path) {
    OpenFile file = open_file(path, "ab");
    if (!file) return unwritable(path, last_error().message());
    if (flock(fileno(file.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return Error{path.string() + ": it is in use"};
    return FileLock(std::move(file));
}

std::string extension_of(const Path& path) {
    return fold_case(path.extension().string());
}

Path data_folder() {
    static const Path folder = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share" / "trowel";
    return folder;
}

}  // namespace trowel
