#include "editor/tools/mover.h"
#include "engine/commands/objects.h"
#include "engine/commands/shapes.h"

namespace trowel {
namespace {

class DrawDrag : public Drag {
public:
    DrawDrag(Workspace& workspace, const Pointer& press, NodeRef parent)
        : Drag(workspace),
          parent_(parent),
          footing_(footing_under(workspace, press)),
          depth_(workspace.last_selection),
          slider_(press, footing_.point),
          outward_(glm::mix(Vec3(1), Vec3(-1), glm::lessThan(footing_.normal, Vec3(-0.5)))) {}

    void update(const Pointer& pointer) override {
        const double step = workspace_.snap_step(pointer);
        const bool in_3d = pointer.view.is_3d(), cube = pointer.keys.shift && pointer.keys.alt;
        const int depth_axis = in_3d ? up_axis : major_axis(pointer.view.forward());
        const Vec3 start = footing_.corner(step), offset = slider_.follow(pointer, pointer.keys.alt && !cube);
        Vec3 size = snapped(footing_.point + offset, step) - start;
        size[depth_axis] = snapped(offset[depth_axis], step);
        for (int axis = 0; axis < 3; ++axis) {
            // The first step goes the way of the drag, and where there is none, away from the surface pressed on.
            const bool dragged = axis != depth_axis && std::abs(offset[axis]) > step / 4;
            if (size[axis] == 0) size[axis] = std::copysign(step, dragged ? offset[axis] : outward_[axis]);
            if (axis == depth_axis && in_3d && offset[axis] * outward_[axis] > 0)
                size[axis] = snapped(offset[axis], step) + step * outward_[axis];
        }
        if (pointer.keys.shift) {
            const double side = std::max(std::abs(size[(depth_axis + 1) % 3]), std::abs(size[(depth_axis + 2) % 3]));
            for (int axis = 0; axis < 3; ++axis)
                if (cube || axis != depth_axis) size[axis] = std::copysign(side, size[axis]);
        }
        Box box{glm::min(start, start + size), glm::max(start, start + size)};
        if (!in_3d) {
            const double depth =
                cube || depth_.size()[depth_axis] < 0.01 ? std::abs(size[depth_axis]) : depth_.size()[depth_axis];
            box.min[depth_axis] = depth_.min[depth_axis];
            box.max[depth_axis] = depth_.min[depth_axis] + depth;
        }
        const Status fits = check_within_world(box);
        refusal_ = fits ? "" : fits.error().message;
        if (fits && std::exchange(box_, box) != box)
            show(box_step(map_, selection_, parent_, box, document_.options.material));
    }

    void draw(Overlay& overlay) const override {
        if (!refusal_.empty()) overlay.box(box_, Ink::refused);
    }

    std::vector<Hint> hints() const override {
        return {{"Alt", "height"}, {"Shift", "square"}, {"Shift+Alt", "cube"}, {"Space", "no snap"}, {"Esc", "cancel"}};
    }

private:
    NodeRef parent_;
    Footing footing_;
    Box depth_;
    Slider slider_;
    Vec3 outward_;
    Box box_;
};

}  // namespace

Vec3 Footing::corner(double step) const {
    Vec3 on_grid = snapped(point, step);
    if (is_square && major_axis(normal) == up_axis) on_grid[up_axis] = point[up_axis];
    return on_grid;
}

Footing footing_under(const Workspace& workspace, const Pointer& pointer) {
    const Ray ray = pointer.ray();
    if (!pointer.view.is_3d())
        return {ray.hit(Plane::through(workspace.last_selection.min, ray.direction)).value_or(ray.origin)};
    if (const std::optional<Hit> hit = workspace.visible_hit(pointer))
        return {tidy(hit->point), hit->normal, std::abs(hit->normal[major_axis(hit->normal)]) > 1 - 1e-9};
    const std::optional<Vec3> floor = ray.hit(Plane::through(workspace.last_selection.min, unit_axis(up_axis)));
    if (!floor || glm::distance(*floor, ray.origin) > 8192) return {ray.at(256)};
    return {.point = tidy(*floor), .is_square = true};
}

std::unique_ptr<Drag> start_drawing(Workspace& workspace, const Pointer& press) {
    const Result<NodeRef> parent = workspace.document->place_for_new();
    if (parent) return std::make_unique<DrawDrag>(workspace, press, *parent);
    workspace.report(parent.error());
    return nullptr;
}

}  // namespace trowel
