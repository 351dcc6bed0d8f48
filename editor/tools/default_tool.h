#pragma once

#include "editor/tools/drag.h"

namespace trowel {

/// What the left button does with no other tool chosen: select, draw, move, resize and extrude.
class DefaultTool {
public:
    explicit DefaultTool(Workspace& workspace) : workspace_(workspace) {}

    /// The modifiers at the press choose the gesture. Null if there is none.
    std::unique_ptr<Drag> start_drag(const Pointer& press);
    void click(const Pointer& pointer);
    /// Follows the `click` of its first half.
    void double_click(const Pointer& pointer);
    /// Steps the selection through what lies under the pointer; positive is farther.
    void drill(const Pointer& pointer, int steps);
    /// Shows what a press would do, and returns the gestures on offer.
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const;

    bool box_armed = false;  ///< The next drag selects with a box.

private:
    void click_face(const Pointer& pointer, const std::optional<Hit>& hit);
    void double_click_face(const Pointer& pointer, const Hit& hit);

    Workspace& workspace_;
};

/// The move that sets something with these bounds on the surface under the pointer, snapped.
Vec3 placement_under(const Workspace& workspace, const Pointer& pointer, const Box& bounds);

/// The world axis that an arrow key means in `view`. `key` is right, up (forward in 3D) and the third axis.
Vec3 nudge_direction(const View& view, const Vec3& key);

}  // namespace trowel
