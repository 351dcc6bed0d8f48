#include "editor/tools/transform_drags.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/tools/default_tool.h"
#include "editor/tools/entity_tools.h"
#include "editor/tools/snapping.h"
#include "engine/commands/corners.h"
#include "engine/commands/objects.h"
#include "engine/commands/transform.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

/// Above this many faces a transform is only drawn, and made once, on release.
constexpr size_t most_parts_changed_live = 8000;

bool is_light(const Document& document) {
    size_t parts = 0;
    for (const NodeRef object : document.selection().objects) {
        document.map().for_each_within(object, [&](NodeRef ref) {
            document.scene().for_each_piece(ref, [&](const NodePtr& piece) {
                parts += size_t{part_count(*piece)} * (piece->kind() == NodeKind::terrain ? 256 : 1);
            });
            return parts <= most_parts_changed_live;
        });
        if (parts > most_parts_changed_live) return false;
    }
    return true;
}

class TransformDrag : public Drag {
public:
    void update(const Pointer& pointer) final {
        if (std::exchange(typed_in_vain_, false)) refusal_.clear();
        follow(pointer);
        if (refusal_.empty() || pointer.typed.empty()) return;
        // What was typed on the way to a number is not what the user meant. A typed 0 asks for no change.
        const std::string reason = refusal_;
        Pointer still = pointer;
        still.typed = {0};
        follow(still);
        refusal_ = reason;
        typed_in_vain_ = true;
    }

    void finish() override {
        if (typed_in_vain_) workspace_.say(refusal_, true);
        if (change_.is_identity()) return;
        if (live_) Drag::finish();
        const Status done = live_ ? Status() : transform_selection(document_, change_);
        done ? note_for_repeat(document_, change_) : workspace_.report(done);
    }

    void draw(Overlay& overlay) const override {
        if (!refusal_.empty()) return overlay.box(bounds_, Ink::refused, change_.transform);
        if (!live_ && change_.motion != Motion::move) overlay.box(bounds_, Ink::ghost, change_.transform);
    }

protected:
    TransformDrag(Workspace& workspace, Motion motion, bool copies = false)
        : Drag(workspace),
          bounds_(document_.selection_bounds()),
          change_{motion, {}, copies},
          live_(!selection_.corners.empty() || is_light(document_)) {}

    /// Proposes what the pointer asks for.
    virtual void follow(const Pointer& pointer) = 0;

    /// Shows `transform`, or holds at the last one that worked. Says which.
    bool propose(const Transform& transform) {
        if (transform.linear == asked_.linear && transform.translation == asked_.translation) return refusal_.empty();
        asked_ = transform;
        const Transformation next{change_.motion, transform, change_.copies};
        Status allowed = check_within_world(transformed(bounds_, transform));
        if (live_) {
            Result<Step> step = transform_step(document_, map_, selection_, bounds_, next, &corners_);
            allowed = step ? Status() : step.error();
            if (step) show(std::move(*step));
        } else if (allowed && next.motion == Motion::move) {
            workspace_.shift = {transform.translation, next.copies};
        }
        refusal_ = allowed ? "" : allowed.error().message;
        if (allowed) change_ = next;
        return refusal_.empty();
    }

    const Box bounds_;

private:
    Transformation change_;
    CornerMover corners_{map_, selection_};
    Transform asked_;
    bool live_;
    bool typed_in_vain_ = false;
};

/// The corner of the selection that a press at `point` means.
Vec3 corner_near(const Workspace& workspace, const Pointer& press, const Vec3& point) {
    const Document& document = *workspace.document;
    std::vector<Vec3> corners = document.selection().corners;
    if (const std::optional<Hit> hit = corners.empty() ? workspace.selection_hit(press) : std::nullopt) {
        const Node& node = document.map().node(hit->node);
        if (node.polygons()) corners = node.polygons()->vertices;
        if (const auto* entity = node.as<Entity>()) corners = {entity->origin};
    }
    if (corners.empty())
        for (int index = 0; index < 8; ++index) corners.push_back(document.selection_bounds().corner(index));
    return *std::ranges::min_element(corners, {}, [&](const Vec3& corner) { return glm::distance(corner, point); });
}

