#pragma once

#include "editor/tools/round_brush_tool.h"
#include "engine/commands/painting.h"

namespace trowel {

struct PaintSettings {
    /// What a stroke adds.
    enum Layer { first_material, second_material, vertex_color };

    RoundBrush brush;
    int layer = second_material;
    int terrain_layer = 1;
    Color color{0.55f, 0.42f, 0.3f, 1};  ///< sRGB.
    /// Whether painted colours tint a material. May be empty.
    std::function<bool(Name)> shows_color;
    Clock clock = steady_seconds;

    /// What adding the layer paints, or removing it.
    Paint paint(bool removes) const;
};

/// Paints blend weights, vertex colours and terrain layers. A plain face becomes a blend with the current material, and
/// a terrain that lacks the layer gets that material as it.
class PaintTool : public RoundBrushTool {
public:
    /// `settings` outlives the tool.
    PaintTool(Workspace& workspace, PaintSettings& settings)
        : RoundBrushTool(workspace, settings.brush), settings_(settings) {}

    std::unique_ptr<Drag> start_drag(const Pointer& press) override;
    bool click(const Pointer& pointer) override;
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    std::vector<Hint> gestures() const override;
    std::vector<Option> options() override;
    void choose(int index) override;

private:
    PaintSettings& settings_;
};

/// The arguments with which `paint.fill` does what the tool is set to.
Args fill_arguments(const PaintSettings& settings, const Document& document);

}  // namespace trowel
