#include <windows.h>

#include <future>
#include <system_error>

#include "engine/core/os.h"
#include "engine/core/process.h"

namespace trowel {
namespace {

using Handle = std::shared_ptr<void>;

void require(bool succeeded, const std::string& what) {
    if (!succeeded) throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), what);
}

std::wstring wide(const std::string& text) {
    return Path(text).native();
}

/// Only ever an .exe, and a bare name only from PATH. Windows itself would also take a batch file, which reads its
/// arguments as commands, and look in the current folder, which may be a stranger's download.
std::wstring program_named(const std::string& name) {
    std::wstring file = wide(extension_of(name) == ".exe" ? name : name + ".exe");
    if (Path(file).has_parent_path()) return file;
    const wchar_t* folders = _wgetenv(L"PATH");
    std::wstring found(UNICODE_STRING_MAX_CHARS, 0);
    found.resize(SearchPathW(folders ? folders : L";", file.c_str(), nullptr, found.size(), found.data(), nullptr));
    require(!found.empty(), name);
    return found;
}

/// A program splits its command line itself. Backslashes count as escapes only before a quote.
std::wstring command_line(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        line += line.empty() ? "\"" : " \"";
        size_t backslashes = 0;
        for (const char letter : word) {
            if (letter == '"') line.append(backslashes + 1, '\\');
            backslashes = letter == '\\' ? backslashes + 1 : 0;
            line += letter;
        }
        line.append(backslashes, '\\') += '"';
    }
    return wide(line);
}

/// The first entry of a name counts.
std::wstring environment_with(const std::vector<std::string>& entries) {
    std::wstring block;
    for (const std::string& entry : entries) block += wide(entry) + L'\0';
    const std::unique_ptr<wchar_t, BOOL (*)(LPWCH)> own(GetEnvironmentStringsW(), FreeEnvironmentStringsW);
    for (const wchar_t* entry = own.get(); *entry; entry += wcslen(entry) + 1) block.append(entry) += L'\0';
    return block;
}

Handle open_for_child(const Path& file, DWORD access) {
    HANDLE handle = CreateFileW(file.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                access == GENERIC_WRITE ? CREATE_ALWAYS : OPEN_EXISTING, 0, nullptr);
    require(handle != INVALID_HANDLE_VALUE, file.string());
    return {handle, CloseHandle};
}

/// The child inherits the two handles and an empty input, and nothing else.
Handle spawn(const std::vector<std::string>& command, const std::vector<std::string>& environment, const Handle& out,
             const Handle& err) {
    const Handle in = open_for_child(os::null_file, GENERIC_READ);
    HANDLE inherited[] = {in.get(), out.get(), err.get()};
    for (HANDLE handle : inherited) SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<char> attributes(size);
    STARTUPINFOEXW start{{.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inherited[0],
                          .hStdOutput = inherited[1],
                          .hStdError = inherited[2]},
                         reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
    require(InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size), command[0]);
    const Handle list(start.lpAttributeList, DeleteProcThreadAttributeList);
    PROCESS_INFORMATION started{};
    require(UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                      static_cast<void*>(inherited), sizeof inherited, nullptr, nullptr) &&
                CreateProcessW(program_named(command[0]).c_str(), command_line(command).data(), nullptr, nullptr, TRUE,
                               CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                               environment_with(environment).data(), nullptr, &start.StartupInfo, &started),
            command[0]);
    CloseHandle(started.hThread);
    return {started.hProcess, CloseHandle};
}

std::optional<int> exit_status(const Handle& process, DWORD milliseconds) {
    DWORD status = 0;
    if (WaitForSingleObject(process.get(), milliseconds) != WAIT_OBJECT_0) return std::nullopt;
    GetExitCodeProcess(process.get(), &status);
    return static_cast<int>(status);
}

struct Pipe {
    Pipe() {
        HANDLE ends[2];
        require(CreatePipe(&ends[0], &ends[1], nullptr, 0), "a pipe");
        reading.reset(ends[0], CloseHandle);
        writing.reset(ends[1], CloseHandle);
    }

    std::string read_to_end() {
        writing.reset();
        std::string text, buffer(1 << 16, '\0');
        for (DWORD size = 0; ReadFile(reading.get(), buffer.data(), buffer.size(), &size, nullptr);)
            text.append(buffer, 0, size);
        return text;
    }

    Handle reading, writing;
};

}  // namespace

Process::Process(const std::vector<std::string>& command, const std::vector<std::string>& environment, const Path& out,
                 const Path& err)
    : handle_(spawn(command, environment, open_for_child(out.empty() ? os::null_file : out, GENERIC_WRITE),
                    open_for_child(err.empty() ? os::null_file : err, GENERIC_WRITE))) {
    id_ = static_cast<int>(GetProcessId(handle_.get()));
}

Process::~Process() {
    if (running()) TerminateProcess(handle_.get(), 1);
    wait();
}

void Process::collect(bool waits) {
    if (!status_) status_ = exit_status(handle_, waits ? INFINITE : 0);
}

Result<ProgramOutput> output_of(const std::vector<std::string>& command) {
    try {
        Pipe out, err;
        const Handle process = spawn(command, {}, out.writing, err.writing);
        // Both are read as they fill, or the program would stall on the other.
        std::future<std::string> complaints = std::async(std::launch::async, [&] { return err.read_to_end(); });
        ProgramOutput output{.out = out.read_to_end(), .err = complaints.get()};
        output.status = exit_status(process, INFINITE).value_or(-1);
        return output;
    } catch (const std::system_error& error) {
        return Error{command[0] + " cannot be started: " + error.code().message()};
    }
}

}  // namespace trowel
