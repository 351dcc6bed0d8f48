#include "editor/tools/corner_drags.h"

#include <algorithm>

#include "editor/tools/corner_handles.h"
#include "editor/tools/mover.h"
#include "editor/tools/snapping.h"
#include "engine/commands/hotspots.h"
#include "engine/commands/transform.h"
#include "engine/core/text.h"
#include "engine/geometry/bevel.h"
#include "engine/geometry/corner_moves.h"

namespace trowel {
namespace {

constexpr size_t most_outlined_edges = 3000;

/// A drag whose step may be refused.
class ReshapeDrag : public Drag {
public:
    using Drag::Drag;

protected:
    /// Shows `step`, or notes why not.
    bool attempt(Result<Step> step) {
        if (!step) return refusal_ = step.error().message, false;
        changed_.clear();
        for (const Change& change : step->edit.changes) changed_.push_back(change.ref);
        show(with_auto_hotspots(document_, map_, std::move(*step)));
        return true;
    }

    /// Of the stops 1 to `refused`, which is known to fail, goes to the last one that works. So a fast drag ends where
    /// a slow one would.
    void close_in(int refused, const std::function<bool(int)>& go_to) {
        const std::string reason = refusal_;
        for (int reached = 0; refused - reached > 1;) {
            const int stop = (reached + refused) / 2;
            (go_to(stop) ? reached : refused) = stop;
        }
        refusal_ = reason;
    }

    void outline_if_refused(Overlay& overlay) const {
        for (const NodeRef ref : changed_) {
            const Polygons& shape = *document_.map().node(ref).polygons();
            if (!refusal_.empty() && overlay.lines.size() + shape.indices.size() <= most_outlined_edges)
                overlay.edges(shape, Ink::refused);
        }
    }

private:
    std::vector<NodeRef> changed_;
};

/// Follows the pointer with one point, and shows the step that its offset makes.
class PullDrag : public ReshapeDrag {
public:
    PullDrag(Workspace& workspace, const Pointer& press, const Vec3& grabbed, const Vec3& corner,
             const std::optional<Rail>& rail = {})
        : ReshapeDrag(workspace), grabbed_(grabbed), corner_(corner), mover_(workspace, press, grabbed, rail, corner) {}

    void update(const Pointer& pointer) override {
        const std::optional<Vec3> onto = corner_to_snap_to(pointer);
        const Vec3 followed = mover_.follow(pointer, pointer.keys.ctrl);
        const Vec3 wanted = onto ? offset_to(*onto, pointer.view) : followed;
        if (std::exchange(wanted_, wanted) == wanted) return;
        refusal_.clear();
        if (go_to(wanted)) return;
        // What was typed on the way to a number is not what the user meant.
        if (!pointer.typed.empty()) return void(go_to(Vec3(0)));
        const double step = workspace_.snap_step(pointer);
        const Mat3& axes = pointer.view.camera.workplane.axes;
        const Vec3 from = by_, rest = (wanted - by_) * axes;
        if (!welded(rest, snapped(rest, step))) return;
        const int stops = static_cast<int>(std::min(std::round(std::abs(rest[major_axis(rest)]) / step), 1e6));
        close_in(stops, [&](int stop) { return go_to(from + axes * snapped(rest * (1.0 * stop / stops), step)); });
    }

    void draw(Overlay& overlay) const override {
        outline_if_refused(overlay);
        mover_.draw(overlay, by_);
        if (refusal_.empty()) return;
        overlay.lines.push_back({grabbed_ + by_, grabbed_ + *wanted_, Ink::refused});
        overlay.dots.push_back({grabbed_ + *wanted_, Ink::refused, 4});
    }

    std::vector<Hint> hints() const override {
        std::vector<Hint> all = Mover::hints();
        all.insert(all.begin() + 2, {"Ctrl", "onto the grid"});
        return all;
    }

protected:
    virtual Result<Step> step_for(const Vec3& by) const = 0;
    /// The corners that move, which are not snapped to.
    virtual Places carried() const { return Places(); }

    const Vec3 grabbed_;
    Vec3 by_{0};

private:
    bool go_to(const Vec3& by) {
        if (!attempt(step_for(by))) return false;
        by_ = by;
        return true;
    }

    /// Mover snaps only to objects that are not selected.
    std::optional<Vec3> corner_to_snap_to(const Pointer& pointer) const {
        if (!pointer.to_geometry || !pointer.typed.empty() || pointer.axis_lock) return std::nullopt;
        return CornerHandles(map_, selection_, Component::vertex, pointer.view).nearest(pointer, carried());
    }

    Vec3 offset_to(const Vec3& place, const View& view) const {
        const Vec3 by = place - corner_;
        return view.is_3d() ? by : by - view.forward() * glm::dot(by, view.forward());
    }

