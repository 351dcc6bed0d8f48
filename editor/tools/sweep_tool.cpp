#include "editor/tools/sweep_tool.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "editor/tools/mover.h"
#include "editor/tools/transform_tools.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

/// The rings have the ids below these.
constexpr int arrow_handle = 3, ghost_handle = 4;
constexpr double arrow_length = 60;
/// Past this many, the ghosts of the faces have to do as the preview.
constexpr size_t most_previewed = 1000;

/// `sweep`, turned further. About its own axis that can go past a half turn.
Sweep turned(Sweep sweep, const Vec3& axis, double degrees) {
    if (degrees == 0) return sweep;
    if (sweep.degrees == 0) sweep.axis = axis;
    if (const double cosine = glm::dot(axis, sweep.axis); std::abs(cosine) > 1 - 1e-9) {
        sweep.degrees += cosine > 0 ? degrees : -degrees;
        return sweep;
    }
    glm::dquat turn = glm::quat_cast(rotation_about(axis, degrees) * rotation_about(sweep.axis, sweep.degrees));
    if (turn.w < 0) turn = -turn;
    sweep.axis = glm::axis(turn);
    sweep.degrees = glm::degrees(glm::angle(turn));
    return sweep;
}

}  // namespace

Sweep SweepTool::fresh() const {
    Sweep sweep = Sweep::from(document().map(), faces_);
    const double grid = document().options.grid;
    sweep.by = tidy(sweep.heading * std::max(grid, snapped(64, grid)));
    sweep.segments = sweep_.segments;
    sweep.path = sweep_.path;
    return sweep;
}

Status SweepTool::show(const Sweep& sweep) {
    sweep_ = sweep;
    degrees_ = sweep.degrees;
    bent_length_.reset();
    ghosts_.clear();
    brushes_.clear();
    refusal_.clear();
    const Transform end = sweep_.at(1);
    for (const FaceRef& ref : std::span(faces_).first(std::min(faces_.size(), most_previewed))) {
        const Polygons& shape = *document().map().node(ref.node).polygons();
        for (Vec3& corner : ghosts_.emplace_back(shape.corners(shape.faces[ref.face]))) corner = end(corner);
    }
    if (faces_.size() * static_cast<size_t>(sweep_.segments) > most_previewed) return {};
    Result<std::vector<Polygons>> brushes = swept_brushes(document().map(), faces_, sweep_);
    if (!brushes) return refusal_ = brushes.error().message, brushes.error();
    brushes_ = std::move(*brushes);
    return {};
}

void SweepTool::refresh() {
    HandleTool::refresh();
    if (state_ == document().state() && faces_ == document().selection().faces) return;
    state_ = document().state();
    const bool same_faces = std::exchange(faces_, document().selection().faces) == document().selection().faces;
    Sweep next = fresh();
    if (same_faces) std::tie(next.by, next.axis, next.degrees) = std::tie(sweep_.by, sweep_.axis, sweep_.degrees);
    std::ignore = show(next);
}

std::vector<Handle> SweepTool::handles(const View& view, double pixel) const {
    if (faces_.empty()) return {};
    const Vec3 center = sweep_.pivot + sweep_.by;
    std::vector<Handle> all = ring_handles(view, pixel, center, view.camera.workplane.axes);
    if (std::abs(glm::dot(end_heading(), toward_viewer(view, center))) < 0.98) {
        const Vec3 tip = center + end_heading() * (arrow_length * pixel * view.units_per_pixel(center));
        all.push_back({arrow_handle, Ink::handle, tip, {{glm::mix(center, tip, 0.25), tip}}});
    }
    const Ink ink = refusal_.empty() ? Ink::handle : Ink::refused;
    all.push_back({ghost_handle, ink, center});
    for (const std::vector<Vec3>& corners : ghosts_) {
        Handle& ghost = all.emplace_back(Handle{.id = ghost_handle, .ink = ink, .patch = corners});
        for (size_t k = 0; k < corners.size(); ++k)
            ghost.lines.push_back({corners[k], corners[(k + 1) % corners.size()]});
    }
    return all;
}

std::unique_ptr<Drag> SweepTool::drag_handle(int id, const Vec3& grabbed, const Pointer& press) {
    const Sweep start = sweep_;
    ToolDrag::Parts parts{.cancel = [this, start] {
        // The faces may be gone, if an edit is what ends the drag.
        sweep_ = start;
        state_.reset();
    }};
    if (id < arrow_handle) {
        const auto turner = std::make_shared<Turner>(workspace_, press, start.pivot + start.by,
                                                     press.view.camera.workplane.axes[id], grabbed, usual_angle_step);
        const auto degrees = std::make_shared<double>(0);
        parts.follow = [=, this](const Pointer& pointer) {
            *degrees = turner->follow(pointer);
            return show(turned(start, turner->axis(), *degrees));
        };
        parts.draw = [=](Overlay& overlay) { turner->draw(overlay, *degrees); };
        parts.hints = Turner::hints();
    } else {
        const auto rail = id == arrow_handle ? std::optional(Rail{end_heading()}) : std::nullopt;
        const auto mover = std::make_shared<Mover>(workspace_, press, grabbed, rail, ghosts_[0][0]);
        parts.follow = [=, this](const Pointer& pointer) {
            Sweep moved = start;
            moved.by += mover->follow(pointer);
            return show(moved);
        };
        parts.draw = [=, this](Overlay& overlay) { mover->draw(overlay, sweep_.by - start.by); };
        parts.hints = Mover::hints();
    }
    return std::make_unique<ToolDrag>(workspace_, std::move(parts));
}

