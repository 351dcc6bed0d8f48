#pragma once

#include "editor/tools/uv/uv_editor.h"
#include "editor/ui/uv/uv_painter.h"

namespace trowel {

/// Draws the UV editor and gives it the mouse.
class UvPanel {
public:
    explicit UvPanel(Editor& editor) : editor_(editor) {}

    /// Call on every frame, shown or not.
    void update();
    void draw();
    /// Call just before the frame's commands run, shown or not. Takes those that mean something else here.
    void take_commands();
    /// Lets go of the document.
    void close() { uv_.reset(); }

    UvEditor::Page page = UvEditor::Page::align;

private:
    void draw_tabs();
    void draw_frame_button();
    void draw_pivot_fields();
    /// A field that shows `neutral`, and applies `step_for` of whatever is typed or dragged in it.
    void draw_relative_field(const char* help, double neutral, double step, float width, ImU32 mark,
                             const std::function<Step(double)>& step_for);
    void draw_hotspot_controls();
    void draw_canvas();
    void take_input(ImVec2 corner, bool over);
    void draw_notice(ImVec2 corner, ImVec2 size);

    Editor& editor_;
    std::optional<UvEditor> uv_;  ///< Kept while the panel is hidden, for its history of hotspots.
    std::optional<UvPainter> painter_;
    bool hovered_ = false;  ///< In this frame.
    Watch generation_watch_, materials_watch_;
    std::optional<double> scrubbed_;
};

}  // namespace trowel