class MoveDrag : public TransformDrag {
public:
    MoveDrag(Workspace& workspace, const Pointer& press, const Vec3& grabbed, bool copies,
             const std::optional<Rail>& rail)
        : TransformDrag(workspace, Motion::move, copies),
          mover_(workspace, press, grabbed, rail, corner_near(workspace, press, grabbed)),
          shift_chose_(copies && workspace.habits != Habits::trenchbroom) {}

    void follow(const Pointer& pointer) override {
        shift_chose_ &= pointer.keys.shift;
        Pointer free = pointer;
        free.keys.shift &= !shift_chose_;
        if (const Vec3 by = mover_.follow(free); propose(Transform::move(by))) by_ = by;
    }

    void draw(Overlay& overlay) const override {
        TransformDrag::draw(overlay);
        mover_.draw(overlay, by_);
    }

    std::vector<Hint> hints() const override { return Mover::hints(); }

private:
    Mover mover_;
    bool shift_chose_;  ///< Shift asked for the copy, and holds it to one axis only if it is pressed again.
    Vec3 by_{0};
};

class SlideDrag : public TransformDrag {
public:
    explicit SlideDrag(Workspace& workspace) : TransformDrag(workspace, Motion::move) {}

    void follow(const Pointer& pointer) override {
        propose(Transform::move(
            placement_on(solid_footing(workspace_, pointer, selection_), workspace_, pointer, bounds_)));
    }

    std::vector<Hint> hints() const override { return {{"Space", "no snap"}, {"Esc", "cancel"}}; }
};

class RotateDrag : public TransformDrag {
public:
    RotateDrag(Workspace& workspace, const Pointer& press, const Vec3& pivot, const Vec3& axis, const Vec3& grabbed,
               double angle_step)
        : TransformDrag(workspace, Motion::rotate),
          pivot_(pivot),
          turner_(workspace, press, pivot, axis, grabbed, angle_step) {}

    void follow(const Pointer& pointer) override {
        const double degrees = turner_.follow(pointer);
        if (propose(about(pivot_, rotation_about(turner_.axis(), degrees)))) degrees_ = degrees;
    }

    void draw(Overlay& overlay) const override {
        TransformDrag::draw(overlay);
        turner_.draw(overlay, degrees_);
    }

    std::vector<Hint> hints() const override { return Turner::hints(); }

private:
    Vec3 pivot_;
    Turner turner_;
    double degrees_ = 0;
};

/// One number scales the `moving` axes; more are for X, Y and Z.
Vec3 typed_factors(std::span<const double> typed, const Vec3& moving) {
    Vec3 factors(1);
    for (int axis = 0; axis < 3; ++axis) {
        const size_t field = typed.size() == 1 ? 0 : axis;
        if (field < typed.size() && typed[field] != 0 && (typed.size() > 1 || moving[axis] != 0))
            factors[axis] = typed[field];
    }
    return factors;
}

std::string factor_text(const Vec3& factors) {
    std::string text;
    for (int axis = 0; axis < 3; ++axis)
        if (factors[axis] != 1) text += fmt::format("   {} ×{}", "XYZ"[axis], short_number(factors[axis]));
    return factors == Vec3(factors.x) ? "×" + short_number(factors.x) : text.substr(3);
}

class ScaleDrag : public TransformDrag {
public:
    ScaleDrag(Workspace& workspace, const Pointer& press, const TurnedBox& bounds, const Vec3& side,
              const Vec3& grabbed)
        : TransformDrag(workspace, Motion::scale),
          frame_(bounds),
          side_(side),
          keeps_proportion_(press.view.is_3d()),
          mover_(workspace, press, grabbed, rail(press), bounds.at(side)) {}

