#pragma once

#include <imgui.h>

#include <vector>

#include "engine/core/long_work.h"

namespace trowel {

/// Keeps the window alive while long work holds up a frame: it draws the last frame again, with the work's progress and
/// Cancel in place of the status bar. It reads nothing of the editor, which the work may be changing.
class BusyScreen {
public:
    /// `poll` queues the window's events for ImGui, and `present` shows what has been drawn.
    BusyScreen(std::function<void()> poll, std::function<void()> present);

    void begin_frame();
    /// Call once the frame's interface has been rendered.
    void keep_frame();
    /// Whether it has handled events since the frame began, among which may have been a call to wake up.
    bool has_polled() const { return polled_; }

private:
    bool show(const WorkReport& work);
    /// Handles events, and returns whether one of them cancels. The others stay queued for the frames that follow.
    bool hears_cancel();
    void paint(const WorkReport& work, ImDrawList& list);
    void draw(const WorkReport& work);

    const std::function<void()> poll_, present_;
    std::vector<std::unique_ptr<ImDrawList>> last_frame_;
    std::optional<double> drawn_at_;
    bool polled_ = false;
    ImVec2 pointer_{}, button_min_{}, button_max_{};  ///< The button keeps its place until the frame ends.
    Attendant attendant_;
};

}  // namespace trowel
