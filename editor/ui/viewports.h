#pragma once

#include <imgui.h>

#include "editor/ui/editor.h"

namespace trowel {

/// Call between ImGui::BeginDragDropSource and its end, to let the views take what is being dragged.
void offer_to_views(Editor& editor, ViewDrop drop);

/// The one to four views, their mouse input and their context menu.
class Viewports {
public:
    explicit Viewports(Editor& editor) : editor_(editor) {}

    /// Lays the panes out in the current window and takes their input.
    void draw(ImVec2 corner, ImVec2 size);
    /// Draws the pictures that have changed. Call after the editor's `sync`, before the interface is rendered.
    void render();

    std::span<const Hint> hints() const { return hints_; }
    /// The pointer if it is over a view, else the middle of the one that it was last over.
    Pointer target() const;
    bool hovered() const { return hovered_; }
    ViewKind& active_kind() { return editor_.settings.panes[active_]; }
    /// Moves the camera so that `box` fills every pane.
    void frame(const Box& box);

    bool maximised = false;
    /// Of the last frame in which a picture was drawn.
    struct Cost {
        double milliseconds = 0;
        DrawCounts counts;
    } cost;
    /// Set to the start of a frame to have its cost measured, which waits for the GPU.
    std::optional<std::chrono::steady_clock::time_point> measure_from;

private:
    struct Pane {
        ImVec2 corner{}, size{};  ///< No size while it is not shown.
        RenderTarget target;
        std::optional<std::tuple<Picture, uint64_t, uint64_t, uint64_t>> rendered;
        bool rough = false;  ///< Whether that was without anti-aliasing.
        std::optional<std::tuple<View, Shift, uint64_t, uint64_t>> labelled;
        Overlay entity_labels;
    };

    void lay_out(ImVec2 corner, ImVec2 size);
    View view_of(size_t pane) const;
    Pointer pointer_in(size_t pane) const;
    /// Returns whether the pointer is over it.
    bool draw_pane(size_t index);
    void draw_pane_header(size_t index);
    /// Paints what lies on top of the picture.
    void annotate(size_t index);
    void take_input();
    void take_drop(size_t index);
    void draw_context_menu();

    Editor& editor_;
    ViewRenderer renderer_;
    std::array<Pane, 4> panes_;
    size_t active_ = 0;
    bool hovered_ = false;
    bool left_pans_ = false;
    bool was_animating_ = false;
    Overlay overlay_;
    std::vector<Hint> hints_;
    std::optional<Hit> menu_hit_;
    const bool software_ = is_software_renderer();
};

}  // namespace trowel
