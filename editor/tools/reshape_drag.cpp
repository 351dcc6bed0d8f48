#include "editor/tools/reshape_drag.h"

#include "engine/commands/hotspots.h"

namespace trowel {
namespace {

constexpr size_t most_outlined_edges = 3000;

}  // namespace

bool ReshapeDrag::attempt(Result<Step> step) {
    if (!step) return refusal_ = step.error().message, false;
    changed_.clear();
    for (const Change& change : step->edit.changes) changed_.push_back(change.ref);
    show(with_auto_hotspots(document_, map_, std::move(*step)));
    return true;
}

void ReshapeDrag::close_in(int refused, const std::function<bool(int)>& go_to) {
    const std::string reason = refusal_;
    for (int reached = 0; refused - reached > 1;) {
        const int stop = (reached + refused) / 2;
        (go_to(stop) ? reached : refused) = stop;
    }
    refusal_ = reason;
}

void ReshapeDrag::outline_if_refused(Overlay& overlay) const {
    for (const NodeRef ref : changed_) {
        const Polygons& shape = *document_.map().node(ref).polygons();
        if (!refusal_.empty() && overlay.lines.size() + shape.indices.size() <= most_outlined_edges)
            overlay.edges(shape, Ink::refused);
    }
}

PullDrag::PullDrag(Workspace& workspace, const Pointer& press, Selection held, const Vec3& grabbed, const Vec3& corner,
                   const std::optional<Rail>& rail)
    : ReshapeDrag(workspace),
      held_(std::move(held)),
      grabbed_(grabbed),
      corner_(corner),
      rail_(rail),
      mover_(workspace, press, grabbed, rail, corner) {
    show({.selection = held_});
}

void PullDrag::update(const Pointer& moved) {
    Pointer pointer = moved;
    shift_chose_ &= pointer.keys.shift;
    pointer.keys.shift &= !shift_chose_;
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

void PullDrag::finish() {
    document_.select(held_);
    Drag::finish();
    if (!refusal_.empty()) workspace_.say(refusal_, true);
}

void PullDrag::draw(Overlay& overlay) const {
    outline_if_refused(overlay);
    // On a slanted rail the distance says more than its parts along the axes.
    if (const double along = rail_ ? glm::dot(by_, rail_->direction) : 0;
        along != 0 && welded(by_, rail_->direction * along) &&
        std::abs(by_[major_axis(by_)]) < std::abs(along) - weld_tolerance) {
        overlay.lines.push_back({grabbed_, grabbed_ + by_, Ink::handle});
        overlay.labels.push_back({grabbed_ + by_, workspace_.length_text(along), Ink::handle});
    } else {
        mover_.draw(overlay, by_);
    }
    if (refusal_.empty()) return;
    overlay.lines.push_back({grabbed_ + by_, grabbed_ + *wanted_, Ink::refused});
    overlay.dots.push_back({grabbed_ + *wanted_, Ink::refused, 4});
}

std::vector<Hint> PullDrag::hints() const {
    std::vector<Hint> all = Mover::hints();
    all.insert(all.begin() + 2, {"Ctrl", "onto the grid"});
    if (rail_) all.erase(all.begin(), all.begin() + 2);
    return all;
}

bool PullDrag::go_to(const Vec3& by) {
    if (!attempt(by == Vec3(0) ? Step{.selection = held_} : step_for(by))) return false;
    by_ = by;
    return true;
}

// Mover snaps only to objects that are not selected.
std::optional<Vec3> PullDrag::corner_to_snap_to(const Pointer& pointer) {
    if (!pointer.to_geometry || !pointer.typed.empty() || pointer.axis_lock) return std::nullopt;
    return CornerHandles(map_, selection_, Component::vertex, pointer.view, &runs_).nearest(pointer, carried());
}

Vec3 PullDrag::offset_to(const Vec3& place, const View& view) const {
    const Vec3 by = place - corner_;
    if (rail_) return tidy(rail_->direction * glm::dot(by, rail_->direction));
    return view.is_3d() ? by : by - view.forward() * glm::dot(by, view.forward());
}

}  // namespace trowel
