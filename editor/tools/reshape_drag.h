#pragma once

#include "editor/tools/corner_handles.h"
#include "editor/tools/mover.h"

namespace trowel {

/// A drag whose step may be refused.
class ReshapeDrag : public Drag {
public:
    using Drag::Drag;

protected:
    /// Shows `step`, or notes why not.
    bool attempt(Result<Step> step);
    /// Of the stops 1 to `refused`, which is known to fail, goes to the last one that works. So a fast drag ends where
    /// a slow one would.
    void close_in(int refused, const std::function<bool(int)>& go_to);
    void outline_if_refused(Overlay& overlay) const;

private:
    std::vector<NodeRef> changed_;
};

/// Follows the pointer with one point, and shows the step that its offset makes.
class PullDrag : public ReshapeDrag {
public:
    /// `held` is what it works on, and what undo comes back to. `grabbed` is where the handle is, and `corner` the
    /// point that snaps.
    PullDrag(Workspace& workspace, const Pointer& press, Selection held, const Vec3& grabbed, const Vec3& corner,
             const std::optional<Rail>& rail = {});

    void update(const Pointer& pointer) override;
    void finish() override;
    void draw(Overlay& overlay) const override;
    std::vector<Hint> hints() const override;

protected:
    /// `by` is not zero.
    virtual Result<Step> step_for(const Vec3& by) = 0;
    /// The corners that move, which are not snapped to.
    virtual Places carried() const { return Places(); }

    const Selection held_;
    const Vec3 grabbed_;
    Vec3 by_{0};
    bool shift_chose_ = false;  ///< Shift chose the gesture, and holds it to one axis only if it is pressed again.

private:
    bool go_to(const Vec3& by);
    std::optional<Vec3> corner_to_snap_to(const Pointer& pointer);
    Vec3 offset_to(const Vec3& place, const View& view) const;

    Vec3 corner_;
    std::optional<Rail> rail_;
    Mover mover_;
    FaceRuns runs_;
    std::optional<Vec3> wanted_;
};

}  // namespace trowel
