#include "editor/tools/gizmos.h"

#include <glm/trigonometric.hpp>

#include <algorithm>

#include "editor/tools/handle_tool.h"
#include "editor/tools/mover.h"
#include "engine/commands/entities.h"
#include "engine/geometry/transforms.h"

namespace trowel {
namespace {

constexpr size_t most_objects = 256, most_entities = 8;
constexpr double angle_step = 5;

/// A dot that sets one key.
struct Knob {
    enum Kind { length, angle, direction, place };

    Kind kind;
    std::string key;
    Vec3 at;
    Vec3 axis{0};      ///< That a length lies along, or an angle turns about.
    Vec3 center{0};    ///< Of an angle.
    double scale = 1;  ///< Map units along the axis for each of a length's.
    int part = -1;     ///< Which of the key's three numbers a length is, if it has three.
    double low = -infinity, high = infinity;
    NodeRef entity = root;
};

/// Works out the knobs and the outlines of one entity.
class Gizmos {
public:
    Gizmos(const Document& document, NodeRef ref, const View& view, std::vector<Knob>& knobs, Overlay& shapes)
        : entity_(*document.map().node(ref).as<Entity>()),
          definition_(class_of(document.map(), ref)),
          view_(view),
          knobs_(knobs),
          shapes_(shapes) {
        if (definition_.gizmos.empty()) return;
        pivot_ = entity_pivot(document.map(), ref);
        bounds_ = document.scene().bounds(std::array{ref});
        if (!document.map().has_children(ref)) axes_ = rotation_from_angles(effective_angles(entity_));
    }

    void add_all() {
        for (const Gizmo& gizmo : definition_.gizmos) {
            const Vec3 value = numbers(gizmo.key);
            switch (gizmo.type) {
                case Gizmo::Type::travel: add_travel(gizmo, value); break;
                case Gizmo::Type::hinge: add_hinge(gizmo, pivot_ + value); break;
                case Gizmo::Type::radius: add_radius(gizmo, value.x * gizmo.scale); break;
                case Gizmo::Type::cone: add_cone(gizmo, value.x * gizmo.scale); break;
                case Gizmo::Type::box: add_box(gizmo, value); break;
                case Gizmo::Type::point: add_point(gizmo, gizmo.world ? value : pivot_ + value); break;
            }
        }
    }

private:
    Vec3 numbers(const std::string& key) const { return key_value_numbers(entity_.properties, definition_, key); }

    void add_travel(const Gizmo& gizmo, const Vec3& travel) {
        shapes_.box(bounds_.moved(travel), Ink::ghost);
        shapes_.lines.push_back({pivot_, pivot_ + travel, Ink::ghost});
        knobs_.push_back({Knob::direction, gizmo.key, pivot_ + travel});
    }

    void add_hinge(const Gizmo& gizmo, const Vec3& hinge) {
        const Vec3 axis = unit_axis(hinge_axis(entity_.properties, definition_, gizmo));
        const Vec3 along = axis * (bounds_.size() / 2.0 + 8.0), half = bounds_.size() / 2.0 * (1.0 - axis);
        shapes_.lines.push_back({hinge - along, hinge + along, Ink::handle});
        knobs_.push_back({Knob::place, gizmo.key, hinge});
        if (gizmo.angle_key.empty()) return;
        // To the edge that is farthest from the hinge.
        const int across = major_axis(half);
        const double middle = bounds_.center()[across] - hinge[across], degrees = numbers(gizmo.angle_key).x;
        const Vec3 arm = unit_axis(across) * (middle + std::copysign(half[across], middle));
        const Transform swing = about(hinge, rotation_about(axis, degrees));
        shapes_.box(bounds_, Ink::ghost, swing);
        shapes_.arc(hinge, axis, arm, std::clamp(degrees, -360.0, 360.0), Ink::ghost);
        knobs_.push_back({.kind = Knob::angle,
                          .key = gizmo.angle_key,
                          .at = swing(hinge + arm),
                          .axis = axis,
                          .center = hinge,
                          .low = -360,
                          .high = 360});
    }

    void add_length(const Gizmo& gizmo, const Vec3& axis, double length, double scale, int part = -1) {
        knobs_.push_back({.kind = Knob::length,
                          .key = gizmo.key,
                          .at = pivot_ + axis * length,
                          .axis = axis,
                          .scale = scale,
                          .part = part,
                          .low = 0});
    }

