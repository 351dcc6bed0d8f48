#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace trowel {

/// A thread that waits for work on `signal`, which is also notified when the thread is to stop. It stands in for
/// waiting on a `condition_variable_any` with a stop token, which can hang on stopping in MinGW's GCC 12.
class WaitingThread {
public:
    WaitingThread(std::mutex& mutex, std::condition_variable& signal, std::function<void(std::stop_token)> run)
        : mutex_(mutex), signal_(signal), thread_(std::move(run)) {}
    ~WaitingThread() {
        const std::lock_guard lock(mutex_);
        thread_.request_stop();
        signal_.notify_all();
    }

private:
    std::mutex& mutex_;
    std::condition_variable& signal_;
    std::jthread thread_;  ///< Joined after the destructor has let go of the mutex.
};

}  // namespace trowel
