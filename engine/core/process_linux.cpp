#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "engine/core/process.h"

namespace trowel {
namespace {

/// Uses up `files`, and returns the number of the error, if any.
int spawn(int& id, std::vector<std::string> words, posix_spawn_file_actions_t& files) {
    std::vector<char*> arguments(words.size() + 1);
    for (size_t k = 0; k < words.size(); ++k) arguments[k] = words[k].data();
    const int error = posix_spawnp(&id, arguments[0], &files, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

int exit_status(int status) {
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const std::vector<std::string>& environment, const Path& out,
                 const Path& err) {
    std::vector<std::string> words = environment;
    if (!words.empty()) words.insert(words.begin(), "env");
    words.insert(words.end(), command.begin(), command.end());

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    constexpr int fresh = O_WRONLY | O_CREAT | O_TRUNC;
    if (!out.empty()) posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), fresh, 0600);
    if (!err.empty()) posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), fresh, 0600);
    const int error = spawn(id_, std::move(words), files);
    if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

Process::~Process() {
    if (running()) kill(id_, SIGTERM);
    wait();
}

void Process::collect(bool waits) {
    int status = 0;
    if (!status_ && waitpid(id_, &status, waits ? 0 : WNOHANG) == id_) status_ = exit_status(status);
}

Result<ProgramOutput> output_of(const std::vector<std::string>& command) {
    const auto failure = [&](int error) {
        return Error{command[0] + " cannot be started: " + std::generic_category().message(error)};
    };
    int out[2] = {-1, -1}, err[2] = {-1, -1}, id = 0;
    int error = pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0 ? 0 : errno;
    if (error == 0) {
        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&files, out[1], STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&files, err[1], STDERR_FILENO);
        error = spawn(id, command, files);
    }
    close(out[1]);
    close(err[1]);

    // Both are read as they fill, or the program would stall on the other.
    ProgramOutput output;
    std::array<pollfd, 2> ends = {{{out[0], POLLIN, 0}, {err[0], POLLIN, 0}}};
    std::vector<char> buffer(1 << 16);
    while (ends[0].fd >= 0 || ends[1].fd >= 0) {
        if (poll(ends.data(), ends.size(), -1) < 0) continue;
        for (pollfd& end : ends) {
            if (end.revents == 0) continue;
            const ssize_t size = read(end.fd, buffer.data(), buffer.size());
            if (size > 0) {
                (end.fd == out[0] ? output.out : output.err).append(buffer.data(), size);
            } else if (size == 0 || errno != EINTR) {
                close(std::exchange(end.fd, -1));
            }
        }
    }
    if (error != 0) return failure(error);
    int status = 0;
    while (waitpid(id, &status, 0) < 0)
        if (errno != EINTR) return failure(errno);
    output.status = exit_status(status);
    return output;
}

}  // namespace trowel
