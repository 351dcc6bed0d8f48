#pragma once

#include "editor/ui/editor.h"
#include "engine/formats/cfmesh/device.h"

namespace trowel {

/// The device's screen, as large as fits at a whole number of pixels each. Returns whether it is being dragged.
bool draw_device_screen(const Wireframe& wireframe, const DevicePose& pose);
/// A bar for the points and one for the lines, against their limits.
void draw_wireframe_counts(const Wireframe& wireframe);

/// The inspector of a wireframe: its spinning preview, its counts, the selected point and its description.
class WireframePanel {
public:
    explicit WireframePanel(Editor& editor) : editor_(editor) {}

    void draw();
    const DevicePose& pose() const { return pose_; }

private:
    void draw_preview(const Wireframe& wireframe);
    void draw_point();
    void draw_description(const Wireframe& wireframe);

    Editor& editor_;
    Watch opened_;
    DevicePose pose_, pose_at_press_;
    bool spins_ = true;
    double steps_due_ = 0;
    std::array<std::string, 3> typed_;
};

}  // namespace trowel
