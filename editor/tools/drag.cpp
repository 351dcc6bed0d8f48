#include "editor/tools/drag.h"

namespace trowel {
namespace {

constexpr double farthest_drag = 65536;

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

std::optional<Vec3> Slider::point_under(const Pointer& pointer) const {
    const Vec3 through = grabbed_ + base_;
    std::optional<Vec3> point;
    if (axis_) {
        const Ray rail{through, unit_axis(*axis_)};
        if (const std::optional<double> along = rail.closest_to(pointer.ray())) point = rail.at(*along);
        if (point && !pointer.view.project(*point)) point.reset();
    } else {
        point = pointer.ray().hit(
            Plane::through(through, pointer.view.is_3d() ? unit_axis(up_axis) : pointer.view.forward()));
    }
    return point && (!pointer.view.is_3d() || glm::distance(*point, through) < farthest_drag) ? point : std::nullopt;
}

Vec3 Slider::follow(const Pointer& pointer, bool vertical) {
    std::optional<int> axis = pointer.axis_lock;
    if (!axis && vertical && pointer.view.is_3d()) axis = up_axis;
    if (axis != axis_ || !anchor_) {
        axis_ = axis;
        base_ = offset_;
        anchor_ = point_under(last_);
    }
    last_ = pointer;
    if (const std::optional<Vec3> point = point_under(pointer); point && anchor_) offset_ = base_ + (*point - *anchor_);
    return pointer.axis_lock ? offset_ * unit_axis(*pointer.axis_lock) : offset_;
}

std::unique_ptr<Drag> start_moving_camera(Workspace& workspace, const Pointer& press) {
    return std::make_unique<CameraDrag>(workspace, press);
}

}  // namespace trowel
