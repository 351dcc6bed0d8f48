#pragma once

#include <mutex>

#include "engine/light/bake.h"

namespace trowel::baking {

/// Thrown out of a bake that has been told to stop.
struct Stopped {};

/// Runs a bake's loops on all cores, stops them when asked, and adds up their progress.
class Pace {
public:
    explicit Pace(const BakeJob& job) : job_(job) {}

    bool stopping() const { return job_.stop.stop_requested(); }
    void check() const {
        if (stopping()) throw Stopped();
    }
    /// Calls `work(begin, end)` on runs of `run` items, which are the same runs on any number of threads. Together they
    /// are `share` of the whole bake.
    void runs(size_t count, size_t run, double share, const std::function<void(size_t, size_t)>& work);
    template <class Work>
    void each(size_t count, size_t run, double share, const Work& work) {
        runs(count, run, share, [&](size_t begin, size_t end) {
            for (size_t index = begin; index < end; ++index) work(index);
        });
    }
    void advance(double share);

private:
    const BakeJob& job_;
    std::mutex mutex_;
    double done_ = 0, reported_ = 0;
};

}  // namespace trowel::baking
