#pragma once

#include "editor/ui/selected_faces.h"
#include "editor/ui/widgets.h"

namespace trowel {

/// The material, texture alignment and props of the selected faces, or of all faces of the selected objects.
class FacePanel {
public:
    explicit FacePanel(Editor& editor) : editor_(editor) {}

    void draw();
    void draw_props();

private:
    void draw_header();
    void draw_preview(float side);
    void draw_field(UvField field, float width, double step, ImU32 mark);
    void set_field(UvField field, const NumberChange& change);
    /// `first` and those after it, sharing `width`.
    void draw_fields(UvField first, int count, float width, double step);
    void draw_prop(const std::string& key, const FaceSummary::Prop& prop, float width);

    Editor& editor_;
    SelectedFaces summary_;
    std::optional<double> scrubbed_;  ///< The change that the pointer asks for.
    double last_usable_ = 0;          ///< The last such change that could be made.
    bool shows_axes_ = false;
    std::string typed_value_, new_key_, new_value_;
};

}  // namespace trowel
