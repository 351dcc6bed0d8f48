#pragma once

#include <atomic>

#include "editor/ui/problems.h"
#include "engine/export/godot/build.h"
#include "engine/export/godot/launch.h"

namespace trowel {

/// Builds the map off the interface's thread, plays it in Godot, and passes on what goes wrong in either.
class GodotRunner {
public:
    GodotRunner(Editor& editor, Problems& problems) : editor_(editor), problems_(problems) {}
    GodotRunner(const GodotRunner&) = delete;
    ~GodotRunner() { stop_.request_stop(); }

    void add_commands();
    /// Builds, if the user's settings ask for that.
    void note_save();
    /// Takes up finished work. Call once a frame.
    void update();

    bool idle() const { return !job_.started() && wanted_ == Wish::nothing; }
    /// For the status bar, while it is not idle.
    void draw_progress(float width) const;

private:
    /// Each includes the one before.
    enum class Wish { nothing, build, play };
    struct Outcome {
        godot::BuildReport report;
        Path program;
    };

    Status request(Wish wish);
    void start_job();
    void finish_job();
    void listen_to_game();
    void pass_on(const Problem& problem);

    Editor& editor_;
    Problems& problems_;
    Wish wanted_ = Wish::nothing, under_way_ = Wish::nothing;
    godot::Viewpoint viewpoint_;
    uint64_t generation_ = 0;  ///< Of the document that is being built.
    std::unique_ptr<godot::Game> game_;
    std::stop_source stop_;
    std::atomic<bool> importing_ = false;
    std::atomic<double> progress_ = 0;
    Background<Outcome> job_;  ///< Last, so that it ends before the rest goes.
};

}  // namespace trowel
