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

std::unique_ptr<Drag> start_moving_camera(Workspace& workspace, const Pointer& press) {
    return std::make_unique<CameraDrag>(workspace, press);
}

}  // namespace trowel
