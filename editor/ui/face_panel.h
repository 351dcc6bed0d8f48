#pragma once

#include "editor/ui/editor.h"
#include "editor/ui/widgets.h"

namespace trowel {

/// The material and texture alignment of the selected faces, or of all faces of the selected objects.
class FacePanel {
public:
    explicit FacePanel(Editor& editor) : editor_(editor) {}

    void draw();

private:
    enum Field { offset_u, offset_v, scale_u, scale_v, rotation, field_count };
    using Values = std::array<std::optional<double>, field_count>;

    static double value_of(const Projection& projection, Field field);
    void summarise();
    void draw_preview(float side);
    void draw_field(Field field, float width, double step);
    void draw_buttons();
    /// Gives `field` of every face the value that `next` makes of its present one.
    Step step_for(Field field, const std::function<double(double)>& next) const;

    Editor& editor_;
    Watch map_watch_, selection_watch_;
    std::vector<FaceRef> faces_;
    Values values_;  ///< Nothing where the faces differ.
    std::optional<Name> material_;
    std::string caveat_;
    std::optional<double> scrubbed_;  ///< The change that is being previewed.
};

}  // namespace trowel
