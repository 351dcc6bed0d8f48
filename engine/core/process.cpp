#include "engine/core/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace trowel {

Process::Process(const std::vector<std::string>& command, const std::vector<std::string>& environment, const Path& out,
                 const Path& err) {
    std::vector<std::string> words = environment;
    if (!words.empty()) words.insert(words.begin(), "env");
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> arguments(words.size() + 1);
    for (size_t k = 0; k < words.size(); ++k) arguments[k] = words[k].data();

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    constexpr int fresh = O_WRONLY | O_CREAT | O_TRUNC;
    if (!out.empty()) posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), fresh, 0600);
    if (!err.empty()) posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), fresh, 0600);
    const int error = posix_spawnp(&id_, arguments[0], &files, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

Process::~Process() {
    if (running()) kill(id_, SIGTERM);
    wait();
}

void Process::collect(int options) {
    int status = 0;
    if (!status_ && waitpid(id_, &status, options) == id_)
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool Process::running() {
    collect(WNOHANG);
    return !status_;
}

int Process::wait() {
    collect(0);
    return status_.value_or(-1);
}

}  // namespace trowel
