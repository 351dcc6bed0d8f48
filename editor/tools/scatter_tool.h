#pragma once

#include "editor/tools/round_brush_tool.h"

namespace trowel {

struct ScatterSettings {
    RoundBrush brush{.radius = 192, .strength = 2, .mask = {Mask::flatter, 45}};
    Clock clock = steady_seconds;
};

/// Paints and erases the models of the selected scatter set.
class ScatterTool : public RoundBrushTool {
public:
    /// `settings` outlives the tool.
    ScatterTool(Workspace& workspace, ScatterSettings& settings)
        : RoundBrushTool(workspace, settings.brush), settings_(settings) {}

    std::unique_ptr<Drag> start_drag(const Pointer& press) override;
    bool drags_on_press(const Pointer& press) const override;
    bool click(const Pointer& pointer) override;
    bool shows_sizes() const override { return false; }
    void draw(Overlay& overlay, const View& view, double pixel) const override;
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    std::vector<Hint> gestures() const override;

private:
    ScatterSettings& settings_;
};

}  // namespace trowel