    void follow(const Pointer& pointer) override {
        Pointer bare = pointer;
        bare.typed.clear();
        bare.unsnapped = true;
        const Vec3 pulled = mover_.follow(bare) * frame_.axes * side_, size = frame_.box.size();
        const bool on_geometry = pointer.to_geometry && geometry_point_near(workspace_, pointer, others(document_));
        const double step = workspace_.snap_step(pointer), ends = pointer.keys.alt ? 2 : 1;
        const Vec3 moving = pointer.keys.shift ? Vec3(1) : glm::abs(side_);
        Vec3 factors(1);
        for (int axis = 0; axis < 3; ++axis) {
            if (side_[axis] == 0 || size[axis] < weld_tolerance) continue;
            // However far the pointer goes, it stops at the last step that leaves some size.
            const double least = -std::floor((size[axis] - weld_tolerance) / (ends * step)) * step;
            const bool exact = on_geometry && size[axis] + ends * pulled[axis] > weld_tolerance;
            const double by = exact ? pulled[axis] : std::max(snapped(pulled[axis], step), least);
            factors[axis] = (size[axis] + ends * by) / size[axis];
        }
        if (keeps_proportion_ || pointer.keys.shift)
            factors = glm::mix(Vec3(1), Vec3(factors[major_axis(size * side_)]), glm::notEqual(moving, Vec3(0)));
        if (!pointer.typed.empty()) factors = typed_factors(pointer.typed, moving);
        const Transform stretch = about(frame_.at(pointer.keys.alt ? Vec3(0) : -side_), scaling(factors, frame_.axes));
        if (propose(stretch)) label_ = {stretch(frame_.at(side_)), factor_text(factors), Ink::handle};
    }

    void draw(Overlay& overlay) const override {
        TransformDrag::draw(overlay);
        overlay.labels.push_back(label_);
    }

    std::vector<Hint> hints() const override {
        return {{"Shift", "uniform"},
                {"Alt", "from the centre"},
                {"V", "snap to corners"},
                {"0-9", "exact factor"},
                {"Esc", "cancel"}};
    }

private:
    Rail rail(const Pointer& press) const {
        if (!press.view.is_3d() && glm::length(side_) > 1) return {press.view.forward(), true};
        return {frame_.axes * glm::normalize(side_ * glm::max(frame_.box.size(), weld_tolerance))};
    }

    TurnedBox frame_;
    Vec3 side_;
    bool keeps_proportion_;
    Mover mover_;
    Overlay::Label label_{};
};

class FreeScaleDrag : public TransformDrag {
public:
    FreeScaleDrag(Workspace& workspace, const Pointer& press)
        : TransformDrag(workspace, Motion::scale),
          center_(press.view.project(bounds_.center()).value_or(press.view.size / 2.0)),
          start_(glm::distance(press.at, center_)) {}

    void follow(const Pointer& pointer) override {
        const double step = pointer.unsnapped ? 0.005 : 0.125;
        const double grown = (glm::distance(pointer.at, center_) - start_) / std::max(start_, 60 * pointer.pixel);
        const std::vector dragged{std::max(snapped(1 + grown, step), step)};
        const Vec3 factors = typed_factors(pointer.typed.empty() ? dragged : pointer.typed,
                                           pointer.axis_lock ? unit_axis(*pointer.axis_lock) : Vec3(1));
        if (propose(about(bounds_.center(), scaling(factors, pointer.view.camera.workplane.axes)))) factors_ = factors;
    }

    void draw(Overlay& overlay) const override {
        TransformDrag::draw(overlay);
        overlay.labels.push_back({bounds_.center(), factor_text(factors_), Ink::handle});
    }

    std::vector<Hint> hints() const override {
        return {{"X Y Z", "one axis"}, {"Space", "no snap"}, {"0-9", "exact factor"}, {"Esc", "cancel"}};
    }

private:
    Vec2 center_;
    double start_;
    Vec3 factors_{1};
};

