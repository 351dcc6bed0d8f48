#pragma once

// A flat picture to work on. It is a top view of the ground plane, so that tools, drags and overlays serve it as they
// are. Its points have X to the right and Y down.

#include "editor/tools/navigator.h"
#include "editor/tools/tool.h"
#include "engine/texturing/texels.h"

namespace trowel {

inline Vec3 in_view(const Vec2& point) {
    return {point.x, 0, point.y};
}
Vec2 canvas_point(const View& view, const Vec2& pixel);
inline Vec2 canvas_point(const Pointer& pointer) {
    return canvas_point(pointer.view, pointer.at);
}
/// How near a handle has to be, in the canvas's units.
double canvas_reach(const Pointer& pointer);

void add_outline(Overlay& overlay, std::span<const Vec2> corners, Ink ink);
std::array<Vec2, 4> corners_of(const TexelBox& box);

/// Pans and zooms a canvas, tells clicks from drags, and hands those to a tool.
class CanvasInput {
public:
    const View& view() const { return pointer_.view; }
    const Pointer& pointer() const { return pointer_; }
    void resize(const Vec2& size);
    /// Shows all of `box`, also after resizing, until the user moves the view.
    void frame(const TexelBox& box);

    /// Call whenever the pointer or its keys may have changed, and before a button or wheel event. Its view is ignored.
    void point(Tool& tool, const Pointer& pointer);
    void press(Button button, bool is_second_click = false);
    void release(Tool& tool, Button button);
    void wheel(double steps);
    /// These are as in `ViewInput`. X and Y stand for U and V.
    void lock_axis(int axis);
    void type(char character);
    const std::string& typed() const { return typed_; }
    void finish_drag();
    /// Drops the gesture, and whatever it has done.
    void cancel();

    const Drag* drag() const { return drag_.get(); }
    bool engaged() const { return press_ || panning_; }

private:
    /// Ends the left button's gesture, cancelling whatever has not been finished.
    void drop_press();

    Pointer pointer_{.view = {.kind = ViewKind::top}};
    std::optional<TexelBox> framed_;
    std::optional<Pointer> press_;
    bool is_second_click_ = false, dragged_ = false, panning_ = false;
    std::string typed_;
    std::unique_ptr<Drag> drag_;
};

}  // namespace trowel
