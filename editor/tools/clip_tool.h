#pragma once

#include "editor/tools/placed_points.h"
#include "editor/tools/tool.h"
#include "engine/commands/clip.h"

namespace trowel {

/// Cuts the selected brushes and meshes by a plane through two or three points. What would be kept is the document's
/// preview.
class ClipTool : public Tool {
public:
    using Tool::Tool;

    Context context() const override { return Context::points; }
    void refresh() override;
    std::unique_ptr<Drag> start_drag(const Pointer& press) override;
    bool click(const Pointer& pointer) override;
    bool double_click(const Pointer& pointer) override;
    bool right_click(const Pointer& pointer) override;
    bool wheel(const Pointer& pointer, int steps) override;
    bool back() override;
    Status apply() override;
    Status remove_last() override;
    void draw(Overlay& overlay, const View& view, double pixel) const override;
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    std::vector<Hint> gestures() const override;
    std::vector<Option> options() override;
    void option_changed() override { place(points_); }

    /// Front, both, back.
    void cycle_side();
    /// While something else may be reading the map to edit it, the map is left as it really is.
    void hold_preview(bool held);

private:
    /// Whether the gesture is the default tool's, which is how the selection is changed.
    bool declines(const Pointer& pointer) const;
    bool owns_preview() const;
    /// Whatever the tool declines has to find the map as it really is.
    void drop_preview();
    void read_selection();
    void place(std::vector<Spot> points);
    /// The points after a click there.
    std::vector<Spot> with(const Spot& next) const;
    std::optional<Plane> plane_of(std::span<const Spot> points) const;
    /// The direction that a cut through two points also runs in.
    Vec3 depth_of_cut(const Spot& first, const Spot& second) const;
    /// `uncut_` if the pointer is on a selected brush, else the real workspace.
    const Workspace& under(const Pointer& pointer) const;
    Spot spot_at(const Pointer& pointer) const { return spot_under(under(pointer), pointer, bounds_); }
    /// Adds the outlines of the new faces to `cuts`, and what lies on the side that is not kept to `discarded`.
    void sketch(const Plane& plane, std::vector<std::vector<Vec3>>& cuts, std::vector<Polygons>& discarded) const;

    std::vector<Spot> points_;
    int keep_ = 0;  ///< A `Keep`.
    bool held_ = false;

    std::optional<uint64_t> state_;
    std::vector<NodeRef> selected_;
    std::vector<NodePtr> brushes_;  ///< Those of the selection that can be cut, meshes included.
    size_t mesh_faces_ = 0;
    Box bounds_;
    Workspace uncut_;  ///< Holds only them, so that points stick to the part that the preview has taken away too.

    bool stale_ = false;
    Step kept_;
    uint64_t shown_revision_ = 0;
    std::vector<std::vector<Vec3>> cuts_;
    std::vector<Polygons> discarded_;
};

}  // namespace trowel
