#pragma once

#include "editor/tools/default_tool.h"
#include "editor/tools/navigator.h"

namespace trowel {

/// Takes the views' raw mouse events, tells clicks from drags, and hands them to the navigator and the tools.
class ViewInput {
public:
    explicit ViewInput(Workspace& workspace) : navigator(workspace), default_tool(workspace), workspace_(workspace) {}

    /// Call whenever the pointer, its keys or its view may have changed, and before a button or wheel event there.
    void point(const Pointer& pointer);
    void press(Button button, bool is_second_click = false);
    /// Whether the context menu should open.
    bool release(Button button);
    void wheel(double steps);
    /// Backs out one level: the drag, fly lock, the tool's points, the tool, the selection, the open group.
    void back();
    /// Cancels any drag and lets go of every key and button. For losing focus, and before the document is replaced.
    void reset();

    /// Leaves the tool in use for this one, or with null for the default tool. `id` is the command that chose it.
    void choose_tool(std::unique_ptr<Tool> next, std::string id = {});
    Tool& tool() { return chosen_ ? *chosen_ : default_tool; }
    const std::string& tool_id() const { return tool_id_; }

    /// Starts a drag with no button held. A click or Enter finishes it; a right click or Esc cancels it.
    void begin_modal(std::unique_ptr<Drag> drag);
    /// In a drag; the same axis again unlocks.
    void lock_axis(int axis);
    /// In a drag: part of a number, a tab for the next axis, or a backspace.
    void type(char character);
    /// The numbers so far, with a tab between them.
    const std::string& typed() const { return typed_; }
    void finish_drag();

    const Pointer& pointer() const { return pointer_; }
    const Drag* drag() const { return drag_.get(); }
    /// Whether a gesture holds the mouse, so that events stay with its view.
    bool engaged() const { return press_ || drag_ || navigator.active(); }
    /// Draws the drag or what a press would do, and returns the gestures on offer.
    std::vector<Hint> feedback(Overlay& overlay) const;

    Navigator navigator;
    DefaultTool default_tool;
    /// Offered every gesture before the tool in use, for those that work in all tools. May be null.
    std::unique_ptr<Tool> companion;

private:
    /// The first answer of the companion, the chosen tool and the default tool that is not empty.
    auto first_answer(const auto& ask);
    /// Does `work` as long work, and if the user cancels that, ends the gesture.
    void attend_to(const std::function<void()>& work);
    void update_drag();
    void start_drag();
    /// Ends the left button's gesture, cancelling whatever has not been finished.
    void drop_press();
    void drop_outdated_drag();

    Workspace& workspace_;
    std::unique_ptr<Tool> chosen_;
    std::string tool_id_;
    Pointer pointer_;
    Vec2 raw_position_{0};  ///< Goes on moving while the pointer is held in place for looking.
    std::optional<Pointer> press_;
    bool is_second_click_ = false;
    bool dragged_ = false;
    double drag_grid_ = 0;
    double wheel_steps_ = 0;
    std::string typed_;
    std::unique_ptr<Drag> drag_;
};

}  // namespace trowel