    Vec3 corner_;
    Mover mover_;
    std::optional<Vec3> wanted_;
};

class MoveCornersDrag : public PullDrag {
public:
    MoveCornersDrag(Workspace& workspace, const Pointer& press, std::span<const Vec3> corners, const Vec3& grabbed,
                    const Vec3& corner)
        : PullDrag(workspace, press, grabbed, corner), held_(with_corners(selection_, corners)) {
        show({.selection = held_});
    }

    void finish() override {
        // Selected first, so that undo comes back to these corners.
        document_.select(held_);
        Drag::finish();
        if (by_ != Vec3(0)) note_for_repeat(document_, {Motion::move, Transform::move(by_)});
    }

private:
    Result<Step> step_for(const Vec3& by) const override {
        if (by == Vec3(0)) return Step{.selection = held_};
        return transform_corners_step(map_, held_, Transform::move(by), document_.options);
    }

    Places carried() const override { return Places(held_.corners); }

    Selection held_;
};

class AddCornerDrag : public PullDrag {
public:
    AddCornerDrag(Workspace& workspace, const Pointer& press, const Vec3& from, const std::optional<Rail>& rail)
        : PullDrag(workspace, press, from, from, rail) {}

    void update(const Pointer& pointer) override {
        // Shift chose the gesture, and holds it to one axis only if it is pressed again.
        shift_chose_ &= pointer.keys.shift;
        Pointer free = pointer;
        free.keys.shift &= !shift_chose_;
        PullDrag::update(free);
    }

private:
    Result<Step> step_for(const Vec3& by) const override {
        if (by == Vec3(0)) return Step();
        return add_corner_step(map_, selection_, grabbed_, moved_corner(grabbed_, Transform::move(by)),
                               document_.options);
    }

    bool shift_chose_ = true;
};

class CornerBoxDrag : public Drag {
public:
    CornerBoxDrag(Workspace& workspace, const Pointer& press, Component kind)
        : Drag(workspace), press_(press), kind_(kind), from_(press.at), to_(press.at) {}

    void update(const Pointer& pointer) override {
        from_ = pressed_pixel(press_, pointer.view);
        to_ = pointer.at;
        std::vector<Vec3> corners = press_.keys.ctrl ? selection_.corners : std::vector<Vec3>();
        CornerHandles(map_, selection_, kind_, pointer.view)
            .for_each_in(pointer.view.volume(from_, to_), [&](const CornerHandle& handle) {
                corners.insert(corners.end(), handle.corners.begin(), handle.corners.end());
                return true;
            });
        if (Selection chosen = with_corners(selection_, corners); chosen != document_.selection())
            show({.selection = std::move(chosen)});
    }

    void draw(Overlay& overlay) const override { overlay.marquee = {press_.view.kind, from_, to_}; }
    std::vector<Hint> hints() const override {
        return {{"Release", "select the handles in the box"}, {"Esc", "cancel"}};
    }

private:
    /// In 2D the first corner stays on the map while the view pans and zooms.
    static Vec2 pressed_pixel(const Pointer& press, const View& view) {
        return view.is_3d() ? press.at : view.project(press.ray().at(2 * View::near_distance)).value_or(press.at);
    }

    Pointer press_;
    Component kind_;
    Vec2 from_, to_;
};

class BevelDrag : public ReshapeDrag {
public:
    /// `ends` are those of an edge, or twice the same vertex.
    BevelDrag(Workspace& workspace, const std::array<Vec3, 2>& ends) : ReshapeDrag(workspace), ends_(ends) {
        shown_.vertices = ends[0] == ends[1];
    }

    bool wheel(int steps) override {
        if (!shown_.vertices) segments_ = std::clamp(segments_ + steps, 1, most_bevel_segments);
        return true;
    }

    void update(const Pointer& pointer) override {
        const double step = workspace_.snap_step(pointer);
        const double pixels = std::min(pixels_from(pointer, ends_[0], ends_[1]), 1e4) * pointer.pixel;
        const double reach = pixels * pointer.view.units_per_pixel(middle());
        const double width = pointer.typed.empty() ? std::max(snapped(reach, step), step) : pointer.typed[0];
        const double typed_segments = pointer.typed.size() > 1 ? pointer.typed[1] : 0;
        if (typed_segments >= 1) segments_ = static_cast<int>(std::min<double>(typed_segments, most_bevel_segments));
        const std::tuple wanted(width, segments_, step, pointer.typed.empty());
        if (std::exchange(wanted_, wanted) == wanted) return;
        refusal_.clear();
        if (go_to(width)) return;
        shown_.width = 0;
        attempt(Step());
        if (!pointer.typed.empty()) return;
        close_in(static_cast<int>(std::round(width / step)), [&](int stop) { return go_to(stop * step); });
        // Where a whole grid step is too much, a part of one still gives something to adjust.
        const std::string reason = refusal_;
        for (int halvings = 1; shown_.width == 0 && halvings <= 7; ++halvings) go_to(std::ldexp(step, -halvings));
        refusal_ = reason;
    }

