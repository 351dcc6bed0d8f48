#pragma once

// What tools with a round brush share: its size and strength, its rings on the surface, and a stroke that acts by time.

#include "editor/tools/tool.h"
#include "engine/commands/round_brush.h"

namespace trowel {

/// Seconds since any fixed moment.
using Clock = std::function<double()>;
double steady_seconds();

/// The brush or mesh under the pointer that a round brush would rest on.
std::optional<Hit> brushed_surface(const Workspace& workspace, const Pointer& pointer);

/// Draws the rim and the half-strength ring over the surface, and the vertices within.
void add_brush_cursor(Overlay& overlay, Document& document, const RoundBrush& brush, const Hit& at,
                      std::span<const Spot> spots);

/// Lays dabs along the pointer's path, and where it rests. Each dab sees the map as it was at the press.
class RoundStroke : public Drag {
public:
    /// `brush` outlives the stroke.
    RoundStroke(Workspace& workspace, const RoundBrush& brush, const Pointer& press, Clock clock)
        : Drag(workspace), brush_(brush), last_pixel_(press.at), clock_(std::move(clock)) {}

    void update(const Pointer& pointer) final;
    bool continuous() const final { return true; }
    void draw(Overlay& overlay) const final;

protected:
    /// `amount` is how much of a whole change the brush's centre makes.
    virtual void dab(const Hit& center, std::span<const Spot> spots, double amount) = 0;
    /// Of all the dabs so far.
    virtual Step result() = 0;

private:
    const RoundBrush& brush_;
    Vec2 last_pixel_;
    Clock clock_;
    std::optional<double> last_time_;
    Overlay cursor_;
};

class RoundBrushTool : public Tool {
public:
    /// `brush` outlives the tool, and so keeps its values for the next time.
    RoundBrushTool(Workspace& workspace, RoundBrush& brush) : Tool(workspace), brush_(brush) {}

    Context context() const override { return Context::painting; }
    bool drags_on_press(const Pointer& press) const override { return !press.keys.alt; }
    bool wheel(const Pointer& pointer, int steps) override;
    std::vector<Option> options() override;
    void option_changed() override;

protected:
    RoundBrush& brush_;

private:
    int falloff_ = 0, mask_ = 0;
};

/// These go up or down by steps that look even, within the limits of the tool strip.
void step_radius(RoundBrush& brush, int steps);
void step_strength(RoundBrush& brush, int steps);

}  // namespace trowel
