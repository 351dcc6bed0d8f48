#pragma once

#include "editor/ui/editor.h"
#include "editor/ui/widgets.h"
#include "engine/commands/face_summary.h"

namespace trowel {

/// The material, texture alignment and props of the selected faces, or of all faces of the selected objects.
class FacePanel {
public:
    explicit FacePanel(Editor& editor) : editor_(editor) {}

    void draw();
    void draw_props();

private:
    void summarise();
    void draw_header();
    void draw_preview(float side);
    void draw_field(UvField field, float width, double step, ImU32 mark);
    /// `first` and those after it, sharing `width`.
    void set_field(UvField field, const NumberChange& change);
    void draw_fields(UvField first, int count, float width, double step);
    void draw_prop(const std::string& key, const FaceSummary::Prop& prop, float width);

    Editor& editor_;
    Watch map_watch_, selection_watch_, joining_watch_;
    std::optional<FaceSummary> summary_;
    std::optional<double> scrubbed_;  ///< The change that the pointer asks for.
    double last_usable_ = 0;          ///< The last such change that could be made.
    bool shows_axes_ = false;
    std::string typed_value_, new_key_, new_value_;
};

}  // namespace trowel
