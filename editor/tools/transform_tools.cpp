#include "editor/tools/transform_tools.h"

#include <algorithm>

#include "editor/tools/handle_tool.h"
#include "editor/tools/snapping.h"
#include "editor/tools/transform_drags.h"
#include "engine/commands/transform.h"

namespace trowel {
namespace {

constexpr double arrow_length = 84;  // Nominal pixels.

/// The axes that a node seems to have: an entity's own, or those of a brush's largest face.
std::optional<Mat3> axes_of(const Node& node) {
    if (const auto* entity = node.as<Entity>()) return rotation_from_angles(effective_angles(*entity));
    if (const auto* instance = node.as<Instance>()) return rotation_from_angles(instance->angles);
    const Polygons* shape = node.polygons();
    if (!shape || shape->faces.empty()) return std::nullopt;
    const Face& largest = *std::ranges::max_element(
        shape->faces, {}, [&](const Face& face) { return std::round(glm::length(shape->area_normal(face))); });
    const std::optional<Workplane> plane = workplane_on(*shape, largest, shape->center(largest));
    if (!plane) return std::nullopt;
    // Each takes the name of the world axis that it is nearest to.
    const auto nearest = [](const Mat3& axes, int world) {
        const Vec3 share = unit_axis(world) * axes;
        return axes[major_axis(share)] * std::copysign(1.0, share[major_axis(share)]);
    };
    const Vec3 y = nearest(plane->axes, 1);
    Mat3 rest = plane->axes;
    for (int column = 0; column < 3; ++column) rest[column] -= y * glm::dot(rest[column], y);
    const Vec3 x = nearest(rest, 0);
    return Mat3(x, y, glm::cross(x, y));
}

/// A tool with handles on the selection, in axes of the user's choice.
class FramedTool : public HandleTool {
public:
    using HandleTool::HandleTool;

    void refresh() override {
        HandleTool::refresh();
        const Workplane& now = workspace_.camera.workplane;
        if (std::exchange(seen_workplane_, now) != now) space_ = now == Workplane() ? world : workplane;
    }

    std::vector<Option> options() override {
        return {{"Axes", Option::Choice{&space_, {"World", "Local", "Workplane"}},
                 "Local axes are those of the first selected object"}};
    }

protected:
    /// Empty with no objects selected.
    const TurnedBox& frame() const {
        const std::tuple now(document().map_revision(), document().selection_revision(), space_,
                             workspace_.camera.workplane);
        if (std::exchange(framed_, now) != now) frame_ = measure();
        return frame_;
    }

private:
    enum { world, local, workplane };

    TurnedBox measure() const {
        const Map& map = document().map();
        const Selection& selection = document().selection();
        if (selection.objects.empty()) return {};
        std::optional<Mat3> axes;
        if (space_ == workplane) axes = workspace_.camera.workplane.axes;
        if (space_ == local)
            map.for_each_within(selection.objects[0],
                                [&](NodeRef ref) { return !axes && !(axes = axes_of(map.node(ref))); });
        return selection_bounds_along(document(), axes.value_or(Mat3(1)));
    }

    int space_ = world;
    Workplane seen_workplane_;
    mutable std::optional<std::tuple<uint64_t, uint64_t, int, Workplane>> framed_;
    mutable TurnedBox frame_;
};

/// Handles 0 to 2 are the arrows, and 3 to 5 the planes square to them.
class MoveTool : public FramedTool {
public:
    using FramedTool::FramedTool;

    std::vector<Hint> gestures() const override {
        return {{"Drag an arrow", "Move along its axis."},
                {"Drag a square", "Move in its plane."},
                {"Ctrl+drag", "Move a copy."},
                {"In a drag: V, a number", "Snap to corners and edges; an exact distance."}};
    }

private:
    std::vector<Handle> handles(const View& view, double pixel) const override {
        std::vector<Handle> all;
        if (frame().box.empty()) return all;
        const Mat3& axes = frame().axes;
        const Vec3 center = frame().at(Vec3(0)), toward = toward_viewer(view, center);
        const double length = arrow_length * pixel * view.units_per_pixel(center);
        for (int axis = 0; axis < 3; ++axis) {
            const double head_on = std::abs(glm::dot(axes[axis], toward));
            if (head_on < 0.98) {
                const Vec3 tip = center + axes[axis] * length, neck = glm::mix(center, tip, 0.8),
                           barb = glm::normalize(glm::cross(axes[axis], toward)) * length * 0.07;
                all.push_back({axis,
                               axis_ink(axis),
                               {},
                               {{glm::mix(center, tip, 0.15), glm::mix(center, tip, 0.9)}},
                               {tip, neck + barb, neck - barb},
                               Handle::Fill::solid});
            }
            if (head_on < 0.2) continue;
            const auto near_side = [&](const Vec3& way) {
                return way * (glm::dot(way, toward) < -1e-6 ? -length : length);
            };
            const Vec3 u = near_side(axes[(axis + 1) % 3]), v = near_side(axes[(axis + 2) % 3]);
            Handle& square = all.emplace_back(Handle{3 + axis, axis_ink(axis)});
            for (const Vec2 at : {Vec2(0.3), Vec2(0.5, 0.3), Vec2(0.5), Vec2(0.3, 0.5)})
                square.patch.push_back(center + u * at.x + v * at.y);
            for (size_t k = 0; k < 4; ++k) square.lines.push_back({square.patch[k], square.patch[(k + 1) % 4]});
        }
        return all;
    }

