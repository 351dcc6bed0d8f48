#include <fcntl.h>
#include <iconv.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "engine/core/os.h"

namespace trowel {

std::filesystem::file_time_type modified_time(const Path& path) {
    std::error_code missing;
    return std::filesystem::last_write_time(path, missing);
}

namespace os {
namespace {

Path user_folder(const char* variable, const char* below_home) {
    const char* chosen = std::getenv(variable);
    return chosen && *chosen ? Path(chosen) : home_folder() / below_home;
}

/// What the encoding has no letter for becomes U+FFFD.
std::string converted(std::string_view text, const char* encoding, size_t bytes_a_unit) {
    std::string result(3 * text.size(), '\0');
    char *from = const_cast<char*>(text.data()), *to = result.data();
    size_t left = text.size(), room = result.size();
    iconv_t converter = iconv_open("UTF-8", encoding);
    while (iconv(converter, &from, &left, &to, &room) == static_cast<size_t>(-1) && left >= bytes_a_unit) {
        to = std::copy_n("\xEF\xBF\xBD", 3, to);
        room -= 3;
        from += bytes_a_unit;
        left -= bytes_a_unit;
    }
    iconv_close(converter);
    result.resize(to - result.data());
    return result;
}

}  // namespace

const char *const null_file = "/dev/null", *const program_extension = "";

OpenFile open_file(const Path& path, std::string mode) {
    return {std::fopen(path.c_str(), mode.append("e").c_str()), std::fclose};
}

bool sync_file(std::FILE* file) {
    return fsync(fileno(file)) == 0;
}

void sync_path(const Path& path) {
    if (const OpenFile file = open_file(path, "r")) sync_file(file.get());
}

bool may_write(const Path& file) {
    return faccessat(AT_FDCWD, file.c_str(), W_OK, AT_EACCESS) == 0;
}

Path real_path(const Path& path, std::error_code& error) {
    namespace fs = std::filesystem;
    Path real = fs::weakly_canonical(fs::absolute(path, error), error);
    if (std::error_code absent; error || !fs::is_symlink(real, absent)) return real;
    const Path target = fs::read_symlink(real, error);
    return error ? real : real_path(real.parent_path() / target, error);
}

std::error_code rename(const Path& from, const Path& to) {
    std::error_code error;
    std::filesystem::rename(from, to, error);
    return error;
}

FileLock wait_for_turn(const Path& folder) {
    OpenFile turn = open_file(folder, "r");
    if (turn) flock(fileno(turn.get()), LOCK_EX);
    return turn;
}

FileLock try_lock(const Path& file, std::error_code& error) {
    OpenFile lock = open_file(file, "ab");
    if (!lock) {
        error = {errno, std::generic_category()};
    } else if (flock(fileno(lock.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        error = std::make_error_code(std::errc::device_or_resource_busy);
    }
    return lock;
}

Path program_file() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

Path home_folder() {
    const char* home = std::getenv("HOME");
    return home ? home : ".";
}

Path config_home() {
    return user_folder("XDG_CONFIG_HOME", ".config");
}

Path state_home() {
    return user_folder("XDG_STATE_HOME", ".local/state");
}

Path data_home() {
    return user_folder("XDG_DATA_HOME", ".local/share");
}

std::vector<Path> drives() {
    return {};
}

std::string from_utf16(std::string_view text) {
    return converted(text, "UTF-16", 2);
}

std::string from_windows_1252(std::string_view text) {
    return converted(text, "WINDOWS-1252", 1);
}

size_t resident_bytes() {
    size_t all_pages = 0, resident_pages = 0;
    std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
    return resident_pages * sysconf(_SC_PAGESIZE);
}

void show_failure(const std::string& message) {
    std::fprintf(stderr, "trowel: %s\n", message.c_str());
}

}  // namespace os
}  // namespace trowel
