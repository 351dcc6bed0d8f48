#pragma once

#include <atomic>
#include <mutex>

#include "editor/ui/background.h"
#include "editor/ui/problems.h"
#include "engine/light/bake.h"

namespace trowel {

/// Bakes a snapshot of the map while the user goes on working, shows each pass, and stores the result as one step.
class BakeRunner {
public:
    BakeRunner(Editor& editor, Problems& problems) : editor_(editor), problems_(problems) {}
    BakeRunner(const BakeRunner&) = delete;
    ~BakeRunner() { stop_.request_stop(); }

    /// In place of any bake that is under way.
    void start();
    void cancel();
    /// Takes up passes and finished work. Call once a frame.
    void update();

    bool idle() const { return held() || (!job_.started() && !wanted_); }
    /// False as soon as it is cancelled.
    bool baking() const { return wanted_ || (job_.started() && !stop_.stop_requested()); }
    /// It has finished, but as a step it would end Redo of what the user has undone meanwhile.
    bool held() const;
    void store();
    double progress() const { return wanted_ ? 0.0 : progress_.load(); }

private:
    void start_job();

    Editor& editor_;
    Problems& problems_;
    bool wanted_ = false;
    uint64_t started_on_ = 0;  ///< The document's state.
    BakeSettings settings_;
    std::stop_source stop_;
    std::atomic<double> progress_ = 0;
    std::mutex pass_mutex_;
    LightMapPtr pass_;
    Background<BakeReport> job_;  ///< Last, so that it ends before the rest goes.
};

}  // namespace trowel
