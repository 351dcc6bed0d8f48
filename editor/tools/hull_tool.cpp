#include "editor/tools/hull_tool.h"

#include <algorithm>

#include "editor/tools/mover.h"
#include "editor/tools/snapping.h"
#include "engine/commands/hull.h"
#include "engine/geometry/convex_hull.h"

namespace trowel {
namespace {

/// Of the plane that flat `points` lie in, on the side that they were placed from.
Vec3 normal_of(std::span<const Spot> points) {
    Vec3 widest(0);
    const Vec3 &first = points[0].at, &seen = points[0].normal;
    for (const Spot& a : points)
        for (const Spot& b : points)
            if (const Vec3 area = glm::cross(a.at - first, b.at - first); glm::length(area) > glm::length(widest))
                widest = area;
    if (glm::length(widest) < flatness_tolerance) return seen;
    return widest / std::copysign(glm::length(widest), glm::dot(widest, seen));
}

/// The convex outline of flat `points`, or all of them if they are in a line.
std::vector<Vec3> outline_of(std::vector<Vec3> points, const Vec3& normal) {
    const Plane plane = Plane::through(points[0], normal);
    points.push_back(points[0] - normal * 64.0);
    if (const Result<Polygons> pyramid = convex_hull(points))
        for (const Face& face : pyramid->faces)
            if (lies_in(*pyramid, face, plane)) return pyramid->corners(face);
    points.pop_back();
    return points;
}

/// The corners of the rectangle from `start` to `end` in the plane of `start`, with its sides along the grid.
std::array<Spot, 4> rectangle(const Spot& start, const Vec3& end, const View& view) {
    const int major = major_axis(start.normal), first = (major + 1) % 3;
    const Vec3 diagonal = end - start.at;
    const Vec3 side = view.is_3d() ? (unit_axis(first) - unit_axis(major) * start.normal[first] / start.normal[major]) *
                                         diagonal[first]
                                   : view.right() * glm::dot(diagonal, view.right());
    std::array<Spot, 4> corners{start, start, start, start};
    corners[1].at = tidy(start.at + side);
    corners[2].at = end;
    corners[3].at = tidy(end - side);
    return corners;
}

}  // namespace

HullTool::Sketch HullTool::Sketch::with(std::span<const Spot> more) const {
    Sketch next = *this;
    for (const Spot& spot : more)
        if (std::ranges::none_of(next.points, [&](const Spot& old) { return welded(old.at, spot.at); }))
            next.points.push_back(spot);
    if (next.points.size() > points.size()) next.starts.push_back(points.size());
    return next;
}

std::vector<Vec3> HullTool::corners() const {
    std::vector<Vec3> corners;
    corners.reserve(2 * sketch_.points.size());
    for (const Spot& spot : sketch_.points) corners.push_back(spot.at);
    const auto is_level = [&](const Spot& spot) {
        const Spot& first = sketch_.points[0];
        return spot.view == first.view && spot.view != ViewKind::perspective &&
               std::abs(glm::dot(spot.at - first.at, first.normal)) < weld_tolerance;
    };
    if (!std::ranges::all_of(sketch_.points, is_level)) return corners;
    for (const Spot& spot : sketch_.points) {
        const double depth = glm::dot(workspace_.last_selection.size(), glm::abs(spot.normal));
        corners.push_back(tidy(spot.at - spot.normal * (depth < 0.01 ? document().options.grid : depth)));
    }
    return corners;
}

void HullTool::place(Sketch sketch) {
    sketch_ = std::move(sketch);
    solid_.reset();
    flat_.reset();
    if (sketch_.points.empty()) return;
    if (Result<Polygons> solid = brush_around(corners(), {})) {
        solid_ = std::move(*solid);
    } else {
        std::vector<Vec3> points = corners();
        points.resize(sketch_.points.size());
        const Vec3 normal = normal_of(sketch_.points);
        flat_ = Sheet{outline_of(std::move(points), normal), normal};
    }
}

std::optional<HullTool::Sheet> HullTool::sheet_under(const Pointer& pointer) const {
    if (!solid_) return flat_;
    std::optional<Sheet> nearest;
    double least = pick_radius;
    for (const Face& face : solid_->faces) {
        Sheet sheet{solid_->corners(face), solid_->plane(face)->normal};
        // A 2D view can only drag a face that it sees from the side, and takes it by its edge.
        if (pointer.view.is_3d()) {
            if (glm::dot(sheet.normal, pointer.ray().direction) < 0 && hit_patch(pointer.ray(), sheet.corners))
                return sheet;
        } else if (std::abs(glm::dot(sheet.normal, pointer.view.forward())) < 0.5) {
            if (const double pixels = pixels_from_outline(sheet.corners, pointer); pixels < least) {
                least = pixels;
                nearest = sheet;
            }
        }
    }
    return nearest;
}

std::unique_ptr<Drag> HullTool::start(ToolDrag::Parts parts) {
    parts.cancel = [this, before = sketch_] { place(before); };
    parts.hints.push_back({"Space", "no snap"});
    parts.hints.push_back({"Esc", "cancel"});
    return std::make_unique<ToolDrag>(workspace_, std::move(parts));
}

std::unique_ptr<Drag> HullTool::start_lifting(const Pointer& press, const Sheet& sheet) {
    const Vec3 grabbed = hit_patch(press.ray(), sheet.corners).value_or(sheet.corners[0]);
    const auto mover = std::make_shared<Mover>(workspace_, press, grabbed, Rail{sheet.normal}, sheet.corners[0]);
    const auto by = std::make_shared<Vec3>(0);
    // Points that have their depth from a 2D view keep it.
    Sketch before = sketch_;
    if (solid_) {
        std::vector<Spot> all;
        for (const Vec3& corner : corners()) all.push_back({corner, sheet.normal});
        before = before.with(all);
    }
    const auto follow = [=, this](const Pointer& pointer) {
        *by = mover->follow(pointer);
        std::vector<Spot> lifted;
        lifted.reserve(sheet.corners.size());
        for (const Vec3& corner : sheet.corners) lifted.push_back({corner + *by, sheet.normal});
        return place(before.with(lifted)), Status();
    };
    return start({.follow = follow,
                  .hints = {{"V", "snap to corners"}, {"0-9", "exact"}},
                  .draw = [=](Overlay& overlay) { mover->draw(overlay, *by); }});
}

std::unique_ptr<Drag> HullTool::start_rectangle(const Pointer& press) {
    return start({[this, before = sketch_, first = spot_at(press)](const Pointer& pointer) {
        const Plane plane = Plane::through(first.at, first.normal);
        Vec3 end = dragged_to(first, spot_at(pointer)).at;
        if (std::abs(plane.distance(end)) > weld_tolerance) {
            const std::optional<Vec3> hit = pointer.ray().hit(plane);
            if (!hit) return Status();
            end = snapped_on(plane, *hit, workspace_.snap_step(pointer));
        }
        return place(before.with(rectangle(first, end, pointer.view))), Status();
    }});
}

std::unique_ptr<Drag> HullTool::start_drag(const Pointer& press) {
    if (press.keys.ctrl) return nullptr;
    if (const std::optional<Sheet> sheet = press.keys.shift ? sheet_under(press) : std::nullopt)
        return start_lifting(press, *sheet);
    const std::optional<size_t> taken = spot_near(sketch_.points, press);
    if (!taken) return start_rectangle(press);
    return start({[this, before = sketch_, index = *taken](const Pointer& pointer) {
        Sketch moved = before;
        moved.points[index] = dragged_to(before.points[index], spot_at(pointer));
        return place(std::move(moved)), Status();
    }});
}

bool HullTool::click(const Pointer& pointer) {
    if (pointer.keys.ctrl) return false;
    const size_t before = sketch_.points.size();
    place(sketch_.with(std::array{spot_at(pointer)}));
    click_added_ = sketch_.points.size() > before;
    return true;
}

bool HullTool::double_click(const Pointer& pointer) {
    const std::optional<Hit> hit = workspace_.visible_hit(pointer);
    if (pointer.keys.ctrl || !hit || !hit->face) return false;
    if (std::exchange(click_added_, false)) back();
    const Polygons& shape = *document().map().node(hit->node).polygons();
    std::vector<Spot> spots;
    for (const Vec3& corner : shape.corners(shape.faces[*hit->face])) spots.push_back({corner, hit->normal});
    place(sketch_.with(spots));
    return true;
}

bool HullTool::back() {
    return static_cast<bool>(remove_last());
}

Status HullTool::remove_last() {
    if (sketch_.starts.empty()) return Error{"There is no point to remove."};
    Sketch shorter = sketch_;
    shorter.points.resize(shorter.starts.back());
    shorter.starts.pop_back();
    place(std::move(shorter));
    return {};
}

Status HullTool::apply() {
    Status made = add_hull(document(), solid_ ? solid_->vertices : corners());
    if (made) place({});
    return made;
}

void HullTool::draw(Overlay& overlay, const View& view, double) const {
    if (solid_) draw_ghost(overlay, *solid_, view, Ink::handle);
    if (flat_) {
        overlay.patches.push_back({flat_->corners, Ink::handle});
        overlay.outline(flat_->corners, Ink::handle);
    }
    for (const Spot& point : sketch_.points) overlay.dots.push_back({point.at, Ink::chosen, 4});
}

std::vector<Hint> HullTool::hover(const Pointer& pointer, Overlay& overlay) const {
    if (pointer.keys.ctrl) return {};
    if (const std::optional<Sheet> sheet = pointer.keys.shift ? sheet_under(pointer) : std::nullopt) {
        overlay.patches.push_back({sheet->corners, Ink::hot});
        overlay.outline(sheet->corners, Ink::hot);
        return {{"Drag", "lift these points"}};
    }
    std::vector<Hint> hints;
    if (solid_) hints.push_back({"Enter", "make the brush"});
    if (const std::optional<size_t> index = spot_near(sketch_.points, pointer)) {
        overlay.dots.push_back({sketch_.points[*index].at, Ink::hot, 5});
        hints.push_back({"Drag", "move the point"});
    } else {
        overlay.dots.push_back({spot_at(pointer).at, Ink::handle});
        hints.insert(hints.end(), {{"Click", "place a point"}, {"Drag", "rectangle"}});
    }
    hints.push_back(sketch_.points.empty() ? Hint{"Double-click", "a face's corners"} : Hint{"Shift+drag", "lift"});
    return hints;
}

std::vector<Hint> HullTool::gestures() const {
    return {{"Click", "Place a point. Points from one 2D view get the depth of the last selection."},
            {"Drag", "Place the corners of a rectangle, or move a point."},
            {"Double-click", "Take a face's corners."},
            {"Shift+drag", "Lift a copy of flat points, or of one face of the hull."},
            {"Enter", "Make the brush."},
            {"Delete, Esc", "Remove the points of the last gesture."}};
}

std::vector<Option> HullTool::options() {
    return {{"Make Brush", Option::Button{"tool.apply"}}, {"Remove Last", Option::Button{"tool.remove_last"}}};
}

}  // namespace trowel
