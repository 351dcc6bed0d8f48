#include "editor/tools/scatter_tool.h"

#include <algorithm>

#include "engine/commands/scatterer.h"
#include "engine/commands/scattering.h"

namespace trowel {
namespace {

/// Keeps a wide brush of fine grass from stalling a frame. It then only fills more slowly.
constexpr size_t most_added_in_a_frame = 300;
constexpr size_t most_outlined_targets = 200;
/// Erasing is expected to act at once, where painting builds up.
constexpr double erasing_pace = 8;

/// Locked ground counts too, since scattering does not change it.
std::optional<Hit> ground_under(Document& document, const Pointer& pointer) {
    return document.picker().nearest(
        pointer.ray(), [&](NodeRef ref) { return is_visible(document.map(), ref) && is_ground(document, ref); });
}

/// Why a stroke here would add nothing that shows, if so.
std::string obstacle_to_scattering(const Document& document, const Scatter& scatter, const RoundBrush& brush,
                                   const Hit& hit) {
    if (std::ranges::none_of(scatter.items, [](const ScatterItem& item) { return item.enabled && item.weight > 0; }))
        return scatter.items.empty() ? "Add a model in the Scatter tab" : "All the set's models are switched off";
    if (!scatter_ground(document, scatter)(hit.node)) return "Not a target of this set. Alt+click to add it";
    return brush.mask.accepts(hit.point, hit.normal) ? "" : "The mask leaves this out";
}

class ScatterStroke : public GrowingStroke {
public:
    ScatterStroke(Workspace& workspace, const ScatterSettings& settings, const Pointer& press, NodeRef set)
        : GrowingStroke(workspace, settings.brush, press, settings.clock, press.keys.ctrl ? "Erase Models" : "Scatter"),
          scatter_(*map_.node(set).as<Scatter>()),
          scatterer_(document_, set, std::bit_cast<uint64_t>(settings.clock()) + document_.state()),
          erases_(press.keys.ctrl),
          shown_size_(scatterer_.size()) {}

    std::vector<Hint> hints() const override {
        return {{"Hold still", erases_ ? "keep erasing" : "keep scattering"}, {"Esc", "cancel"}};
    }

private:
    void dab(const Hit& center, double amount) override {
        if (erases_) return scatterer_.erase(brush_, center.point, amount * erasing_pace, true);
        obstacle_ = obstacle_to_scattering(document_, scatter_, brush_, center);
        const size_t added = scatterer_.size() - shown_size_;
        scatterer_.paint(brush_, center.point, center.normal, amount, most_added_in_a_frame - added);
    }
    Edit take_edit() override {
        return std::exchange(shown_size_, scatterer_.size()) == scatterer_.size() ? Edit() : scatterer_.step({}).edit;
    }
    std::optional<Hit> surface(Document&, const Pointer& pointer) const override {
        return ground_under(document_, pointer);
    }

    const Scatter& scatter_;
    Scatterer scatterer_;
    bool erases_;
    size_t shown_size_;
};

}  // namespace

bool ScatterTool::drags_on_press(const Pointer& press) const {
    return !press.keys.alt && selected_scatter_set(document()) != root;
}

std::unique_ptr<Drag> ScatterTool::start_drag(const Pointer& press) {
    const NodeRef set = selected_scatter_set(document());
    if (set == root) return start_paint_selecting(workspace_, press, false);
    return std::make_unique<ScatterStroke>(workspace_, settings_, press, set);
}

bool ScatterTool::click(const Pointer& pointer) {
    const NodeRef set = selected_scatter_set(document());
    if (set == root) return false;
    const std::optional<Hit> seen = workspace_.pickable_hit(pointer), ground = ground_under(document(), pointer);
    if (seen && seen->node != set && document().map().kind(seen->node) == NodeKind::scatter) {
        const Selection& selection = document().selection();
        document().select(selection.of_objects({object_of(document().map(), seen->node, selection.open_group)}));
    } else if (ground) {
        document().commit(toggle_target_step(document(), set, ground->node));
    }
    return true;
}

void ScatterTool::draw(Overlay& overlay, const View&, double) const {
    const NodeRef set = selected_scatter_set(document());
    if (set == root) return;
    const std::vector<NodeRef> targets = living_targets(document(), *document().map().node(set).as<Scatter>());
    if (targets.size() <= most_outlined_targets)
        for (const NodeRef target : targets) overlay.box(document().scene().bounds(std::array{target}), Ink::guide);
}

std::vector<Hint> ScatterTool::hover(const Pointer& pointer, Overlay& overlay) const {
    const NodeRef set = selected_scatter_set(document());
    if (set == root)
        return {{"Click", "select a scatter set, or ground for a new one"}, {"Scatter tab", "choose a model"}};
    const Scatter& scatter = *document().map().node(set).as<Scatter>();
    if (const std::optional<Hit> hit = ground_under(document(), pointer)) {
        add_brush_cursor(overlay, document(), brush_, *hit);
        std::string why = pointer.keys.ctrl ? "" : obstacle_to_scattering(document(), scatter, brush_, *hit);
        if (why.empty() && pointer.view.is_3d() && scatter.visibility_range > 0 &&
            hit->distance > scatter.visibility_range)
            why = "Past the set's range, so not drawn from here";
        if (!why.empty()) add_brush_note(overlay, pointer.view, brush_, *hit, std::move(why));
    }
    return {{"Drag", "scatter"}, {"Ctrl+drag", "erase"}, {"Alt+click", "target on or off"}, {"[ ]", "radius"}};
}

std::vector<Hint> ScatterTool::gestures() const {
    return {
        {"Drag, or hold still", "Scatter the selected set's models, until their spacing leaves no room."},
        {"Ctrl+drag", "Erase those of its models that are switched on."},
        {"Alt+click a surface", "Make it a target of the set, or no longer one. Without targets, any surface will do."},
        {"Alt+click a model", "Go on with that model's set."},
        {"Ctrl+wheel", "Change the radius."}};
}

}  // namespace trowel