    std::unique_ptr<Drag> drag_handle(int id, const Vec3& grabbed, const Pointer& press) override {
        return start_moving(workspace_, press, grabbed, press.keys.ctrl, Rail{frame().axes[id % 3], id >= 3});
    }

    std::vector<Hint> hints_for(int id) const override {
        return {{"Drag", id < 3 ? "move along the axis" : "move in the plane"}, {"Ctrl+drag", "duplicate"}};
    }
};

class PivotDrag : public Drag {
public:
    PivotDrag(Workspace& workspace, const Pointer& press, Vec3& pivot, bool& pinned)
        : Drag(workspace), pivot_(pivot), pinned_(pinned), start_(pivot), mover_(workspace, press, pivot) {}
    ~PivotDrag() override { pivot_ = start_; }

    void update(const Pointer& pointer) override {
        pivot_ = start_ + mover_.follow(pointer, true);
        // Unlike a moved object, the pivot may snap to the selection's own corners.
        if (pointer.to_geometry)
            pivot_ = geometry_point_near(workspace_, pointer, document_.editable()).value_or(pivot_);
    }
    void finish() override { start_ = pivot_, pinned_ = true; }
    void draw(Overlay& overlay) const override { mover_.draw(overlay, pivot_ - start_); }
    std::vector<Hint> hints() const override { return Mover::hints(); }

private:
    Vec3& pivot_;
    bool& pinned_;
    Vec3 start_;
    Mover mover_;
};

/// Handles 0 to 2 are the rings.
class RotateTool : public FramedTool {
public:
    using FramedTool::FramedTool;

    void refresh() override {
        FramedTool::refresh();
        // A turn changes the bounds, but the next one should go about the same point.
        const Box& bounds = document().selection_bounds();
        const bool is_new = std::exchange(seen_bounds_, bounds) != bounds, turned = std::exchange(turning_, false);
        if (is_new && !turned && !pinned_ && !bounds.empty()) pivot_ = turning_bounds(document()).center();
        shown_pivot_ = pivot_;
        was_pinned_ = pinned_;
    }

    std::vector<Option> options() override {
        std::vector<Option> all = FramedTool::options();
        all.push_back({"Step", Option::Number{&angle_step_, 1, 0.1, 180}, "Angles snap to this many degrees"});
        for (int axis = 0; axis < 3; ++axis)
            all.push_back({std::array{"Pivot X", "Y", "Z"}[axis], Option::Number{&pivot_[axis], 1, -1e6, 1e6}});
        all.push_back({"Pin", &pinned_, "Keeps the pivot where it is when the selection changes"});
        return all;
    }

    void option_changed() override {
        if (pivot_ != shown_pivot_) pinned_ = true;
        if (was_pinned_ && !pinned_) seen_bounds_ = {};
    }

    std::vector<Hint> gestures() const override {
        return {{"Drag a ring", "Turn about its axis."},
                {"Drag the pivot", "Move it, and keep it there. V snaps it to a corner."},
                {"In a drag: a number", "An exact angle."}};
    }

private:
    static constexpr int pivot_handle = 3;

    std::vector<Handle> handles(const View& view, double pixel) const override {
        if (frame().box.empty()) return {};
        std::vector<Handle> all = ring_handles(view, pixel, pivot_, frame().axes);
        all.push_back({pivot_handle, Ink::handle, pivot_});
        return all;
    }

    std::unique_ptr<Drag> drag_handle(int id, const Vec3& grabbed, const Pointer& press) override {
        if (id == pivot_handle) return std::make_unique<PivotDrag>(workspace_, press, pivot_, pinned_);
        turning_ = true;
        return start_rotating(workspace_, press, pivot_, frame().axes[id], grabbed, angle_step_);
    }

