#pragma once

#include "editor/tools/overlay.h"

namespace trowel {

/// A gesture and what it does, for the status bar.
struct Hint {
    std::string gesture, effect;
};

/// One drag of the left button. Each update works from the map as it was at the press and shows its result as the
/// document's preview, so errors never add up and cancelling only has to drop the preview.
class Drag {
public:
    explicit Drag(Workspace& workspace)
        : workspace_(workspace),
          document_(*workspace.document),
          map_(document_.map()),
          selection_(document_.selection()),
          state_(document_.state()) {}
    Drag(const Drag&) = delete;
    /// Cancels, unless it has been finished.
    virtual ~Drag();

    virtual void update(const Pointer& pointer) = 0;
    /// Commits what is shown, as one undo step.
    virtual void finish();
    /// Whether it has a use for the wheel, which otherwise moves the camera. An update follows.
    virtual bool wheel(int /*steps*/) { return false; }
    /// Whether it acts by time, and so wants an update on every frame.
    virtual bool continuous() const { return false; }
    virtual void draw(Overlay&) const {}
    virtual std::vector<Hint> hints() const { return {}; }
    /// Why the drag is holding short of the pointer, if it is.
    const std::string& refusal() const { return refusal_; }
    /// Whether something else has edited the map since the press, so that the drag cannot go on.
    bool outdated() const { return document_.state() != state_; }

protected:
    void show(Step step);

    Workspace& workspace_;
    Document& document_;
    const Map map_;
    const Selection selection_;
    std::string refusal_;

private:
    uint64_t state_;
    Step shown_;
};

// The drags of the default tool.
std::unique_ptr<Drag> start_box_selecting(Workspace& workspace, const Pointer& press);
std::unique_ptr<Drag> start_paint_selecting(Workspace& workspace, const Pointer& press, bool faces);
std::unique_ptr<Drag> start_moving_camera(Workspace& workspace, const Pointer& press);

/// Where something new would go: on the surface under the pointer, else on the last selection's floor.
struct Footing {
    Vec3 point;
    Vec3 normal = unit_axis(up_axis);
    bool is_level = false;  ///< It lies along the workplane, so things rest on it even if it is off the grid.
    Workplane workplane;

    /// The first corner of a box drawn from here.
    Vec3 corner(double step) const;
};
Footing footing_under(const Workspace& workspace, const Pointer& pointer);

}  // namespace trowel
