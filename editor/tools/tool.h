#pragma once

#include "editor/tools/drag.h"
#include "engine/commands/command.h"

namespace trowel {

/// One control in the strip above the views. It points at the tool's own member.
struct Option {
    struct Number {
        double* value;
        double step = 1, low = -infinity, high = infinity;
        bool whole = false;
    };
    struct Choice {
        int* chosen;
        std::vector<std::string> names;
    };
    /// A button that runs the command with this id.
    struct Button {
        std::string command;
    };

    std::string label;
    std::variant<Number, Choice, bool*, Color*, Button> control;
    std::string help;
};

/// What the left button does in the views. A tool is made when it is chosen, and destroyed when it is left or the
/// document is replaced. A gesture that it declines, with null, false or no hints, goes to the default tool.
class Tool {
public:
    explicit Tool(Workspace& workspace) : workspace_(workspace) {}
    Tool(const Tool&) = delete;
    virtual ~Tool() = default;

    virtual Context context() const { return Context::global; }
    /// Called on every frame outside a drag. Undo, or any command, may have changed the document and ended a preview.
    virtual void refresh() {}
    /// Called once, when the user leaves it.
    virtual void leave() {}

    /// The modifiers at the press choose the gesture.
    virtual std::unique_ptr<Drag> start_drag(const Pointer& /*press*/) { return nullptr; }
    /// Whether a press starts its drag at once, as a brush stroke does, rather than once the pointer has moved.
    virtual bool drags_on_press(const Pointer& /*press*/) const { return false; }
    virtual bool click(const Pointer&) { return false; }
    /// Follows the `click` of its first half.
    virtual bool double_click(const Pointer&) { return false; }
    virtual bool right_click(const Pointer&) { return false; }
    /// With Ctrl held. Positive is away from the user.
    virtual bool wheel(const Pointer&, int /*steps*/) { return false; }
    /// Esc: drops its last point, or the like. False leaves the tool.
    virtual bool back() { return false; }
    /// Enter and Delete, in the context `points`.
    virtual Status apply() { return {}; }
    virtual Status remove_last() { return {}; }

    /// Its handles and previews in one pane, wherever the pointer is, and in a drag too.
    virtual void draw(Overlay&, const View&, double /*pixel*/) const {}
    /// False if the selection's size labels would hide its handles.
    virtual bool shows_sizes() const { return context() != Context::components; }
    /// Shows what a press would do, and returns the gestures on offer.
    virtual std::vector<Hint> hover(const Pointer&, Overlay&) const { return {}; }
    /// Everything that it can do, for the help page.
    virtual std::vector<Hint> gestures() const = 0;

    virtual std::vector<Option> options() { return {}; }
    virtual void option_changed() {}

protected:
    Document& document() const { return *workspace_.document; }

    Workspace& workspace_;
};

}  // namespace trowel
