#include "editor/tools/decal_tool.h"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "editor/tools/mover.h"
#include "editor/tools/snapping.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

constexpr double turn_handle_pixels = 28;

struct Decal {
    NodeRef ref;
    DecalFrame frame;
};

/// A corner or the middle of a side, at -1 to 1 each way. The middle stands for the handle that turns.
using Handle = Vec2;
constexpr Handle turning(0, 0);
constexpr std::array<Handle, 9> handles = {
    {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, turning, {0, -1}, {1, 0}, {0, 1}, {-1, 0}}};

Vec3 place_of(const Handle& handle, const DecalFrame& frame, const View& view, double pixel) {
    if (handle != turning) return frame.point(handle);
    return frame.point({0, 1}) + frame.up * turn_handle_pixels * pixel * view.units_per_pixel(frame.center);
}

std::optional<Decal> as_decal(const Map& map, NodeRef ref) {
    const std::optional<DecalFrame> frame = decal_frame(map.node(ref));
    return frame ? std::optional(Decal{ref, *frame}) : std::nullopt;
}

std::optional<Decal> selected_decal(const Document& document) {
    const std::vector<NodeRef>& objects = document.selection().objects;
    return objects.size() == 1 ? as_decal(document.map(), objects[0]) : std::nullopt;
}

/// Not one in a closed group, which is picked as a whole.
std::optional<Decal> decal_under(const Workspace& workspace, const Pointer& pointer) {
    const Document& document = *workspace.document;
    const std::optional<Hit> hit = workspace.pickable_hit(pointer);
    if (!hit || object_of(document.map(), hit->node, document.selection().open_group) != hit->node) return std::nullopt;
    return as_decal(document.map(), hit->node);
}

std::optional<Handle> decal_handle_under(const Pointer& pointer, const std::optional<Decal>& decal) {
    if (!decal) return std::nullopt;
    std::optional<Handle> nearest;
    // The middle of a decal that is small on screen is left for sliding it.
    double least = std::min(pick_radius, pixels_from(pointer, decal->frame.center));
    for (const Handle& handle : handles) {
        const double pixels = pixels_from(pointer, place_of(handle, decal->frame, pointer.view, pointer.pixel));
        if (pixels >= least) continue;
        least = pixels;
        nearest = handle;
    }
    return nearest;
}

std::optional<Hit> wall_under(const Workspace& workspace, const Pointer& pointer) {
    const Map& map = workspace.document->map();
    return workspace.document->picker().nearest(pointer.ray(), [&](NodeRef ref) {
        const auto* mesh = map.node(ref).as<Mesh>();
        return is_visible(map, ref) && !(mesh && mesh->decal) && map.kind(ref) != NodeKind::entity;
    });
}

class DecalDrag : public Drag {
public:
    DecalDrag(Workspace& workspace, const Decal& decal, std::string label)
        : Drag(workspace), decal_(decal), shown_(decal.frame), label_(std::move(label)) {}

protected:
    void fit(const DecalFrame& frame) {
        Result<Step> step = fit_decal_step(map_, decal_.ref, frame);
        refusal_ = step ? "" : step.error().message;
        if (!step) return;
        shown_ = frame;
        step->label = label_;
        step->selection = selection_.of_objects({decal_.ref});
        show(std::move(*step));
    }

    /// In map units from its centre, along its right and up.
    std::optional<Vec2> on_decal(const Pointer& pointer) const {
        const DecalFrame& frame = decal_.frame;
        const std::optional<Vec3> point = pointer.ray().hit(Plane::through(frame.center, frame.normal()));
        if (!point) return std::nullopt;
        return Vec2(glm::dot(*point - frame.center, frame.right), glm::dot(*point - frame.center, frame.up));
    }

    const Decal decal_;
    DecalFrame shown_;

private:
    std::string label_;
};

class DecalSlideDrag : public DecalDrag {
public:
    DecalSlideDrag(Workspace& workspace, const Decal& decal, const Pointer& press)
        : DecalDrag(workspace, decal, "Move Decal"),
          grip_(on_decal(press).value_or(Vec2(0)) * 2.0 / decal.frame.size),
          mover_(workspace, press, decal.frame.point(grip_), Rail{decal.frame.normal(), true}) {}

