#pragma once

#include "editor/tools/tool.h"
#include "engine/geometry/shapes.h"

namespace trowel {

/// Draws shapes, and keeps the settings of the last one editable for as long as it is the last thing done.
class Drawing {
public:
    explicit Drawing(Workspace& workspace) : workspace_(workspace) {}

    std::unique_ptr<Drag> start(const Pointer& press);
    std::string shape_name() const;
    std::vector<Option> options();
    void option_changed();
    /// For when the document is replaced.
    void forget() { drawn_.reset(); }

private:
    class DrawDrag;
    /// What a drag decided.
    struct Sketch {
        NodeRef parent = root;
        Box bounds;  ///< On the workplane.
        Workplane workplane;
        Vec3 heading{1};          ///< The way that the drag went.
        int view_axis = up_axis;  ///< Along a 2D view, or up.
        bool in_3d = true;
    };

    Shape shape_for(const Sketch& sketch) const;
    Result<Step> step_for(const Map& map, const Selection& selection, const Sketch& sketch) const;
    bool is_grid_true() const;
    bool is_editable() const;

    Workspace& workspace_;
    bool as_mesh_ = false;
    double columns_ = 4, rows_ = 4;
    int kind_ = 0, axis_ = 0, rise_ = 0, doublings_ = 0;
    double sides_ = Shape().sides, rings_ = Shape().rings, thickness_ = Shape().thickness, step_ = Shape().step;
    double height_ = 0;
    bool grid_true_ = false, square_ = false;
    std::optional<Sketch> drawn_;
    uint64_t drawn_state_ = 0;
};

}  // namespace trowel
