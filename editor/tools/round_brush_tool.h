#pragma once

// What tools with a round brush share: its size and strength, its rings on the surface, and a stroke that acts by time.

#include "editor/tools/tool.h"
#include "engine/commands/round_brush.h"

namespace trowel {

/// Seconds since any fixed moment.
using Clock = std::function<double()>;
double steady_seconds();

/// The brush, mesh or terrain under the pointer that a round brush would rest on.
std::optional<Hit> brushed_surface(Document& document, const Pointer& pointer);
inline std::optional<Hit> brushed_surface(const Workspace& workspace, const Pointer& pointer) {
    return brushed_surface(*workspace.document, pointer);
}

/// Draws the rim and the half-strength ring over the surface, and the vertices within.
void add_brush_cursor(Overlay& overlay, Document& document, const RoundBrush& brush, const Hit& at,
                      std::span<const BrushSpot> spots = {});
/// Writes a note just above the cursor.
void add_brush_note(Overlay& overlay, const View& view, const RoundBrush& brush, const Hit& at, std::string text);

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
    virtual void dab(const Hit& center, double amount) = 0;
    /// Of all the dabs so far.
    virtual Step result() = 0;
    virtual std::optional<Hit> surface(Document& document, const Pointer& pointer) const {
        return brushed_surface(document, pointer);
    }
    virtual void add_cursor(Overlay& overlay, const Hit& center) {
        add_brush_cursor(overlay, document_, brush_, center);
    }
    /// A document that holds the map as it was at the press.
    virtual Document& at_press();
    virtual void show_dabs() { show(result()); }

    const RoundBrush& brush_;

private:
    Vec2 last_pixel_;
    Clock clock_;
    std::optional<double> last_time_;
    Overlay cursor_;
};

Edit replacing(const std::map<NodeRef, NodePtr>& nodes);

/// A stroke that only replaces nodes. It adds to its preview, so that a frame costs no more as it grows.
class GrowingStroke : public RoundStroke {
public:
    GrowingStroke(Workspace& workspace, const RoundBrush& brush, const Pointer& press, Clock clock, std::string label)
        : RoundStroke(workspace, brush, press, std::move(clock)),
          before_(document_.scratch_copy()),
          label_(std::move(label)) {}

    void finish() final;

protected:
    /// The nodes that have changed since the last call.
    virtual Edit take_edit() = 0;

    const std::unique_ptr<Document> before_;
    std::string obstacle_;  ///< What to say if the stroke ends with nothing changed.

private:
    Step result() final { return {label_, replacing(changed_)}; }
    Document& at_press() final { return *before_; }
    void show_dabs() final;

    std::string label_;
    std::map<NodeRef, NodePtr> changed_;
};

class RoundBrushTool : public Tool {
public:
    /// `brush` outlives the tool, and so keeps its values for the next time.
    RoundBrushTool(Workspace& workspace, RoundBrush& brush) : Tool(workspace), brush_(brush) {}

    Context context() const override { return Context::painting; }
    bool shows_sizes() const override { return false; }
    bool drags_on_press(const Pointer& press) const override { return !press.keys.alt; }
    bool wheel(const Pointer& pointer, int steps) override;
    std::vector<Option> options() override { return brush_options(true, true); }
    void option_changed() override;

    RoundBrush& brush() const { return brush_; }
    /// The digit keys choose a mode or layer, counted from 0.
    virtual void choose(int /*index*/) {}

protected:
    /// The radius and the mask, with the strength if it acts by time and the falloff if it fades.
    std::vector<Option> brush_options(bool is_timed, bool fades);
    /// The kind of the first mesh or terrain that is selected, or else of what the pointer was last over.
    NodeKind subject() const;

    RoundBrush& brush_;
    mutable NodeKind hovered_ = NodeKind::brush;

private:
    int falloff_ = 0, mask_ = 0;
};

/// These go up or down by steps that look even, within the limits of the tool strip.
void step_radius(RoundBrush& brush, int steps);
void step_strength(RoundBrush& brush, int steps);

}  // namespace trowel
