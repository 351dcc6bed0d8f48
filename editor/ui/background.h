#pragma once

#include <future>
#include <thread>

namespace trowel {

/// Work on a thread of its own, which wakes the main loop once its result can be taken. Destroying it waits for it.
template <class T>
class Background {
public:
    template <class Work>
    void start(Work work, std::function<void()> wake) {
        std::packaged_task<T()> task(std::move(work));
        result_ = task.get_future();
        thread_ = std::jthread([job = std::move(task), done = std::move(wake)]() mutable {
            job();
            done();
        });
    }

    bool started() const { return result_.valid(); }
    bool finished() const {
        return started() && result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }
    /// Waits if need be.
    T take() { return result_.get(); }

private:
    std::future<T> result_;
    std::jthread thread_;
};

}  // namespace trowel
