#include "engine/scripting/script_job.h"

namespace trowel {
namespace {

constexpr size_t longest_line = 8000;

}  // namespace

ScriptJob::ScriptJob(std::shared_ptr<Interpreter> interpreter, Script script, Document& document,
                     std::function<void()> wake) {
    mailbox_->wake = std::move(wake);
    const auto print = [mailbox = mailbox_](std::string_view line) {
        const std::scoped_lock lock(mailbox->mutex);
        if (mailbox->lines.size() == most_lines) mailbox->lines.pop_front();
        mailbox->lines.push_back(std::string(line.substr(0, longest_line)) + (line.size() > longest_line ? "…" : ""));
    };
    document.cancel_preview();
    std::packaged_task<Result<ScriptOutcome>(std::stop_token)> task(
        [lua = std::move(interpreter), source = std::move(script), scratch = document.scratch_copy(),
         print](std::stop_token stop) mutable { return lua->run(source, std::move(scratch), print, std::move(stop)); });
    outcome_ = task.get_future();
    thread_ = std::jthread([work = std::move(task), mailbox = mailbox_](std::stop_token stop) mutable {
        work(std::move(stop));
        const std::scoped_lock lock(mailbox->mutex);
        if (mailbox->wake) mailbox->wake();
    });
}

bool ScriptJob::finishes_within(std::chrono::milliseconds time) const {
    return !outcome_.valid() || outcome_.wait_for(time) == std::future_status::ready;
}

std::deque<std::string> ScriptJob::take_output() {
    const std::scoped_lock lock(mailbox_->mutex);
    return std::exchange(mailbox_->lines, {});
}

Result<ScriptOutcome> ScriptJob::take_outcome() {
    try {
        return outcome_.get();
    } catch (const std::exception& error) {
        return Error{std::string("The script failed: ") + error.what()};
    }
}

bool ScriptJob::stop() {
    thread_.request_stop();
    if (!thread_.joinable()) return false;
    if (finishes_within(std::chrono::seconds(1))) return true;
    thread_.detach();
    const std::scoped_lock lock(mailbox_->mutex);
    mailbox_->wake = {};
    return false;
}

}  // namespace trowel