    void add_radius(const Gizmo& gizmo, double radius) {
        if (radius <= 0) return;  // Which means no limit.
        shapes_.arc(pivot_, view_.forward(), view_.right() * radius, 360, Ink::ghost);
        if (view_.is_3d()) shapes_.arc(pivot_, unit_axis(up_axis), unit_axis(0) * radius, 360, Ink::ghost);
        add_length(gizmo, view_.right(), radius, gizmo.scale);
    }

    void add_cone(const Gizmo& gizmo, double range) {
        const Vec3 ahead = -axes_[2], across = glm::cross(ahead, view_.forward());
        const Vec3 side = glm::length(across) > 0.1 ? glm::normalize(across) : axes_[0], axis = glm::cross(ahead, side);
        const double degrees = std::clamp(numbers(gizmo.angle_key).x, 0.0, 180.0);
        const Vec3 middle = pivot_ + ahead * range * std::cos(glm::radians(degrees));
        const Vec3 spoke = side * range * std::sin(glm::radians(degrees));
        shapes_.arc(middle, ahead, spoke, 360, Ink::ghost);
        for (const double turn : {0, 90, 180, 270})
            shapes_.lines.push_back({pivot_, middle + rotation_about(ahead, turn) * spoke, Ink::ghost});
        shapes_.arc(pivot_, axis, middle - spoke - pivot_, 2 * degrees, Ink::ghost);
        add_length(gizmo, ahead, range, gizmo.scale);
        knobs_.push_back({.kind = Knob::angle,
                          .key = gizmo.angle_key,
                          .at = middle + spoke,
                          .axis = axis,
                          .center = pivot_,
                          .low = 1,
                          .high = 179});
    }

    void add_box(const Gizmo& gizmo, const Vec3& size) {
        const double scale = gizmo.scale * (gizmo.half ? 1 : 0.5);
        shapes_.box({-glm::abs(size) * scale, glm::abs(size) * scale}, Ink::ghost, {axes_, pivot_});
        for (int axis = 0; axis < 3; ++axis) add_length(gizmo, axes_[axis], size[axis] * scale, scale, axis);
    }

    void add_point(const Gizmo& gizmo, const Vec3& point) {
        shapes_.lines.push_back({pivot_, point, Ink::ghost});
        knobs_.push_back({Knob::place, gizmo.key, point});
    }

    const Entity& entity_;
    const EntityClass& definition_;
    const View& view_;
    std::vector<Knob>& knobs_;
    Overlay& shapes_;
    Vec3 pivot_{0};
    Box bounds_;
    Mat3 axes_{1};
};

class KnobDrag : public Drag {
public:
    KnobDrag(Workspace& workspace, const Pointer& press, Knob knob)
        : Drag(workspace),
          knob_(std::move(knob)),
          start_(key_value_numbers(keys_of(map_, knob_.entity), class_of(map_, knob_.entity), knob_.key)),
          value_(start_),
          mover_(workspace, press, knob_.at, rail(press)),
          turner_(workspace, press, knob_.center, knob_.axis, knob_.at, angle_step) {}

    void update(const Pointer& pointer) override {
        if (const Vec3 next = follow(pointer); std::exchange(value_, next) == next) return;
        const auto set = [&](Properties& keys, const EntityClass& definition) {
            store_key(keys, definition, knob_.key, text());
        };
        document_.cancel_preview();
        Result<Step> step = change_keys_step(document_, std::array{knob_.entity}, set);
        refusal_ = step ? "" : step.error().message;
        if (step) show(value_ == start_ ? Step() : std::move(*step));
    }

    void draw(Overlay& overlay) const override {
        overlay.labels.push_back({knob_.at, knob_.key + "  " + text(), Ink::handle});
    }

    std::vector<Hint> hints() const override {
        if (knob_.kind == Knob::place) return Mover::hints();
        std::vector<Hint> all = {{"Space", "no snap"}, {"0-9", "exact value"}, {"Esc", "cancel"}};
        if (knob_.kind == Knob::direction) all.insert(all.begin(), {"X Y Z", "go along that axis instead"});
        return all;
    }

private:
    std::optional<Rail> rail(const Pointer& press) const {
        if (knob_.kind == Knob::length) return Rail{knob_.axis};
        const bool keeps_way =
            knob_.kind == Knob::direction && press.view.is_3d() && !press.keys.alt && start_ != Vec3(0);
        return keeps_way ? std::optional(Rail{glm::normalize(start_)}) : std::nullopt;
    }

