#include "editor/tools/clip_tool.h"

#include <algorithm>

#include "editor/tools/snapping.h"
#include "engine/commands/recutting.h"
#include "engine/geometry/split.h"
#include "engine/modelling/operations.h"
#include "engine/modelling/planar.h"

namespace trowel {
namespace {

/// Past this many brushes only the cut is drawn, and only on so many of them.
constexpr size_t most_previewed = 1000;
/// The same for the faces of the meshes.
constexpr size_t most_previewed_faces = 10000;

/// Three corners that lie well apart, in the face's own order.
std::vector<Spot> spots_on(const Polygons& shape, const Face& face, const Vec3& normal) {
    const std::vector<Vec3> corners = shape.corners(face);
    const Vec3& first = corners[0];
    const auto second = std::ranges::max_element(corners, {}, [&](const Vec3& at) { return glm::distance(at, first); });
    const auto third = std::ranges::max_element(
        corners, {}, [&](const Vec3& at) { return glm::length(glm::cross(*second - first, at - first)); });
    return {{first, normal}, {*std::min(second, third), normal}, {*std::max(second, third), normal}};
}

/// Adds the line in which `plane` crosses each face.
void trace_cut(const Polygons& mesh, const Plane& plane, std::vector<std::vector<Vec3>>& cuts) {
    for (const Face& face : mesh.faces) {
        const auto is_behind = [&](uint32_t vertex) { return plane.distance(mesh.vertices[vertex]) <= 0; };
        if (std::ranges::all_of(mesh.indices_of(face), is_behind) ||
            std::ranges::none_of(mesh.indices_of(face), is_behind))
            continue;
        std::vector<Vec3> line = clip_outline(mesh.corners(face), plane);
        std::erase_if(line, [&](const Vec3& point) { return plane.distance(point) < -weld_tolerance; });
        if (line.size() == 2) cuts.push_back(std::move(line));
    }
}

/// What is in front of `plane`, with convex faces, as overlays need them.
Polygons ghost_of(const Polygons& shape, const Plane& plane) {
    const Result<Remeshed> half = clip_mesh(Topology(shape), plane.flipped());
    if (!half) return {};
    const Topology mesh(half->shape);
    Components concave;
    for (const uint32_t face : mesh.faces())
        if (!is_convex(mesh.shape, mesh.shape.faces[face], mesh.normal(face))) concave.faces.push_back(face);
    const Result<Remeshed> split = triangulate_faces(mesh, concave);
    return (split ? split : half)->shape;
}

}  // namespace

bool ClipTool::declines(const Pointer& pointer) const {
    return selected_.empty() || pointer.keys.ctrl || pointer.keys.shift;
}

bool ClipTool::owns_preview() const {
    return document().previewing() && document().map_revision() == shown_revision_;
}

void ClipTool::drop_preview() {
    if (owns_preview()) document().cancel_preview();
}

void ClipTool::hold_preview(bool held) {
    held_ = held;
    if (held) drop_preview();
}

void ClipTool::read_selection() {
    state_ = document().state();
    selected_ = document().selection().objects;
    brushes_.clear();
    mesh_faces_ = 0;
    bounds_ = selected_.empty() ? workspace_.last_selection : document().selection_bounds();
    Map alone = new_map();
    Edit edit;
    for (const Recut& shape : selected_shapes(document().map(), document().selection())) {
        const NodePtr& node = document().map().shared(shape.ref);
        if (!node->as<Mesh>() && obstacle_to_cutting(*node) != Obstacle::none) continue;
        if (node->as<Mesh>()) mesh_faces_ += node->polygons()->faces.size();
        const auto ref = static_cast<NodeRef>(alone.next_ref() + brushes_.size());
        edit.changes.push_back({.ref = ref, .node = node, .parent = alone.first_child(root)});
        brushes_.push_back(node);
    }
    alone.apply(std::move(edit));
    uncut_.document = std::make_unique<Document>(std::move(alone));
    stale_ = true;
}

void ClipTool::refresh() {
    // Whatever changes the document ends the preview, so while there is one there is nothing new.
    if (document().previewing()) return;
    if (state_ != document().state() || selected_ != document().selection().objects) read_selection();
    if (std::exchange(stale_, false)) {
        kept_ = {};
        cuts_.clear();
        discarded_.clear();
        const std::optional<Plane> plane = plane_of(points_);
        if (plane) sketch(*plane, cuts_, discarded_);
        if (!discarded_.empty() && brushes_.size() <= most_previewed && mesh_faces_ <= most_previewed_faces) {
            kept_ = clip_step(document().map(), document().selection(), *plane, static_cast<Keep>(keep_));
            Map after = document().map();
            after.apply(kept_.edit);
            kept_.selection = pruned(after, *kept_.selection);
        }
    }
    if (held_ || kept_.edit.empty()) return;
    document().preview(kept_);
    shown_revision_ = document().map_revision();
}

void ClipTool::sketch(const Plane& plane, std::vector<std::vector<Vec3>>& cuts,
                      std::vector<Polygons>& discarded) const {
    const Keep keep = static_cast<Keep>(keep_);
    const Plane outward = keep == Keep::front ? plane.flipped() : plane;
    for (const NodePtr& brush : brushes_) {
        if (cuts.size() >= most_previewed) break;
        const bool shows_rest = keep != Keep::both && discarded.size() < most_previewed;
        if (brush->as<Mesh>()) {
            trace_cut(*brush->polygons(), outward, cuts);
            if (shows_rest && mesh_faces_ <= most_previewed_faces &&
                side_of(*brush->polygons(), outward) != Where::back)
                discarded.push_back(ghost_of(*brush->polygons(), outward));
            continue;
        }
        Result<Halves> halves = split_brush(*brush->polygons(), {outward, Half::rough, Half::dropped});
        if (!halves || halves->where == Where::back) continue;
        if (halves->where == Where::both) cuts.push_back(halves->front.corners(halves->front.faces.back()));
        if (shows_rest) discarded.push_back(halves->where == Where::both ? halves->front : *brush->polygons());
    }
}

void ClipTool::place(std::vector<Spot> points) {
    points_ = std::move(points);
    stale_ = true;
    drop_preview();
    refresh();
}

Vec3 ClipTool::depth_of_cut(const Spot& first, const Spot& second) const {
    for (const Spot* spot : {&second, &first})
        if (spot->view != ViewKind::perspective) return spot->normal;
    // A point that snapped to an edge lies on two faces, and the pointer may have been over either.
    const Vec3 along = second.at - first.at, seen = first.normal + second.normal;
    std::optional<Vec3> shared;
    for (const NodePtr& brush : brushes_) {
        if (!brush->bounds.grown(1).touches({first.at, first.at})) continue;
        for (const Face& face : brush->polygons()->faces) {
            const std::optional<Plane> plane = brush->polygons()->plane(face);
            const auto holds = [&](const Vec3& point) {
                return std::abs(plane->distance(point)) < flatness_tolerance &&
                       brush->bounds.grown(1).touches({point, point});
            };
            if (plane && holds(first.at) && holds(second.at) &&
                (!shared || glm::dot(plane->normal, seen) > glm::dot(*shared, seen)))
                shared = plane->normal;
        }
    }
    const bool first_is_squarer = std::abs(glm::dot(first.normal, along)) <= std::abs(glm::dot(second.normal, along));
    return shared.value_or(first_is_squarer ? first.normal : second.normal);
}

std::optional<Plane> ClipTool::plane_of(std::span<const Spot> points) const {
    if (points.size() < 2) return std::nullopt;
    const Vec3 along = points[1].at - points[0].at;
    const Vec3 across = points.size() == 3 ? points[2].at - points[0].at : depth_of_cut(points[0], points[1]);
    const Vec3 normal = glm::cross(along, across);
    if (glm::length(normal) <= 1e-6 * (1 + glm::length(along) * glm::length(across))) return std::nullopt;
    return Plane::through(points[0].at, normal / glm::length(normal));
}

const Workspace& ClipTool::under(const Pointer& pointer) const {
    uncut_.document->options = document().options;
    if (const std::optional<Hit> own = uncut_.visible_hit(pointer); own && pointer.view.is_3d()) {
        const std::optional<Hit> shown = workspace_.visible_hit(pointer);
        return !shown || own->distance < shown->distance + flatness_tolerance ? uncut_ : workspace_;
    }
    return !pointer.unsnapped && geometry_point_near(uncut_, pointer, uncut_.document->editable()) ? uncut_
                                                                                                   : workspace_;
}

std::vector<Spot> ClipTool::with(const Spot& next) const {
    // A third point in the same 2D view could only give a plane that faces the user.
    const bool is_flat = next.view != ViewKind::perspective && std::ranges::count(points_, next.view, &Spot::view) == 2;
    std::vector<Spot> points = points_.size() == 3 || is_flat ? std::vector<Spot>() : points_;
    points.push_back(next);
    return points;
}

std::unique_ptr<Drag> ClipTool::start_drag(const Pointer& press) {
    if (declines(press)) return nullptr;
    const std::optional<size_t> taken = spot_near(points_, press);
    const std::vector<Spot> start = taken ? points_ : std::vector(2, spot_at(press));
    const auto follow = [this, start, index = taken.value_or(1)](const Pointer& pointer) -> Status {
        std::vector<Spot> points = start;
        points[index] = dragged_to(start[index], spot_at(pointer));
        if (points.size() > 1 && !plane_of(points)) return refresh(), Error{"The points give no plane there."};
        if (std::ranges::equal(points, points_, {}, &Spot::at, &Spot::at)) return refresh(), Status();
        return place(std::move(points)), Status();
    };
    const auto cancel = [this, before = points_] {
        points_ = before;
        stale_ = true;
    };
    return std::make_unique<ToolDrag>(workspace_,
                                      ToolDrag::Parts{follow, cancel, {{"Space", "no snap"}, {"Esc", "cancel"}}});
}

bool ClipTool::click(const Pointer& pointer) {
    if (declines(pointer)) return drop_preview(), false;
    if (spot_near(points_, pointer)) return true;
    std::vector<Spot> points = with(spot_at(pointer));
    if (points.size() > 1 && !plane_of(points)) {
        workspace_.say("That point gives no plane with the others.", true);
    } else {
        place(std::move(points));
    }
    return true;
}

bool ClipTool::double_click(const Pointer& pointer) {
    drop_preview();
    if (declines(pointer)) return false;
    const std::optional<Hit> hit = workspace_.visible_hit(pointer);
    if (!hit || !hit->face) return true;
    const Polygons& shape = *document().map().node(hit->node).polygons();
    place(spots_on(shape, shape.faces[*hit->face], hit->normal));
    return true;
}

bool ClipTool::right_click(const Pointer&) {
    drop_preview();
    return false;
}

bool ClipTool::wheel(const Pointer&, int) {
    drop_preview();
    return false;
}

bool ClipTool::back() {
    return static_cast<bool>(remove_last());
}

Status ClipTool::remove_last() {
    if (points_.empty()) return Error{"There is no clip point to remove."};
    place({points_.begin(), points_.end() - 1});
    return {};
}

void ClipTool::cycle_side() {
    keep_ = (keep_ + 1) % 3;
    option_changed();
}

Status ClipTool::apply() {
    drop_preview();
    if (document().selection().objects.empty()) return Error{"Select the brushes or meshes to cut first."};
    const std::optional<Plane> plane = plane_of(points_);
    if (!plane) return Error{"Place two or three points first."};
    Step step = clip_step(document().map(), document().selection(), *plane, static_cast<Keep>(keep_));
    if (step.edit.empty()) return Error{step.remark};
    document().commit(std::move(step));
    place({});
    return {};
}

void ClipTool::draw(Overlay& overlay, const View& view, double pixel) const {
    for (const Polygons& brush : discarded_) draw_ghost(overlay, brush, view);
    for (const std::vector<Vec3>& cut : cuts_) {
        if (static_cast<Keep>(keep_) == Keep::both && cut.size() > 2) overlay.patches.push_back({cut, Ink::handle});
        overlay.outline(cut, Ink::handle);
    }
    std::vector<Vec3> corners;
    for (const Spot& point : points_) {
        corners.push_back(point.at);
        overlay.dots.push_back({point.at, Ink::chosen, 4});
    }
    const std::optional<Plane> plane = plane_of(points_);
    if (!plane) return;
    overlay.outline(corners, Ink::chosen);
    const Vec3 middle = (corners[0] + corners[1]) / 2.0;
    const Vec3 tick = plane->normal * (18 * pixel * view.units_per_pixel(middle));
    if (static_cast<Keep>(keep_) != Keep::back) overlay.lines.push_back({middle, middle + tick, Ink::chosen});
    if (static_cast<Keep>(keep_) != Keep::front) overlay.lines.push_back({middle, middle - tick, Ink::chosen});
}

std::vector<Hint> ClipTool::hover(const Pointer& pointer, Overlay& overlay) const {
    if (selected_.empty() && pointer.keys == Modifiers()) return {{"Click", "select a brush to cut"}, {"Esc", "leave"}};
    if (declines(pointer)) return {};
    std::vector<Hint> hints;
    if (plane_of(points_)) hints = {{"Enter", "cut"}, {"Ctrl+Enter", "side to keep"}};
    if (const std::optional<size_t> index = spot_near(points_, pointer)) {
        overlay.dots.push_back({points_[*index].at, Ink::hot, 5});
        hints.push_back({"Drag", "move the point"});
    } else {
        const std::vector<Spot> next = with(spot_at(pointer));
        overlay.dots.push_back({next.back().at, Ink::handle});
        if (const std::optional<Plane> plane = next.size() == 2 ? plane_of(next) : std::nullopt) {
            overlay.lines.push_back({next[0].at, next[1].at, Ink::hover});
            std::vector<std::vector<Vec3>> cuts;
            std::vector<Polygons> discarded;
            sketch(*plane, cuts, discarded);
            for (const std::vector<Vec3>& cut : cuts) overlay.outline(cut, Ink::hover);
        }
        hints.push_back({"Click", next.size() > points_.size() ? "place a point" : "start again"});
        hints.push_back({"Drag", "draw a line"});
    }
    hints.push_back(points_.empty() ? Hint{"Double-click", "use a face's plane"} : Hint{"Delete", "last point"});
    return hints;
}

std::vector<Hint> ClipTool::gestures() const {
    return {{"Click", "Place a point. Two cut square to their face, or along a 2D view; three give any plane."},
            {"Drag", "Draw two points at once, or move a point."},
            {"Double-click", "Use a face's plane."},
            {"Ctrl+Enter", "Keep the front, both sides or the back."},
            {"Enter", "Cut."},
            {"Delete, Esc", "Remove the last point."},
            {"Ctrl+click", "Add a brush to the selection, or take it out."}};
}

std::vector<Option> ClipTool::options() {
    return {{"Keep", Option::Choice{&keep_, {"Front", "Both", "Back"}}, "The sides of the plane that stay"},
            {"Cut", Option::Button{"tool.apply"}}};
}

}  // namespace trowel
