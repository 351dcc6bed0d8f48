#include <fcntl.h>
#include <io.h>
#include <windows.h>

// After windows.h, which these lean on.
#include <psapi.h>

#include <chrono>
#include <thread>

#include "engine/core/os.h"

namespace trowel {

/// The standard library's is in whole seconds.
std::filesystem::file_time_type modified_time(const Path& path) {
    using namespace std::chrono;
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &data)) return file_clock::time_point::min();
    const duration<int64_t, std::ratio<1, 10'000'000>> since_1601(int64_t{data.ftLastWriteTime.dwHighDateTime} << 32 |
                                                                  data.ftLastWriteTime.dwLowDateTime);
    return file_clock::from_sys(sys_days(1601y / January / 1) + since_1601);
}

namespace os {
namespace {

/// Null on failure. Others may still read, write and delete the file.
FileLock open_handle(const Path& path, DWORD access, DWORD creation = OPEN_EXISTING) {
    HANDLE handle = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                creation, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    return handle == INVALID_HANDLE_VALUE ? nullptr : FileLock(handle, CloseHandle);
}

std::error_code system_error() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

std::string from_wide(std::wstring_view text) {
    std::string result(3 * text.size(), '\0');
    result.resize(
        WideCharToMultiByte(CP_UTF8, 0, text.data(), text.size(), result.data(), result.size(), nullptr, nullptr));
    return result;
}

Path folder_in(const wchar_t* variable) {
    const wchar_t* folder = _wgetenv(variable);
    return folder ? folder : L".";
}

}  // namespace

const char *const null_file = "NUL", *const program_extension = ".exe";

OpenFile open_file(const Path& path, std::string mode) {
    return {_wfopen(path.c_str(), Path(mode.append("N")).c_str()), std::fclose};
}

bool sync_file(std::FILE* file) {
    return _commit(_fileno(file)) == 0;
}

void sync_path(const Path& path) {
    if (const FileLock file = open_handle(path, GENERIC_WRITE)) FlushFileBuffers(file.get());
}

bool may_write(const Path& file) {
    return open_handle(file, GENERIC_WRITE) || GetLastError() != ERROR_ACCESS_DENIED;
}

Path real_path(const Path& path, std::error_code& error) {
    const FileLock file = open_handle(path, 0);
    std::wstring name(UNICODE_STRING_MAX_CHARS, 0);
    name.resize(file ? GetFinalPathNameByHandleW(file.get(), name.data(), name.size(), 0) : 0);
    if (name.empty()) return std::filesystem::absolute(path, error);
    // The standard library does not understand the prefix that this name comes with.
    return name.starts_with(LR"(\\?\UNC\)") ? L"\\" + name.substr(7) : name.substr(4);
}

std::error_code rename(const Path& from, const Path& to) {
    // It fails while anybody has either file open, as virus scanners do for a moment after each write.
    for (int tries = 100; !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); --tries) {
        const DWORD cause = GetLastError();
        if (tries == 0 || (cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION)) return system_error();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return {};
}

/// A folder cannot be locked, so all of them share one turn.
FileLock wait_for_turn(const Path&) {
    HANDLE mutex = CreateMutexW(nullptr, FALSE, L"Trowel replaces a file");
    if (!mutex) return {};
    WaitForSingleObject(mutex, INFINITE);
    return {mutex, [](HANDLE held) { ReleaseMutex(held), CloseHandle(held); }};
}

FileLock try_lock(const Path& file, std::error_code& error) {
    FileLock lock = open_handle(file, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
    if (!lock) {
        error = system_error();
    } else if (!LockFile(lock.get(), 0, 0, 1, 0) && GetLastError() == ERROR_LOCK_VIOLATION) {
        error = std::make_error_code(std::errc::device_or_resource_busy);
    }
    return lock;
}

Path program_file() {
    std::wstring name(UNICODE_STRING_MAX_CHARS, 0);
    name.resize(GetModuleFileNameW(nullptr, name.data(), name.size()));
    return name;
}

Path home_folder() {
    return folder_in(L"USERPROFILE");
}

Path config_home() {
    return folder_in(L"APPDATA");
}

Path state_home() {
    return folder_in(L"LOCALAPPDATA");
}

Path data_home() {
    return folder_in(L"LOCALAPPDATA");
}

std::vector<Path> drives() {
    std::vector<Path> roots;
    for (DWORD letter = 0, present = GetLogicalDrives(); letter < 26; ++letter)
        if (present >> letter & 1) roots.emplace_back(std::string{static_cast<char>('A' + letter), ':', '\\'});
    return roots;
}

std::string from_utf16(std::string_view text) {
    const size_t high = text.starts_with("\xFF\xFE");
    std::wstring units;
    for (size_t at = 2; at + 1 < text.size(); at += 2) units += MAKEWORD(text[at + 1 - high], text[at + high]);
    return from_wide(units);
}

std::string from_windows_1252(std::string_view text) {
    std::wstring units(text.size(), 0);
    MultiByteToWideChar(1252, 0, text.data(), text.size(), units.data(), units.size());
    return from_wide(units);
}

size_t resident_bytes() {
    PROCESS_MEMORY_COUNTERS memory{};
    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    return memory.WorkingSetSize;
}

void show_failure(const std::string& message) {
    // Started from the desktop it has no standard error. The manifest makes narrow text UTF-8.
    if (_get_osfhandle(_fileno(stderr)) >= 0) {
        std::fprintf(stderr, "trowel: %s\n", message.c_str());
    } else {
        MessageBoxA(nullptr, message.c_str(), "Trowel", MB_ICONERROR);
    }
}

}  // namespace os
}  // namespace trowel
