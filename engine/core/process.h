#pragma once

#include <vector>

#include "engine/core/files.h"

namespace trowel {

/// A child process, which is ended when this goes if it is still running.
class Process {
public:
    /// `environment` adds NAME=VALUE entries. Empty paths leave the output where it is, or on Windows drop it.
    /// Throws std::system_error if it cannot be started.
    explicit Process(const std::vector<std::string>& command, const std::vector<std::string>& environment = {},
                     const Path& out = {}, const Path& err = {});
    Process(const Process&) = delete;
    ~Process();

    int id() const { return id_; }
    bool running() { return collect(false), !status_; }
    /// The exit status, or 128 plus the signal.
    int wait() { return collect(true), status_.value_or(-1); }

private:
    void collect(bool waits);

    int id_ = 0;
    std::shared_ptr<void> handle_;  ///< Windows knows a process by this.
    std::optional<int> status_;
};

struct ProgramOutput {
    int status = 0;
    std::string out, err;
};

/// Runs a program to its end, with nothing on its input. Fails only if it cannot be started.
Result<ProgramOutput> output_of(const std::vector<std::string>& command);

}  // namespace trowel