class ShearDrag : public TransformDrag {
public:
    ShearDrag(Workspace& workspace, const Pointer& press, const TurnedBox& bounds, const Vec3& side,
              const Vec3& grabbed)
        : TransformDrag(workspace, Motion::shear),
          normal_(bounds.axes * side),
          anchor_(bounds.at(-side)),
          height_(bounds.box.size()[major_axis(side)]),
          mover_(workspace, press, grabbed,
                 press.view.is_3d()
                     ? Rail{normal_, true}
                     : Rail{bounds.axes[major_axis(glm::cross(side, press.view.forward() * bounds.axes))]}) {}

    void follow(const Pointer& pointer) override {
        Vec3 by = mover_.follow(pointer);
        by -= normal_ * glm::dot(by, normal_);
        if (height_ > weld_tolerance && propose(about(anchor_, shearing(normal_, by / height_)))) by_ = by;
    }

    void draw(Overlay& overlay) const override {
        TransformDrag::draw(overlay);
        mover_.draw(overlay, by_);
    }

    std::vector<Hint> hints() const override {
        return {{"X Y Z", "lock axis"}, {"Space", "no snap"}, {"0-9", "exact"}, {"Esc", "cancel"}};
    }

private:
    Vec3 normal_, anchor_;
    double height_;
    Mover mover_;
    Vec3 by_{0};
};

}  // namespace

TurnedBox selection_bounds_along(const Document& document, const Mat3& axes, size_t most_nodes) {
    if (axes == Mat3(1)) return {document.selection_bounds()};
    const Selection& selection = document.selection();
    TurnedBox turned{{}, axes};
    for (const Vec3& corner : selection.corners) turned.box.add(corner * axes);
    if (!selection.corners.empty()) return turned;
    size_t nodes = 0;
    for (const NodeRef object : selection.objects) {
        document.map().for_each_within(object, [&](NodeRef ref) {
            if (++nodes > most_nodes) return false;
            if (const Polygons* shape = document.map().node(ref).polygons()) {
                for (const Vec3& vertex : shape->vertices) turned.box.add(vertex * axes);
            } else if (const Box own = document.scene().own_bounds(ref); !own.empty()) {
                for (int corner = 0; corner < 8; ++corner) turned.box.add(own.corner(corner) * axes);
            }
            return true;
        });
        if (nodes > most_nodes) return {document.selection_bounds()};
    }
    return turned;
}

std::unique_ptr<Drag> start_moving(Workspace& workspace, const Pointer& press, const Vec3& grabbed, bool copies,
                                   const std::optional<Rail>& rail) {
    return std::make_unique<MoveDrag>(workspace, press, grabbed, copies, rail);
}

std::unique_ptr<Drag> start_sliding(Workspace& workspace) {
    return std::make_unique<SlideDrag>(workspace);
}

std::unique_ptr<Drag> start_rotating(Workspace& workspace, const Pointer& press, const Vec3& pivot, const Vec3& axis,
                                     const Vec3& grabbed, double angle_step) {
    return std::make_unique<RotateDrag>(workspace, press, pivot, axis, grabbed, angle_step);
}

std::unique_ptr<Drag> start_scaling(Workspace& workspace, const Pointer& press, const TurnedBox& bounds,
                                    const Vec3& side, const Vec3& grabbed) {
    return std::make_unique<ScaleDrag>(workspace, press, bounds, side, grabbed);
}

std::unique_ptr<Drag> start_scaling_freely(Workspace& workspace, const Pointer& press) {
    return std::make_unique<FreeScaleDrag>(workspace, press);
}

std::unique_ptr<Drag> start_shearing(Workspace& workspace, const Pointer& press, const TurnedBox& bounds,
                                     const Vec3& side, const Vec3& grabbed) {
    return std::make_unique<ShearDrag>(workspace, press, bounds, side, grabbed);
}

}  // namespace trowel
