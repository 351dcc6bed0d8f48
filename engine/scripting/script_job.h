#pragma once

#include <future>
#include <thread>

#include "engine/scripting/interpreter.h"

namespace trowel {

/// A script that runs on a thread of its own, on a copy of a document.
class ScriptJob {
public:
    /// Of the lines printed and not yet taken, only the last this many are kept.
    static constexpr size_t most_lines = 1000;

    /// `wake` is called from that thread once the outcome can be taken.
    ScriptJob(std::shared_ptr<Interpreter> interpreter, Script script, Document& document, std::function<void()> wake);
    ~ScriptJob() { stop(); }

    bool finishes_within(std::chrono::milliseconds time) const;
    std::deque<std::string> take_output();
    /// Waits if need be.
    Result<ScriptOutcome> take_outcome();
    /// Returns within a second. A script that is deep in one long call, such as a pattern match, cannot be interrupted
    /// until that returns. It is then left behind with its interpreter, and the result is false.
    bool stop();

private:
    struct Mailbox {
        std::mutex mutex;
        std::deque<std::string> lines;
        std::function<void()> wake;
    };

    std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
    std::future<Result<ScriptOutcome>> outcome_;
    std::jthread thread_;
};

}  // namespace trowel
