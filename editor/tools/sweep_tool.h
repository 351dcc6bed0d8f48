#pragma once

#include "editor/tools/handle_tool.h"
#include "editor/tools/placed_points.h"
#include "engine/commands/sweep.h"

namespace trowel {

/// Fills with brushes the path from the selected faces to a ghost of them, which the user moves and turns.
class SweepTool : public HandleTool {
public:
    using HandleTool::HandleTool;

    Context context() const override { return Context::points; }
    void refresh() override;
    bool click(const Pointer& pointer) override;
    bool wheel(const Pointer& pointer, int steps) override;
    bool back() override;
    Status apply() override;
    Status remove_last() override;
    void draw(Overlay& overlay, const View& view, double pixel) const override;
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    std::vector<Hint> gestures() const override;
    std::vector<Option> options() override;
    void option_changed() override;

private:
    std::vector<Handle> handles(const View& view, double pixel) const override;
    std::unique_ptr<Drag> drag_handle(int id, const Vec3& grabbed, const Pointer& press) override;
    std::vector<Hint> hints_for(int id) const override;

    /// Straight out from the selected faces.
    Sweep fresh() const;
    /// Shows `sweep` even if it makes no brushes, since a good one may lie beyond it, and returns why it makes none.
    Status show(const Sweep& sweep);
    /// The move that makes the turn a circle's arc, leaving head on: about this long, or as tight as the faces allow.
    Vec3 bend(double length, double degrees) const;
    Vec3 end_heading() const { return sweep_.at(1).linear * sweep_.heading; }

    Sweep sweep_;
    double segments_ = Sweep().segments;
    double degrees_ = 0;
    std::optional<double> bent_length_;  ///< While a typed turn, rather than a drag, has placed the ghost.
    int path_ = 0;                       ///< A `SweepPath`.
    std::optional<uint64_t> state_;
    std::vector<FaceRef> faces_;
    std::vector<std::vector<Vec3>> ghosts_;
    std::vector<Polygons> brushes_;  ///< None if the sweep is refused.
    std::string refusal_;
};

}  // namespace trowel
