#pragma once

#include "editor/tools/default_tool.h"
#include "editor/tools/navigator.h"

namespace trowel {

/// Takes the views' raw mouse events, tells clicks from drags, and hands them to the navigator and the tool.
class ViewInput {
public:
    explicit ViewInput(Workspace& workspace) : navigator(workspace), tool(workspace), workspace_(workspace) {}

    /// Call whenever the pointer, its keys or its view may have changed, and before a button or wheel event there.
    void point(const Pointer& pointer);
    void press(Button button, bool is_second_click = false);
    /// Whether the context menu should open.
    bool release(Button button);
    void wheel(double steps);
    /// In a drag; the same axis again unlocks.
    void lock_axis(int axis);
    /// Backs out one level: the drag, fly lock, the selection, the open group.
    void back();
    /// Cancels any drag and lets go of every key and button. For losing focus, and before the document is replaced.
    void reset();

    const Pointer& pointer() const { return pointer_; }
    const Drag* drag() const { return drag_.get(); }
    /// Whether a gesture holds the mouse, so that events stay with its view.
    bool engaged() const { return press_ || navigator.active(); }
    /// Draws the drag or what a press would do, and returns the gestures on offer.
    std::vector<Hint> feedback(Overlay& overlay) const;

    Navigator navigator;
    DefaultTool tool;

private:
    /// Ends the left button's gesture, cancelling whatever has not been finished.
    void drop_press();
    void drop_outdated_drag();

    Workspace& workspace_;
    Pointer pointer_;
    Vec2 raw_position_{0};  ///< Goes on moving while the pointer is held in place for looking.
    std::optional<Pointer> press_;
    bool is_second_click_ = false;
    bool dragged_ = false;
    double drag_grid_ = 0;
    double drill_steps_ = 0;
    std::unique_ptr<Drag> drag_;
};

}  // namespace trowel