    Vec3 follow(Pointer pointer) {
        if (knob_.kind == Knob::place) return tidy(start_ + mover_.follow(pointer, true));
        if (knob_.kind == Knob::direction) {
            pointer.keys.alt = false;
            const Vec3 by = mover_.follow(pointer);
            const Vec3 axis = pointer.axis_lock ? pointer.view.camera.workplane.axes[*pointer.axis_lock] : Vec3(0);
            return tidy(!pointer.typed.empty() ? by
                                               : by + (pointer.axis_lock ? axis * glm::dot(axis, start_) : start_));
        }
        pointer.axis_lock.reset();
        Vec3 value = start_;
        double& number = value[std::max(knob_.part, 0)];
        if (!pointer.typed.empty()) {
            number = pointer.typed[0];
        } else if (knob_.kind == Knob::angle) {
            number += turner_.follow(pointer);
        } else {
            // At least a step is left, since the knob could not be found again at nothing.
            const double length = number * knob_.scale + glm::dot(mover_.follow(pointer), knob_.axis);
            number = std::max(snapped(length, 0.125), std::min(number * knob_.scale, workspace_.snap_step(pointer))) /
                     knob_.scale;
        }
        number = std::clamp(number, knob_.low, knob_.high);
        return value;
    }

    std::string text() const {
        return knob_.kind == Knob::angle || (knob_.kind == Knob::length && knob_.part < 0) ? key_text({value_.x})
                                                                                           : key_text(value_);
    }

    Knob knob_;
    Vec3 start_, value_;
    Mover mover_;
    Turner turner_;
};

class GizmoTool : public HandleTool {
public:
    using HandleTool::HandleTool;

    void draw(Overlay& overlay, const View& view, double pixel) const override {
        knobs(view, overlay);
        HandleTool::draw(overlay, view, pixel);
    }
    std::vector<Hint> gestures() const override { return {}; }

private:
    std::vector<Knob> knobs(const View& view, Overlay& shapes) const {
        std::vector<Knob> all;
        if (document().selection().objects.size() > most_objects || workspace_.shift != Shift()) return all;
        const std::vector<NodeRef> entities = selected_entities(document().map(), document().selection());
        for (const NodeRef ref : entities.size() <= most_entities ? entities : std::vector<NodeRef>()) {
            const size_t first = all.size();
            Gizmos(document(), ref, view, all, shapes).add_all();
            for (Knob& knob : std::span(all).subspan(first)) knob.entity = ref;
        }
        return all;
    }

    std::vector<Handle> handles(const View& view, double pixel) const override {
        Overlay unused;
        shown_ = knobs(view, unused);
        std::vector<Handle> all;
        for (int id = 0; id < std::ssize(shown_); ++id) {
            // One that lies over the middle of its entity would take every drag that is meant to move that.
            const Knob& knob = shown_[id];
            const auto at = view.project(knob.at), middle = view.project(entity_pivot(document().map(), knob.entity));
            const bool covers = at && middle && glm::distance(*at, *middle) < 12 * pixel;
            const bool stands_aside = knob.kind == Knob::place || (knob.kind == Knob::direction && view.is_3d());
            if (!covers || stands_aside)
                all.push_back({id, Ink::handle,
                               knob.at + view.right() * (covers ? 22 * pixel * view.units_per_pixel(knob.at) : 0)});
        }
        return all;
    }

    std::unique_ptr<Drag> drag_handle(int id, const Vec3&, const Pointer& press) override {
        return std::make_unique<KnobDrag>(workspace_, press, shown_[id]);
    }

    std::vector<Hint> hints_for(int id) const override {
        std::vector<Hint> hints = {{"Drag", "set " + shown_[id].key}};
        if (shown_[id].kind == Knob::direction) hints.push_back({"Alt+drag", "sideways"});
        return hints;
    }

    mutable std::vector<Knob> shown_;  ///< Those of the last call to `handles`, by id.
};

}  // namespace

std::unique_ptr<Tool> make_gizmos(Workspace& workspace) {
    return std::make_unique<GizmoTool>(workspace);
}

}  // namespace trowel
