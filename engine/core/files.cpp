#include "engine/core/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <memory>

#include "engine/core/text.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

Path temporary_beside(const Path& path) {
    static std::atomic<unsigned> count = 0;
    return path.parent_path() / fmt::format(".trowel-{}-{}.tmp", getpid(), count++);
}

std::error_code write_whole(const Path& path, std::string_view content, Sync sync) {
    std::FILE* file = std::fopen(path.c_str(), "wb");
    if (!file) return last_error();
    std::error_code error;
    if (std::fwrite(content.data(), 1, content.size(), file) != content.size() || std::fflush(file) != 0 ||
        (sync == Sync::wait && fsync(fileno(file)) != 0))
        error = last_error();
    if (std::fclose(file) != 0 && !error) error = last_error();
    return error;
}

/// The earlier backup is replaced only once the new one is whole.
std::error_code back_up(const Path& path) {
    const Path copy = temporary_beside(path);
    std::error_code error, ignored;
    if (fs::copy_file(path, copy, error)) fs::rename(copy, Path(path) += ".bak", error);
    if (error) fs::remove(copy, ignored);
    return error;
}

/// Also follows a link whose target does not exist yet. A loop of links is an error.
Path real_path(const Path& path, std::error_code& error) {
    Path real = fs::weakly_canonical(fs::absolute(path, error), error);
    if (std::error_code absent; error || !fs::is_symlink(real, absent)) return real;
    const Path target = fs::read_symlink(real, error);
    return error ? real : real_path(real.parent_path() / target, error);
}

void sync_folder(const Path& folder) {
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

}  // namespace

Result<std::string> read_file(const Path& path, size_t spare) {
    const auto failure = [&](std::error_code error) {
        return Error{fmt::format("{}: cannot be read: {}", path.string(), error.message())};
    };
    std::error_code error;
    const uintmax_t size = fs::file_size(path, error);
    if (error) return failure(error);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) return failure(last_error());
    std::string content;
    content.reserve(size + spare);
    content.resize(size);
    content.resize(std::fread(content.data(), 1, size, file.get()));
    if (std::ferror(file.get())) return failure(last_error());
    return content;
}

Status write_file(const Path& path, std::string_view content, Backup backup, Sync sync) {
    const auto failure = [&](std::string_view cause) {
        return Error{fmt::format("{}: cannot be written: {}", path.string(), cause)};
    };
    std::error_code error, ignored;
    const Path target = real_path(path, error);
    if (error) return failure(error.message());
    const fs::file_status old = fs::status(target, ignored);
    if (fs::exists(old) && !fs::is_regular_file(old)) return failure("it is not an ordinary file");
    // Renaming would get round the protection.
    if (fs::exists(old) && access(target.c_str(), W_OK) != 0) return failure("it is read-only");

    const Path temporary = temporary_beside(target);
    const auto abandon = [&](std::string_view cause) {
        fs::remove(temporary, ignored);
        return failure(cause);
    };
    error = write_whole(temporary, content, sync);
    if (error) return abandon(error.message());
    if (fs::exists(old)) {
        fs::permissions(temporary, old.permissions(), ignored);
        if (backup == Backup::keep) error = back_up(target);
        if (error) return abandon("its .bak copy: " + error.message());
    }
    fs::rename(temporary, target, error);
    if (error) return abandon(error.message());
    if (sync == Sync::wait) sync_folder(target.parent_path());
    return {};
}

std::string extension_of(const Path& path) {
    return fold_case(path.extension().string());
}

Path data_folder() {
    static const Path folder = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share" / "trowel";
    return folder;
}

}  // namespace trowel
