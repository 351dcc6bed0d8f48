#pragma once

#include "editor/tools/round_brush_tool.h"
#include "engine/commands/sculpting.h"

namespace trowel {

struct SculptSettings {
    RoundBrush brush{.radius = 96};
    int mode = 0;       ///< A SculptMode.
    int direction = 0;  ///< A SculptDirection.
    bool pins_borders = false;
    bool grabs_one = false;  ///< A single vertex, rather than a soft region.
    double height = 0;
    double noise_size = 64;
    std::optional<Plane> sample;  ///< Without one, flattening goes by where the stroke starts.
    uint32_t strokes = 0;         ///< Gives each another noise.
    Clock clock = steady_seconds;
};

/// Shapes displacements, meshes and terrain.
class SculptTool : public RoundBrushTool {
public:
    /// `settings` outlives the tool.
    SculptTool(Workspace& workspace, SculptSettings& settings)
        : RoundBrushTool(workspace, settings.brush), settings_(settings) {}

    std::unique_ptr<Drag> start_drag(const Pointer& press) override;
    bool click(const Pointer& pointer) override;
    bool back() override;
    void leave() override { settings_.sample.reset(); }
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    std::vector<Hint> gestures() const override;
    std::vector<Option> options() override;
    void choose(int index) override;

private:
    SculptMode mode() const { return static_cast<SculptMode>(settings_.mode); }

    SculptSettings& settings_;
};

}  // namespace trowel