    std::vector<Hint> hints_for(int id) const override {
        return {{"Drag", id == pivot_handle ? "move the pivot" : "rotate"}};
    }

    Vec3 pivot_{0}, shown_pivot_{0};
    Box seen_bounds_;
    double angle_step_ = usual_angle_step;
    bool pinned_ = false, was_pinned_ = false, turning_ = false;
};

/// A handle's id is its place on the bounds, as three digits in base 3.
class BoundsTool : public FramedTool {
public:
    BoundsTool(Workspace& workspace, bool shears) : FramedTool(workspace), shears_(shears) {}

    std::vector<Hint> gestures() const override {
        if (shears_) return {{"Drag a side", "Slide it while the opposite side stays."}};
        return {{"Drag a side", "Stretch along one axis."},
                {"Drag an edge or corner", "Stretch along two or three; in 3D, keeping their proportion."},
                {"In a drag: Shift, Alt", "Scale all axes alike; scale from the centre."},
                {"In a drag: a number", "An exact factor."}};
    }

private:
    static Vec3 side_of(int id) { return glm::ivec3(id % 3, id / 3 % 3, id / 9) - 1; }

    std::vector<Handle> handles(const View& view, double) const override {
        std::vector<Handle> all;
        const TurnedBox& bounds = frame();
        for (int id = 0; id < 27 && !bounds.box.empty(); ++id) {
            const Vec3 side = side_of(id), middle = bounds.at(side), toward = toward_viewer(view, middle) * bounds.axes;
            std::vector<Vec3> free;  // The axes that it runs along, and that the view shows.
            bool in_sight = !view.is_3d();
            for (int axis = 0; axis < 3; ++axis) {
                if (side[axis] == 0 && (view.is_3d() || axis != major_axis(toward))) free.push_back(unit_axis(axis));
                in_sight |= side[axis] * toward[axis] > 0;
            }
            const bool is_side = glm::length(side) == 1;
            if (side == Vec3(0) || (!view.is_3d() && side[major_axis(toward)] != 0) || (shears_ && !is_side)) continue;
            if (!in_sight && (shears_ || !is_side)) continue;
            Handle& handle = all.emplace_back(Handle{id, in_sight ? Ink::handle : Ink::ghost});
            if (is_side || free.empty()) handle.dot = middle;
            if (free.size() == 1) handle.lines.push_back({bounds.at(side - free[0]), bounds.at(side + free[0])});
            if (free.size() < 2 || !in_sight) continue;
            handle.fill = Handle::Fill::hidden;
            for (const Vec2 at : {Vec2(-1), Vec2(1, -1), Vec2(1), Vec2(-1, 1)})
                handle.patch.push_back(bounds.at(side + free[0] * at.x + free[1] * at.y));
        }
        return all;
    }

    std::unique_ptr<Drag> drag_handle(int id, const Vec3& grabbed, const Pointer& press) override {
        return shears_ ? start_shearing(workspace_, press, frame(), side_of(id), grabbed)
                       : start_scaling(workspace_, press, frame(), side_of(id), grabbed);
    }

    std::vector<Hint> hints_for(int) const override {
        if (shears_) return {{"Drag", "shear"}};
        return {{"Drag", "scale"}, {"Shift", "uniform"}, {"Alt", "from the centre"}};
    }

    bool shears_;
};

}  // namespace

std::unique_ptr<Tool> make_move_tool(Workspace& workspace) {
    return std::make_unique<MoveTool>(workspace);
}

std::unique_ptr<Tool> make_rotate_tool(Workspace& workspace) {
    return std::make_unique<RotateTool>(workspace);
}

std::unique_ptr<Tool> make_scale_tool(Workspace& workspace) {
    return std::make_unique<BoundsTool>(workspace, false);
}

std::unique_ptr<Tool> make_shear_tool(Workspace& workspace) {
    return std::make_unique<BoundsTool>(workspace, true);
}

std::optional<Workplane> workplane_on(const Polygons& shape, const Face& face, const Vec3& point) {
    const std::optional<Plane> plane = shape.plane(face);
    std::optional<Workplane> best;
    double least = infinity;
    for (uint32_t k = 0; plane && k < face.count; ++k) {
        const Vec3 &from = shape.corner(face, k), edge = shape.corner(face, (k + 1) % face.count) - from;
        const Vec3 across = glm::cross(edge, plane->normal);
        if (!has_area(across)) continue;
        const Vec3 z = across / glm::length(across);
        if (const double gap = std::abs(glm::dot(point - from, z)); gap < least) {
            least = gap;
            best = {from, Mat3(glm::cross(plane->normal, z), plane->normal, z)};
        }
    }
    return best;
}

}  // namespace trowel
