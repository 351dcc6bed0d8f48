#include "editor/tools/default_tool.h"

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <algorithm>

#include "editor/tools/face_drag.h"
#include "editor/tools/gizmos.h"
#include "editor/tools/snapping.h"
#include "editor/tools/transform_drags.h"
#include "editor/tools/transform_tools.h"
#include "engine/commands/selecting.h"
#include "engine/core/text.h"
#include "engine/geometry/transforms.h"

namespace trowel {
namespace {

constexpr size_t most_outlined_faces = 400;

template <class T>
std::vector<T> toggled(std::vector<T> items, const T& item) {
    if (std::erase(items, item) == 0) items.push_back(item);
    return items;
}

bool on_camera_wedge(const Pointer& pointer) {
    const std::optional<Vec2> at = pointer.view.project(pointer.view.camera.position);
    return !pointer.view.is_3d() && at && glm::distance(*at, pointer.at) < 10 * pointer.pixel;
}

void outline_face(Overlay& overlay, const Map& map, FaceRef ref, Ink ink) {
    const Polygons& shape = *map.node(ref.node).polygons();
    overlay.outline(shape.corners(shape.faces[ref.face]), ink);
}

void outline_object(Overlay& overlay, const Document& document, NodeRef object, const View& view) {
    const auto* brush = document.map().node(object).as<Brush>();
    if (!brush || brush->shape.faces.size() > most_outlined_faces)
        return overlay.box(document.scene().bounds(std::array{object}), Ink::hover);
    for (const Face& face : brush->shape.faces)
        if (glm::dot(brush->shape.area_normal(face), view.eye() - brush->shape.corner(face, 0)) > 0)
            overlay.outline(brush->shape.corners(face), Ink::hover);
}

/// Where a press would take hold of the selection. With Ctrl, an unselected object in front is what it means instead.
std::optional<Hit> hold_on_selection(const Workspace& workspace, const Pointer& pointer) {
    const std::optional<Hit> hit = workspace.selection_hit(pointer);
    if (!hit || !pointer.keys.ctrl || !pointer.view.is_3d()) return hit;
    return workspace.pickable_hit(pointer).value_or(*hit).distance < hit->distance - plane_tolerance ? std::nullopt
                                                                                                     : hit;
}

Vec3 nearest_axis(const Vec3& v) {
    return unit_axis(major_axis(v)) * std::copysign(1.0, v[major_axis(v)]);
}

Pointer with_shift_and_ctrl_swapped(Pointer pointer) {
    std::swap(pointer.keys.shift, pointer.keys.ctrl);
    return pointer;
}

/// In Hammer, Shift+drag on the selection duplicates it. That leaves Ctrl+drag for resizing.
bool swaps_drags(const Workspace& workspace, const Pointer& pointer) {
    return workspace.habits == Habits::hammer && workspace.selection_hit(pointer);
}

/// In Blender, Shift+click adds to the selection. That leaves Ctrl+click for faces.
Pointer as_click(const Workspace& workspace, const Pointer& pointer) {
    return workspace.habits == Habits::blender ? with_shift_and_ctrl_swapped(pointer) : pointer;
}

/// Whether a press in a 2D view may take Hammer's resize handles. They lie on the selection's bounds, and would leave
/// nowhere to take hold of a small or thin one, so the middle half of it always moves it.
bool may_resize(const Workspace& workspace, const Pointer& pointer) {
    if (pointer.view.is_3d() || pointer.keys != Modifiers()) return false;
    const Box& bounds = workspace.document->selection_bounds();
    const auto inside = [&](const Vec3& way) {
        const double half = glm::dot(bounds.size(), glm::abs(way)) / 2;
        return half - std::abs(glm::dot(pointer.ray().origin - bounds.center(), way)) >
               std::min(half / 2, pick_radius * pointer.pixel * pointer.view.units_per_pixel(bounds.center()));
    };
    return bounds.empty() || !inside(pointer.view.right()) || !inside(pointer.view.up());
}

/// Whether Ctrl+Shift+drag slides the selection over surfaces.
bool can_slide(const Document& document) {
    const std::vector<NodeRef>& objects = document.selection().objects;
    return !objects.empty() && std::ranges::all_of(objects, [&](NodeRef ref) {
        return document.map().kind(ref) == NodeKind::entity || document.map().kind(ref) == NodeKind::instance;
    });
}

}  // namespace

DefaultTool::DefaultTool(Workspace& workspace)
    : Tool(workspace), drawing_(workspace), gizmos_(make_gizmos(workspace)) {}

void DefaultTool::refresh() {
    in_use_ = true;
    gizmos_->refresh();
    if (workspace_.habits != Habits::hammer) return resize_handles_.reset();
    if (!resize_handles_) resize_handles_ = make_scale_tool(workspace_);
    resize_handles_->refresh();
}

void DefaultTool::leave() {
    in_use_ = false;
    resize_handles_.reset();
    drawing_.forget();
}

void DefaultTool::draw(Overlay& overlay, const View& view, double pixel) const {
    if (resize_handles_ && !view.is_3d()) resize_handles_->draw(overlay, view, pixel);
    gizmos_->draw(overlay, view, pixel);
}

std::unique_ptr<Drag> DefaultTool::start_drag(const Pointer& press) {
    if (std::unique_ptr<Drag> drag = in_use_ && !box_armed ? gizmos_->start_drag(press) : nullptr) return drag;
    if (resize_handles_ && !box_armed && may_resize(workspace_, press))
        if (std::unique_ptr<Drag> drag = resize_handles_->start_drag(press)) return drag;
    return choose_drag(swaps_drags(workspace_, press) ? with_shift_and_ctrl_swapped(press) : press);
}

std::vector<Hint> DefaultTool::hover(const Pointer& pointer, Overlay& overlay) const {
    if (in_use_ && !box_armed)
        if (std::vector<Hint> hints = gizmos_->hover(pointer, overlay); !hints.empty()) return hints;
    if (resize_handles_ && !box_armed && may_resize(workspace_, pointer))
        if (std::vector<Hint> hints = resize_handles_->hover(pointer, overlay); !hints.empty()) return hints;
    const bool swaps = swaps_drags(workspace_, pointer);
    std::vector<Hint> hints = choose_hints(swaps ? with_shift_and_ctrl_swapped(pointer) : pointer, overlay);
    for (auto& [gesture, effect] : hints) {
        if (swaps && (gesture == "Shift+drag" || gesture == "Ctrl+drag"))
            gesture = gesture == "Ctrl+drag" ? "Shift+drag" : "Ctrl+drag";
        if (workspace_.habits != Habits::blender) continue;
        if (gesture == "Shift+click") gesture = "Ctrl+click";
        if (gesture == "Click" && pointer.keys.shift != pointer.keys.ctrl)
            effect = pointer.keys.shift ? "toggle" : "select face";
    }
    if (workspace_.habits == Habits::blender && pointer.keys.shift && !pointer.keys.ctrl)
        std::erase_if(hints, [](const Hint& hint) { return hint.gesture.ends_with("ouble-click"); });
    return hints;
}

std::unique_ptr<Drag> DefaultTool::choose_drag(const Pointer& press) {
    const Selection& selection = workspace_.document->selection();
    if (std::exchange(box_armed, false)) return start_box_selecting(workspace_, press);
    if (on_camera_wedge(press)) return start_moving_camera(workspace_, press);
    if (press.keys.shift && press.keys.ctrl && can_slide(*workspace_.document)) return start_sliding(workspace_);
    if (press.keys.shift && !selection.objects.empty()) {
        if (const std::optional<FaceGrip> grip = find_face_grip(workspace_, press))
            return start_dragging_face(workspace_, press, *grip);
    } else if (press.keys.shift && press.keys.ctrl) {
        return start_paint_selecting(workspace_, press, true);
    }
    if (const std::optional<Hit> hit = hold_on_selection(workspace_, press))
        return start_moving(workspace_, press, hit->point, press.keys.ctrl);
    if (press.keys.ctrl && workspace_.pickable_hit(press)) return start_paint_selecting(workspace_, press, false);
    return selection.empty() && !press.keys.ctrl ? drawing_.start(press) : start_box_selecting(workspace_, press);
}

bool DefaultTool::click(const Pointer& pointer) {
    if (!in_use_ || !gizmos_->click(pointer)) select_at(as_click(workspace_, pointer));
    return true;
}

bool DefaultTool::double_click(const Pointer& pointer) {
    select_more_at(as_click(workspace_, pointer));
    return true;
}

void DefaultTool::select_at(const Pointer& pointer) {
    Document& document = *workspace_.document;
    const Selection& selection = document.selection();
    const std::optional<Hit> hit = workspace_.pickable_hit(pointer);
    if (pointer.keys.shift) return click_face(pointer, hit);
    if (!hit) return document.select(pointer.keys.ctrl ? selection : selection.none());
    const NodeRef object = object_of(document.map(), hit->node, selection.open_group);
    document.select(selection.of_objects(pointer.keys.ctrl ? toggled(selection.objects, object) : std::vector{object}));
}

void DefaultTool::click_face(const Pointer& pointer, const std::optional<Hit>& hit) {
    Document& document = *workspace_.document;
    if (!hit || !hit->face) return;
    const FaceRef face{hit->node, *hit->face};
    document.select(document.selection().of_faces(pointer.keys.ctrl ? toggled(document.selection().faces, face)
                                                                    : std::vector{face}));
    if (document.selection().has(face))
        document.options.material = document.map().node(face.node).polygons()->faces[face.face].material;
}

void DefaultTool::double_click_face(const Pointer& pointer, const Hit& hit) {
    Document& document = *workspace_.document;
    std::vector<FaceRef> faces = pointer.keys.alt
                                     ? coplanar_surface(document.scene(), {hit.node, *hit.face}, document.editable())
                                     : affected_faces(document.map(), {.objects = {hit.node}});
    if (pointer.keys.ctrl) std::ranges::copy(document.selection().faces, std::back_inserter(faces));
    document.select(document.selection().of_faces(std::move(faces)));
}

void DefaultTool::select_more_at(const Pointer& pointer) {
    Document& document = *workspace_.document;
    const Map& map = document.map();
    const Selection& selection = document.selection();
    const std::optional<Hit> hit = workspace_.pickable_hit(pointer);
    if (pointer.keys.shift) return hit && hit->face ? double_click_face(pointer, *hit) : void();
    if (!hit)
        return pointer.keys.ctrl ? void() : document.select({.open_group = group_around(map, selection.open_group)});
    if (const NodeRef object = object_of(map, hit->node, selection.open_group); map.kind(object) == NodeKind::group)
        return pointer.keys.ctrl ? select_at(pointer) : document.select({.open_group = object});
    std::vector<NodeRef> brushes = entity_brushes(document, hit->node);
    if (brushes.empty()) return select_at(pointer);
    if (pointer.keys.ctrl) std::ranges::copy(selection.objects, std::back_inserter(brushes));
    document.select(selection.of_objects(std::move(brushes)));
}

bool DefaultTool::wheel(const Pointer& pointer, int steps) {
    Document& document = *workspace_.document;
    const Selection& selection = document.selection();
    std::vector<NodeRef> stack;
    for (const Hit& hit : workspace_.pickable_hits(pointer)) {
        const NodeRef object = object_of(document.map(), hit.node, selection.open_group);
        if (std::ranges::find(stack, object) == stack.end()) stack.push_back(object);
    }
    if (stack.empty()) return true;
    const auto current = std::ranges::find_if(stack, [&](NodeRef ref) { return selection.has(ref); });
    const ptrdiff_t next =
        current == stack.end() ? 0 : std::clamp<ptrdiff_t>(current - stack.begin() + steps, 0, std::ssize(stack) - 1);
    document.select(selection.of_objects({stack[next]}));
    workspace_.say(fmt::format("{} of {}", next + 1, stack.size()));
    return true;
}

std::vector<Hint> DefaultTool::choose_hints(const Pointer& pointer, Overlay& overlay) const {
    const Document& document = *workspace_.document;
    const Selection& selection = document.selection();
    if (box_armed) return {{"Drag", "box select"}, {"Esc", "cancel"}};
    if (on_camera_wedge(pointer)) return {{"Drag", "move the 3D camera"}};
    const std::optional<Hit> hit = workspace_.pickable_hit(pointer);
    if (pointer.keys.shift && pointer.keys.ctrl && can_slide(document)) return {{"Drag", "slide over surfaces"}};
    if (pointer.keys.shift) {
        if (const std::optional<FaceGrip> grip = find_face_grip(workspace_, pointer)) {
            const std::vector<FaceRef> faces =
                coincident_faces(document, grip->face, !pointer.keys.ctrl && !pointer.keys.alt);
            for (const FaceRef& face : std::span(faces).first(std::min(faces.size(), most_outlined_faces)))
                outline_face(overlay, document.map(), face, Ink::handle);
            return {{"Drag", "resize"},
                    {"Ctrl+drag", "extrude or split"},
                    {"Ctrl+Alt+drag", "prism"},
                    {"Alt+drag", "tilt sides"},
                    {"Click", "select face"}};
        }
        if (hit && hit->face) outline_face(overlay, document.map(), {hit->node, *hit->face}, Ink::hover);
        return {{"Click", "select face"},
                {"Ctrl+click", "toggle face"},
                {"Double-click", "all faces"},
                {"Alt+double-click", "whole surface"}};
    }
    if (hit && !selection.covers(document.map(), hit->node))
        outline_object(overlay, document, object_of(document.map(), hit->node, selection.open_group), pointer.view);
    if (hold_on_selection(workspace_, pointer)) {
        if (in_use_) add_guides(overlay, workspace_);
        return {{"Drag", "move"},
                {"Alt+drag", "lift"},
                {"Ctrl+drag", "duplicate"},
                can_slide(document) ? Hint{"Ctrl+Shift+drag", "slide"} : Hint{"Shift+drag", "resize"},
                {"Ctrl+wheel", "drill"}};
    }
    if (pointer.keys.ctrl)
        return {{"Click", "toggle"}, {"Drag", hit ? "paint select" : "box select"}, {"Wheel", "drill"}};
    const Hint camera = pointer.view.is_3d() ? Hint{"Right-drag, WASD", "look, fly"} : Hint{"Right-drag", "pan"};
    if (!selection.empty()) return {{"Click", "select"}, {"Drag", "box select"}, {"Esc", "deselect"}, camera};
    overlay.dots.push_back({footing_under(workspace_, pointer).corner(workspace_.snap_step(pointer)), Ink::handle});
    return {{"Drag", "draw " + fold_case(drawing_.shape_name())},
            {"Click", "select"},
            {"Shift+click", "select face"},
            camera};
}

std::vector<Hint> DefaultTool::gestures() const {
    const bool is_blender = workspace_.habits == Habits::blender, is_hammer = workspace_.habits == Habits::hammer;
    const std::string toggles = is_blender ? "Shift" : "Ctrl", faces = is_blender ? "Ctrl" : "Shift";
    const std::string copies = is_hammer ? "Shift" : "Ctrl", resizes = is_hammer ? "Ctrl" : "Shift";
    return {{"Click", "Select an object. " + toggles + " toggles it."},
            {faces + "+click", "Select a face. " + toggles + " toggles it."},
            {"Double-click", "Open a group, or select an entity's brushes. With " + faces + ", all faces of a brush."},
            {"Ctrl+wheel", "Step the selection through what lies under the pointer."},
            {"Drag, nothing selected", "Draw the shape. Alt sets its height, and Shift keeps it square."},
            {"Drag the selection", "Move it. Alt lifts it, and " + copies + " moves a copy."},
            {"Drag off the selection", "Select with a box: rightward what is enclosed, leftward what is touched."},
            {resizes + "+drag", "Resize by a face. " + copies + " extrudes or splits, and Alt tilts the sides."},
            {"Ctrl+Shift+drag", "With only entities selected, slide them over surfaces."},
            {"In a drag: X, Y, Z", "Lock to that axis."},
            {"In a drag: V, Space", "Snap to corners and edges; do not snap at all."},
            {"In a drag: a number", "An exact value. Tab goes to the next axis, and Enter ends the drag."}};
}

Vec3 placement_under(const Workspace& workspace, const Pointer& pointer, const Box& bounds) {
    return placement_on(footing_under(workspace, pointer), workspace, pointer, bounds);
}

Vec3 placement_on(const Footing& footing, const Workspace& workspace, const Pointer& pointer, const Box& bounds) {
    const Mat3& axes = footing.workplane.axes;
    const double step = workspace.snap_step(pointer);
    Vec3 by = snapped((footing.point - bounds.center()) * axes, step);
    if (!pointer.view.is_3d())
        return tidy(axes * (by * (Vec3(1) - unit_axis(major_axis(pointer.view.forward() * axes)))));
    const Vec3 normal = footing.normal * axes;
    const Box local = transformed(bounds, {glm::transpose(axes)});
    const int axis = major_axis(normal);
    by[axis] = (footing.point * axes)[axis] - (normal[axis] > 0 ? local.min : local.max)[axis];
    // It rests on a square surface even if that is off the grid.
    if (std::abs(normal[axis]) < 1 - 1e-9) by[axis] = snapped(by[axis], step);
    return tidy(axes * by);
}

Vec3 nudge_direction(const View& view, const Vec3& key) {
    if (!view.is_3d()) return view.right() * key.x + view.up() * key.y - view.forward() * key.z;
    const Mat3& axes = view.camera.workplane.axes;
    const Vec3 level = view.right() * axes * Vec3(1, 0, 1), right = axes * nearest_axis(level), up = axes[up_axis];
    return right * key.x + glm::cross(up, right) * key.y + up * key.z;
}

}  // namespace trowel
