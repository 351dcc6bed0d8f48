#pragma once

#include <functional>

#include "editor/tools/drag.h"

namespace trowel {

// What the tools that work from placed points share.

/// A point that the user has placed.
struct Spot {
    Vec3 at{0};
    Vec3 normal{0, 1, 0};  ///< Of the surface that it was put on; in a 2D view, towards the user.
    ViewKind view = ViewKind::perspective;
};

/// Where a click would put one. In a 2D view that is level with the near side of `around`.
Spot spot_under(const Workspace& workspace, const Pointer& pointer, const Box& around);

/// `spot`, dragged to `target`. In a 2D view it keeps its depth.
Spot dragged_to(const Spot& spot, Spot target);

/// The index of the nearest spot that a press would take.
std::optional<size_t> spot_near(std::span<const Spot> spots, const Pointer& pointer);

/// Nominal pixels from the pointer to the nearest edge.
double pixels_from_outline(std::span<const Vec3> corners, const Pointer& pointer);

/// A brush that is not there, as its edges and a tint over the faces that `view` sees.
void draw_ghost(Overlay& overlay, const Polygons& brush, const View& view, Ink ink = Ink::ghost);

/// A drag that changes its tool's own state rather than the map.
class ToolDrag : public Drag {
public:
    struct Parts {
        std::function<Status(const Pointer&)> follow;  ///< A failure is the drag's refusal.
        std::function<void()> cancel;
        std::vector<Hint> hints;
        std::function<void(Overlay&)> draw;  ///< May be empty.
    };

    ToolDrag(Workspace& workspace, Parts parts) : Drag(workspace), parts_(std::move(parts)) {}
    ~ToolDrag() override;

    void update(const Pointer& pointer) override;
    void finish() override { parts_.cancel = nullptr; }
    void draw(Overlay& overlay) const override;
    std::vector<Hint> hints() const override { return parts_.hints; }

private:
    Parts parts_;
};

}  // namespace trowel
