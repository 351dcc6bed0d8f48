#include "editor/tools/drag.h"

#include "editor/tools/mover.h"

namespace trowel {
namespace {

class CameraDrag : public Drag {
public:
    CameraDrag(Workspace& workspace, const Pointer& press)
        : Drag(workspace), start_(workspace.camera.position), slider_(press, start_) {}
    ~CameraDrag() override { workspace_.camera.position = start_; }

    void update(const Pointer& pointer) override {
        workspace_.camera.position = start_ + slider_.follow(pointer, false);
    }
    void finish() override { start_ = workspace_.camera.position; }

private:
    Vec3 start_;
    Slider slider_;
};

}  // namespace

Drag::~Drag() {
    document_.cancel_preview();
    workspace_.shift = {};
}

void Drag::show(Step step) {
    shown_ = step;
    document_.preview(std::move(step));
}

void Drag::finish() {
    document_.commit(std::move(shown_));
}

Vec3 Footing::corner(double step) const {
    const Vec3 local = workplane.local(point);
    Vec3 on_grid = snapped(local, step);
    if (is_level) on_grid[up_axis] = local[up_axis];
    return tidy(workplane.to_world()(on_grid));
}

Footing footing_under(const Workspace& workspace, const Pointer& pointer) {
    const Ray ray = pointer.ray();
    const Workplane& plane = pointer.view.camera.workplane;
    const Vec3 up = plane.axes[up_axis], base = plane == Workplane() ? workspace.last_selection.min : plane.origin;
    if (!pointer.view.is_3d())
        return {ray.hit(Plane::through(base, ray.direction)).value_or(ray.origin), up, false, plane};
    if (const std::optional<Hit> hit = workspace.visible_hit(pointer))
        return {tidy(hit->point), hit->normal, std::abs(glm::dot(hit->normal, up)) > 1 - 1e-9, plane};
    const std::optional<Vec3> floor = ray.hit(Plane::through(base, up));
    if (!floor || glm::distance(*floor, ray.origin) > 8192) return {ray.at(256), up, false, plane};
    return {tidy(*floor), up, true, plane};
}

std::unique_ptr<Drag> start_moving_camera(Workspace& workspace, const Pointer& press) {
    return std::make_unique<CameraDrag>(workspace, press);
}

}  // namespace trowel
