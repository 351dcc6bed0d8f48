#pragma once

#include "editor/tools/tool.h"

namespace trowel {

/// Something in the views that can be dragged. It may have any of the three parts, which are picked in this order.
struct Handle {
    int id = 0;  ///< Tells a tool's handles apart, from frame to frame too.
    Ink ink = Ink::handle;
    std::optional<Vec3> dot;
    std::vector<std::array<Vec3, 2>> lines;
    std::vector<Vec3> patch;
    /// How the patch shows: always and solid, always, or only under the pointer.
    enum class Fill { solid, tinted, hidden } fill = Fill::tinted;
};

/// From `point`, with length 1.
Vec3 toward_viewer(const View& view, const Vec3& point);

/// A ring about each of `axes` that the view can show, with the ids 0 to 2.
std::vector<Handle> ring_handles(const View& view, double pixel, const Vec3& pivot, const Mat3& axes);

/// A tool that is worked by dragging its handles. Other gestures go to the default tool.
class HandleTool : public Tool {
public:
    using Tool::Tool;

    void refresh() override { hot_.reset(), dragging_ = false; }
    std::unique_ptr<Drag> start_drag(const Pointer& press) override;
    bool click(const Pointer& pointer) override;
    void draw(Overlay& overlay, const View& view, double pixel) const override;
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;

protected:
    virtual std::vector<Handle> handles(const View& view, double pixel) const = 0;
    /// `grabbed` is the point of the handle that is under the pointer.
    virtual std::unique_ptr<Drag> drag_handle(int id, const Vec3& grabbed, const Pointer& press) = 0;
    virtual std::vector<Hint> hints_for(int id) const = 0;

private:
    struct Grip {
        int id;
        Vec3 point;
        bool is_on_patch;
    };
    std::optional<Grip> grip_under(const Pointer& pointer) const;

    mutable std::optional<int> hot_;
    bool dragging_ = false;
};

}  // namespace trowel
