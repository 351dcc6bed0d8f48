#pragma once

#include <imgui.h>

#include "editor/ui/material_cells.h"
#include "editor/ui/selected_faces.h"

namespace trowel {

/// Leaves the cursor where the row's controls start. A title is lit where its value is not the default.
void begin_row(const char* title, bool lit = false);

/// A number field whose changes are steps: shown while it is dragged, and committed when it is let go or typed in.
class SteppingField {
public:
    /// `make_step` is told how each old value changes.
    using MakeStep = std::function<Step(const std::function<double(double)>&)>;

    void draw(Document& document, const char* id, std::optional<double> value, float width, double step,
              const MakeStep& make_step, ImU32 mark = 0);

private:
    std::optional<double> scrubbed_;
};

/// A blend fading from its first material to its second, drawn by the views' own shader.
class BlendPreview {
public:
    void draw(Editor& editor, Name material, const Blend& blend, const glm::vec2& size);

private:
    Document strip_;
    Chunks chunks_;
    ViewRenderer renderer_;
    RenderTarget target_;
    std::optional<std::tuple<Name, Blend, glm::vec2, uint64_t, uint64_t, uint64_t>> rendered_;
};

/// The second material of the selected faces, and its numbers.
class BlendPanel {
public:
    explicit BlendPanel(Editor& editor) : editor_(editor), picker_(editor) {}

    void draw();

private:
    void draw_material_row();
    void draw_number(const char* title, size_t index, double step, const char* help);

    Editor& editor_;
    MaterialPicker picker_;
    BlendPreview preview_;
    SteppingField field_;
    SelectedFaces summary_;
};

/// What the map says about the current material.
class MaterialPanel {
public:
    explicit MaterialPanel(Editor& editor) : editor_(editor) {}

    void draw();

private:
    Editor& editor_;
    SteppingField field_;
};

}  // namespace trowel