    void update(const Pointer& pointer) override {
        DecalFrame frame = decal_.frame;
        const Plane own = Plane::through(frame.center, frame.normal());
        const Vec3 by = mover_.follow(pointer);
        const bool roams = pointer.view.is_3d() && !pointer.axis_lock && pointer.typed.empty();
        const std::optional<Hit> wall = roams ? wall_under(workspace_, pointer) : std::nullopt;
        // Another editor may have left a small gap between a decal and its wall.
        if (wall && (std::abs(own.distance(wall->point)) > 1 || std::abs(glm::dot(wall->normal, own.normal)) < 0.999)) {
            slid_.reset();
            return fit(carried_to(*wall, pointer));
        }
        slid_ = by - own.normal * glm::dot(by, own.normal);
        frame.center += *slid_;
        fit(frame);
    }
    void draw(Overlay& overlay) const override {
        if (slid_) mover_.draw(overlay, *slid_);
    }
    std::vector<Hint> hints() const override {
        return {{"X Y Z", "lock axis"}, {"Space", "no snap"}, {"0-9", "exact"}, {"Esc", "cancel"}};
    }

private:
    /// As far from upright as it was.
    DecalFrame carried_to(const Hit& wall, const Pointer& pointer) const {
        const DecalFrame& old = decal_.frame;
        const DecalFrame upright = DecalFrame::on(old.center, old.normal(), old.size, pointer.view.right());
        DecalFrame frame =
            DecalFrame::on(wall.point, wall.normal, old.size, pointer.view.right())
                .turned(glm::degrees(std::atan2(glm::dot(old.right, upright.up), glm::dot(old.right, upright.right))));
        frame.center =
            snapped_on(Plane::through(wall.point, wall.normal), frame.point(-grip_), workspace_.snap_step(pointer));
        return frame;
    }

    Vec2 grip_;
    Mover mover_;
    std::optional<Vec3> slid_;
};

class SizeDrag : public DecalDrag {
public:
    SizeDrag(Workspace& workspace, const Decal& decal, const Pointer& press, const Handle& handle)
        : DecalDrag(workspace, decal, "Size Decal"), handle_(handle), pressed_(on_decal(press)) {}

    void update(const Pointer& pointer) override {
        const std::optional<Vec2> at = on_decal(pointer);
        if (!at || !pressed_) return;
        const Vec2 old = decal_.frame.size;
        const double step = workspace_.snap_step(pointer);
        const Vec2 wanted = old + (*at - *pressed_) * handle_ * (pointer.keys.alt ? 2.0 : 1.0);
        DecalFrame frame = decal_.frame;
        size_t typed = 0;
        for (int axis = 0; axis < 2; ++axis) {
            if (handle_[axis] == 0) continue;
            frame.size[axis] = std::max(snapped(wanted[axis], step), std::min(step, old[axis]));
            if (typed < pointer.typed.size()) frame.size[axis] = pointer.typed[typed++];
        }
        if (handle_.x * handle_.y != 0 && !pointer.keys.shift && typed < 2) {
            const int leading = typed == 0 && wanted.y / old.y > wanted.x / old.x;
            frame.size = old * (frame.size[leading] / old[leading]);
        }
        if (!pointer.keys.alt) frame.center += decal_.frame.point(-handle_) - frame.point(-handle_);
        fit(frame);
    }
    void draw(Overlay& overlay) const override {
        overlay.labels.push_back(
            {shown_.point(handle_),
             fmt::format("{} × {}", workspace_.length_text(shown_.size.x), workspace_.length_text(shown_.size.y)),
             Ink::handle});
    }
    std::vector<Hint> hints() const override {
        return {{"Shift", "any proportions"},
                {"Alt", "from the centre"},
                {"Space", "no snap"},
                {"0-9", "exact"},
                {"Esc", "cancel"}};
    }

private:
    Handle handle_;
    std::optional<Vec2> pressed_;
};

class TurnDrag : public DecalDrag {
public:
    TurnDrag(Workspace& workspace, const Decal& decal) : DecalDrag(workspace, decal, "Turn Decal") {}

    void update(const Pointer& pointer) override {
        const double step = document_.options.snap && !pointer.unsnapped ? 15 : 0.1;
        if (const std::optional<Vec2> at = on_decal(pointer))
            degrees_ = snapped(glm::degrees(std::atan2(-at->x, at->y)), step);
        if (!pointer.typed.empty()) degrees_ = std::remainder(pointer.typed[0], 360);
        fit(decal_.frame.turned(degrees_));
    }
    void draw(Overlay& overlay) const override {
        const DecalFrame& start = decal_.frame;
        overlay.arc(start.center, start.normal(), start.point({0, 1}) - start.center, degrees_, Ink::handle);
        overlay.labels.push_back({start.center, short_number(degrees_, 1) + "°", Ink::handle});
    }
    std::vector<Hint> hints() const override { return {{"Space", "no snap"}, {"0-9", "exact"}, {"Esc", "cancel"}}; }

private:
    double degrees_ = 0;
};

}  // namespace