    void finish() override {
        if (shown_.width == 0) return workspace_.say(refusal_, true);
        Drag::finish();
        document_.note_for_repeat([bevel = shown_](Document& target) { return bevel_selection(target, bevel); });
    }

    void draw(Overlay& overlay) const override {
        outline_if_refused(overlay);
        overlay.lines.push_back({ends_[0], ends_[1], Ink::ghost});
        std::string text = workspace_.length_text(shown_.width);
        if (!shown_.vertices) text += "   " + counted(segments_, "segment");
        overlay.labels.push_back({middle(), text, Ink::handle});
    }

    std::vector<Hint> hints() const override {
        std::vector<Hint> all{
            {"Move", "width"}, {"0-9", "exact"}, {"Space", "no snap"}, {"Click", "confirm"}, {"Esc", "cancel"}};
        if (!shown_.vertices) all.insert(all.begin() + 1, {"Wheel", "segments"});
        return all;
    }

private:
    Vec3 middle() const { return (ends_[0] + ends_[1]) / 2.0; }

    bool go_to(double width) {
        const Bevel bevel{width, segments_, shown_.vertices};
        if (!attempt(bevel_step(map_, selection_, bevel))) return false;
        shown_ = bevel;
        return true;
    }

    std::array<Vec3, 2> ends_;
    int segments_ = 1;
    Bevel shown_{.width = 0};
    std::optional<std::tuple<double, int, double, bool>> wanted_;
};

}  // namespace

std::unique_ptr<Drag> start_moving_corners(Workspace& workspace, const Pointer& press, std::span<const Vec3> corners,
                                           const Vec3& grabbed, const Vec3& corner) {
    return std::make_unique<MoveCornersDrag>(workspace, press, corners, grabbed, corner);
}

std::optional<Sprout> sprout_under(const Workspace& workspace, const Pointer& pointer) {
    const Document& document = *workspace.document;
    const double step = workspace.snap_step(pointer);
    const CornerHandles edges(document.map(), document.selection(), Component::edge, pointer.view);
    if (const auto ends = edges.edge_under(pointer)) {
        const auto& [from, to] = *ends;
        return Sprout{grid_crossing(pointer, from, to, step).value_or(tidy((from + to) / 2.0))};
    }
    const std::optional<Hit> hit = workspace.selection_hit(pointer);
    if (!hit || !hit->face) return std::nullopt;
    const Polygons& shape = *document.map().node(hit->node).polygons();
    const Face& face = shape.faces[*hit->face];
    const std::optional<Plane> plane = shape.plane(face);
    if (!plane) return std::nullopt;
    const Vec3 on_grid = snapped_on(*plane, hit->point, step, pointer.view.camera.workplane);
    return Sprout{on_surface(shape, on_grid) ? on_grid : tidy(shape.center(face)), plane->normal};
}

std::unique_ptr<Drag> start_adding_corner(Workspace& workspace, const Pointer& press, const Sprout& sprout) {
    // Straight out of a face, since over the ground it would never leave a floor.
    const bool straight = sprout.normal && press.view.is_3d();
    return std::make_unique<AddCornerDrag>(workspace, press, sprout.at,
                                           straight ? std::optional(Rail{*sprout.normal}) : std::nullopt);
}

std::unique_ptr<Drag> start_box_selecting_corners(Workspace& workspace, const Pointer& press, Component kind) {
    return std::make_unique<CornerBoxDrag>(workspace, press, kind);
}

Result<std::unique_ptr<Drag>> start_bevelling(Workspace& workspace, const Pointer& pointer, bool of_vertices) {
    const Map& map = workspace.document->map();
    const Selection& selection = workspace.document->selection();
    const Places chosen(selection.corners);
    std::optional<std::array<Vec3, 2>> ends;
    double least = infinity;
    CornerHandles(map, selection,
                  std::min(chosen_components(map, selection).kind, of_vertices ? Component::vertex : Component::edge),
                  pointer.view)
        .for_each_around(pointer, glm::length(pointer.view.size), [&](const CornerHandle& handle) {
            if (!selection.corners.empty() && !handle.is_in(chosen)) return true;
            const double pixels = pixels_from(pointer, handle.corners.front(), handle.corners.back());
            if (pixels < least) {
                least = pixels;
                ends = {handle.corners.front(), handle.corners.back()};
            }
            return true;
        });
    if (!ends) return Error{"Select brushes, or edges or vertices of them, and bring them into view."};
    return std::unique_ptr<Drag>(std::make_unique<BevelDrag>(workspace, *ends));
}

}  // namespace trowel
