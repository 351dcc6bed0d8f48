#pragma once

#include "editor/tools/drawing.h"

namespace trowel {

/// What the left button does with no other tool chosen: select, draw, move, resize and extrude.
class DefaultTool : public Tool {
public:
    explicit DefaultTool(Workspace& workspace);

    void refresh() override;
    void leave() override;
    std::unique_ptr<Drag> start_drag(const Pointer& press) override;
    bool click(const Pointer& pointer) override;
    bool double_click(const Pointer& pointer) override;
    /// Steps the selection through what lies under the pointer.
    bool wheel(const Pointer& pointer, int steps) override;
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    void draw(Overlay& overlay, const View& view, double pixel) const override;
    std::vector<Hint> gestures() const override;
    std::vector<Option> options() override { return drawing_.options(); }
    void option_changed() override { drawing_.option_changed(); }

    bool box_armed = false;  ///< The next drag selects with a box.

private:
    void click_face(const Pointer& pointer, const std::optional<Hit>& hit);
    void double_click_face(const Pointer& pointer, const Hit& hit);
    void select_at(const Pointer& pointer);
    void select_more_at(const Pointer& pointer);
    std::unique_ptr<Drag> choose_drag(const Pointer& press);
    std::vector<Hint> choose_hints(const Pointer& pointer, Overlay& overlay) const;

    bool in_use_ = false;  ///< Rather than standing in for another tool.
    Drawing drawing_;
    std::unique_ptr<Tool> gizmos_;
    std::unique_ptr<Tool> resize_handles_;  ///< In the 2D views, with Hammer's habits.
};

/// The move that sets something with these bounds on the surface under the pointer, snapped.
Vec3 placement_under(const Workspace& workspace, const Pointer& pointer, const Box& bounds);
Vec3 placement_on(const Footing& footing, const Workspace& workspace, const Pointer& pointer, const Box& bounds);

/// The world axis that an arrow key means in `view`. `key` is right, up (forward in 3D) and the third axis.
Vec3 nudge_direction(const View& view, const Vec3& key);

}  // namespace trowel
