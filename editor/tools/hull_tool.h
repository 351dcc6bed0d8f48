#pragma once

#include "editor/tools/placed_points.h"
#include "editor/tools/tool.h"

namespace trowel {

/// Makes the convex brush around points that are placed on other things.
class HullTool : public Tool {
public:
    using Tool::Tool;

    Context context() const override { return Context::points; }
    std::unique_ptr<Drag> start_drag(const Pointer& press) override;
    bool click(const Pointer& pointer) override;
    bool double_click(const Pointer& pointer) override;
    bool back() override;
    Status apply() override;
    Status remove_last() override;
    void draw(Overlay& overlay, const View& view, double pixel) const override;
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    std::vector<Hint> gestures() const override;
    std::vector<Option> options() override;

private:
    struct Sketch {
        std::vector<Spot> points;
        std::vector<size_t> starts;  ///< Where the points of each gesture start, so that they are removed together.

        /// With those of `more` that it does not have yet.
        Sketch with(std::span<const Spot> more) const;
    };
    /// Points in one plane, in order round their outline, and the way that they would be lifted.
    struct Sheet {
        std::vector<Vec3> corners;
        Vec3 normal;
    };

    void place(Sketch sketch);
    /// The points, and if they were all placed in one 2D view, the same again at the depth of the last selection.
    std::vector<Vec3> corners() const;
    /// All the points if they are flat, else the face of their hull that is under the pointer.
    std::optional<Sheet> sheet_under(const Pointer& pointer) const;
    Spot spot_at(const Pointer& pointer) const { return spot_under(workspace_, pointer, workspace_.last_selection); }
    std::unique_ptr<Drag> start(ToolDrag::Parts parts);
    std::unique_ptr<Drag> start_lifting(const Pointer& press, const Sheet& sheet);
    std::unique_ptr<Drag> start_rectangle(const Pointer& press);

    Sketch sketch_;
    std::optional<Polygons> solid_;
    std::optional<Sheet> flat_;  ///< While there are points but no solid.
    bool click_added_ = false;
};

}  // namespace trowel