bool SweepTool::click(const Pointer& pointer) {
    // A slip on the ghost should not lose it by choosing the face behind.
    Overlay unused;
    if (!pointer.keys.ctrl && !HandleTool::hover(pointer, unused).empty()) return true;
    const std::optional<Hit> hit = workspace_.pickable_hit(pointer);
    if (!hit || !hit->face) return true;
    const FaceRef face{hit->node, *hit->face};
    std::vector<FaceRef> faces = pointer.keys.ctrl ? faces_ : std::vector<FaceRef>();
    if (std::erase(faces, face) == 0) faces.push_back(face);
    document().select(document().selection().of_faces(std::move(faces)));
    return true;
}

bool SweepTool::wheel(const Pointer&, int steps) {
    segments_ = std::clamp<double>(segments_ + steps, 1, Sweep::most_segments);
    option_changed();
    workspace_.say(counted(static_cast<size_t>(sweep_.segments), "segment"));
    return true;
}

bool SweepTool::back() {
    return static_cast<bool>(remove_last());
}

Status SweepTool::remove_last() {
    refresh();
    const Sweep start = fresh();
    if (faces_.empty() || (start.by == sweep_.by && sweep_.degrees == 0)) return Error{"The ghost has not been moved."};
    std::ignore = show(start);
    return {};
}

Status SweepTool::apply() {
    refresh();
    if (faces_.empty()) return Error{"Click the faces to sweep first."};
    if (Status made = commit(document(), sweep_step(document().map(), document().selection(), sweep_)); !made)
        return made;
    // The same again from the far ends, so that Enter carries the curve on.
    Sweep next = sweep_;
    next.pivot += sweep_.by;
    next.heading = end_heading();
    next.by = tidy(sweep_.at(1).linear * sweep_.by);
    state_ = document().state();
    faces_ = document().selection().faces;
    std::ignore = show(next);
    return {};
}

void SweepTool::draw(Overlay& overlay, const View& view, double pixel) const {
    for (const Polygons& brush : brushes_) draw_ghost(overlay, brush, view);
    HandleTool::draw(overlay, view, pixel);
}

std::vector<Hint> SweepTool::hints_for(int id) const {
    return {{"Drag", id < arrow_handle    ? "turn the ghost"
                     : id == arrow_handle ? "move it out or back"
                                          : "move the ghost"}};
}

std::vector<Hint> SweepTool::hover(const Pointer& pointer, Overlay& overlay) const {
    std::vector<Hint> hints = HandleTool::hover(pointer, overlay);
    if (hints.empty()) {
        if (const std::optional<Hit> hit = workspace_.pickable_hit(pointer); hit && hit->face) {
            const Polygons& shape = *document().map().node(hit->node).polygons();
            overlay.outline(shape.corners(shape.faces[*hit->face]), Ink::hover);
        }
        hints = {{"Click", "choose a face"}, {"Ctrl+click", "add one"}};
    }
    if (!refusal_.empty()) return {{"Refused", refusal_}};
    if (!faces_.empty()) hints.insert(hints.end(), {{"Ctrl+wheel", "segments"}, {"Enter", "make the brushes"}});
    return hints;
}

std::vector<Hint> SweepTool::gestures() const {
    return {{"Click, Ctrl+click", "Choose a face to sweep; add another."},
            {"Drag the ghost", "Move the far end. Its arrow moves it straight out."},
            {"Drag a ring", "Turn the far end."},
            {"Ctrl+wheel", "More or fewer segments."},
            {"Enter", "Make the brushes. Again carries the curve on."},
            {"Delete, Esc", "Put the ghost back."}};
}

std::vector<Option> SweepTool::options() {
    return {{"Segments", Option::Number{&segments_, 1, 1, Sweep::most_segments, true}, "Brushes for each face"},
            {"Turn", Option::Number{&degrees_, 1, -3600, 3600},
             "Degrees about the axis of the last turn. It bends a straight path"},
            {"Path", Option::Choice{&path_, {"Arc", "Straight", "Smooth"}},
             "An arc goes round one axis, and a smooth path leaves and arrives square to the faces"},
            {"Fill", Option::Button{"tool.apply"}}};
}

Vec3 SweepTool::bend(double length, double degrees) const {
    if (degrees == 0) return tidy(sweep_.heading * length);
    const Vec3 inward = glm::cross(sweep_.axis, sweep_.heading) * std::copysign(1.0, degrees);
    double width = 0;
    for (const FaceRef& ref : faces_) {
        const Polygons& shape = *document().map().node(ref.node).polygons();
        for (const Vec3& corner : shape.corners(shape.faces[ref.face]))
            width = std::max(width, glm::dot(corner - sweep_.pivot, inward));
    }
    // The inner radius is whole grid steps, so that a quarter turn ends on the grid.
    const double grid = document().options.grid;
    const Vec3 center =
        inward * (width + std::max(grid, snapped(length / glm::radians(std::abs(degrees)) - width, grid)));
    return tidy(center - rotation_about(sweep_.axis, degrees) * center);
}

void SweepTool::option_changed() {
    const double degrees = degrees_;
    refresh();
    Sweep changed = sweep_;
    changed.segments = static_cast<int>(segments_);
    changed.path = static_cast<SweepPath>(path_);
    changed.degrees = degrees;
    std::optional<double> length = bent_length_;
    if (sweep_.degrees == 0 && welded(sweep_.by, sweep_.heading * glm::length(sweep_.by)))
        length = glm::length(sweep_.by);
    if (length && degrees != sweep_.degrees && std::abs(glm::dot(sweep_.axis, sweep_.heading)) < 1e-6)
        changed.by = bend(*length, degrees);
    std::ignore = show(changed);
    bent_length_ = length;
}

}  // namespace trowel