std::optional<DecalSite> decal_site(const Workspace& workspace, const Pointer& pointer, const Vec2& tile) {
    const std::optional<Hit> wall = wall_under(workspace, pointer);
    if (!wall) return std::nullopt;
    const Vec3 center =
        snapped_on(Plane::through(wall->point, wall->normal), wall->point, workspace.snap_step(pointer));
    return DecalSite{
        DecalFrame::on(center, wall->normal, decal_size(workspace.document->project(), tile), pointer.view.right()),
        wall->node};
}

std::optional<DecalSite> DecalTool::site_for(const Pointer& pointer) const {
    // With something selected, a click beside it is meant to let go of it.
    if (!pointer.keys.ctrl && (!document().selection().empty() || decal_under(workspace_, pointer)))
        return std::nullopt;
    return decal_site(workspace_, pointer, tile_of_(document().options.material));
}

std::unique_ptr<Drag> DecalTool::start_drag(const Pointer& press) {
    const std::optional<Decal> selected = selected_decal(document());
    if (const std::optional<Handle> handle = decal_handle_under(press, selected)) {
        if (*handle == turning) return std::make_unique<TurnDrag>(workspace_, *selected);
        return std::make_unique<SizeDrag>(workspace_, *selected, press, *handle);
    }
    if (const std::optional<Decal> held = decal_under(workspace_, press))
        return std::make_unique<DecalSlideDrag>(workspace_, *held, press);
    return start_box_selecting(workspace_, press);
}

bool DecalTool::click(const Pointer& pointer) {
    if (pointer.keys.shift) return false;
    if (decal_handle_under(pointer, selected_decal(document()))) return true;
    if (const std::optional<DecalSite> site = site_for(pointer)) {
        workspace_.report(
            commit(document(), add_decal_step(document(), document().options.material, site->frame, site->wall)));
    } else if (const std::optional<Decal> decal = decal_under(workspace_, pointer)) {
        document().select(document().selection().of_objects({decal->ref}));
    } else {
        document().select(document().selection().none());
    }
    return true;
}

void DecalTool::draw(Overlay& overlay, const View& view, double pixel) const {
    const std::optional<Decal> decal = selected_decal(document());
    if (!decal || std::abs(glm::dot(decal->frame.normal(), glm::normalize(view.eye() - decal->frame.center))) < 0.02)
        return;
    overlay.lines.push_back({decal->frame.point({0, 1}), place_of(turning, decal->frame, view, pixel), Ink::hover});
    for (const Handle& handle : handles)
        overlay.dots.push_back(
            {place_of(handle, decal->frame, view, pixel), handle == turning ? Ink::ghost : Ink::handle, 4});
}

std::vector<Hint> DecalTool::hover(const Pointer& pointer, Overlay& overlay) const {
    const std::optional<Decal> selected = selected_decal(document());
    if (const std::optional<Handle> handle = decal_handle_under(pointer, selected)) {
        overlay.dots.push_back({place_of(*handle, selected->frame, pointer.view, pointer.pixel), Ink::hot, 5});
        return {{"Drag", *handle == turning ? "turn" : "size"}};
    }
    if (const std::optional<DecalSite> site = site_for(pointer)) {
        overlay.outline(site->frame.corners(), Ink::ghost);
        return {{"Click", "add a decal of " + document().options.material.str()}};
    }
    if (const std::optional<Decal> decal = decal_under(workspace_, pointer)) {
        overlay.outline(decal->frame.corners(), Ink::hover);
        return {{"Drag", "slide over the walls"}, {"Click", "select"}, {"Ctrl+click", "add another"}};
    }
    return {{"Click", "deselect"}, {"Ctrl+click", "add a decal"}, {"Drag", "box select"}};
}

std::vector<Hint> DecalTool::gestures() const {
    return {{"Click a wall", "Add a decal of the current material. With something selected, hold Ctrl."},
            {"Drag a decal", "Slide it along its wall, or onto another."},
            {"Drag a corner or side", "Size it. Shift frees a corner's proportions, and Alt keeps the centre."},
            {"Drag the handle above it", "Turn it."}};
}

}  // namespace trowel
