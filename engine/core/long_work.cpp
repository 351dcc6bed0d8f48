#include "engine/core/long_work.h"

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "engine/core/waiting_thread.h"

namespace trowel {
namespace {

using WorkClock = std::chrono::steady_clock;

struct WorkCancelled {};

struct LongJob {
    const std::function<void()>& work;
    std::atomic<bool> cancellable = true, cancelling = false;
    std::atomic<double> fraction = 1;  ///< 1 between stages.
    bool unwound = false;
    std::exception_ptr failure;

    void run();
};

thread_local Attendant::State* attending = nullptr;
thread_local LongJob* job_in_hand = nullptr;
thread_local int unstoppable_depth = 0;

void LongJob::run() {
    job_in_hand = this;
    try {
        work();
    } catch (const WorkCancelled&) {
        unwound = true;
    } catch (...) {
        failure = std::current_exception();
    }
    job_in_hand = nullptr;
}

}  // namespace

struct Attendant::State {
    explicit State(Show shower) : show(std::move(shower)) {}

    /// Returns whether to cancel.
    bool report(WorkReport work) {
        work.seconds = std::chrono::duration<double>(WorkClock::now() - frame_start).count();
        const bool cancels = show(work);
        next_report = WorkClock::now() + interval;
        return cancels;
    }

    void serve(const std::stop_token& stop) {
        std::unique_lock lock(mutex);
        while (true) {
            arrived.wait(lock, [&] { return waiting != nullptr || stop.stop_requested(); });
            if (!waiting) return;
            lock.unlock();
            waiting->run();
            lock.lock();
            waiting = nullptr;
            finished.notify_one();
        }
    }

    bool attend(std::string_view title, LongJob& job) {
        std::unique_lock lock(mutex);
        waiting = &job;
        arrived.notify_one();
        while (!finished.wait_until(lock, next_report, [&] { return waiting == nullptr; })) {
            lock.unlock();
            const double fraction = job.fraction;
            if (report({.title = title,
                        .fraction = fraction < 1 ? std::optional(fraction) : std::nullopt,
                        .cancellable = job.cancellable,
                        .cancelling = job.cancelling && job.cancellable}))
                job.cancelling = true;
            lock.lock();
        }
        if (job.failure) std::rethrow_exception(job.failure);
        return !job.unwound;
    }

    Show show;
    WorkClock::time_point frame_start, next_report;
    std::mutex mutex;
    std::condition_variable arrived;
    std::condition_variable finished;
    LongJob* waiting = nullptr;
    /// One for all work, since waking a thread is far cheaper than starting one. Last, so that it stops first.
    WaitingThread worker{mutex, arrived, [this](const std::stop_token& stop) { serve(stop); }};
};

Attendant::Attendant(Show show) : state_(std::make_unique<State>(std::move(show))) {
    attending = state_.get();
    note_frame();
}

Attendant::~Attendant() {
    attending = nullptr;
}

void Attendant::note_frame() {
    state_->frame_start = WorkClock::now();
    state_->next_report = state_->frame_start + patience;
}

bool try_long_work(std::string_view title, const std::function<void()>& work) {
    if (!attending) return work(), true;
    LongJob job{.work = work, .cancellable = unstoppable_depth == 0};
    return attending->attend(title, job);
}

void unstoppable_work(std::string_view title, const std::function<void()>& work) {
    const Unstoppable throughout;
    (void)try_long_work(title, work);
}

void checkpoint() {
    if (job_in_hand && job_in_hand->cancelling && job_in_hand->cancellable && unstoppable_depth == 0)
        throw WorkCancelled();
    if (attending && WorkClock::now() >= attending->next_report) attending->report({});
}

void note_progress(size_t done, size_t total) {
    if (job_in_hand && total > 0)
        job_in_hand->fraction.store(static_cast<double>(done) / static_cast<double>(total), std::memory_order_relaxed);
    checkpoint();
}

void point_of_no_return() {
    if (!job_in_hand) return;
    checkpoint();
    job_in_hand->cancellable = false;
}

Unstoppable::Unstoppable() {
    ++unstoppable_depth;
}

Unstoppable::~Unstoppable() {
    --unstoppable_depth;
}

}  // namespace trowel
