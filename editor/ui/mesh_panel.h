#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// The inspector's tab for the selected meshes: what they are, how they are shaded, and the usual operations.
class MeshPanel {
public:
    static constexpr const char* title = "Mesh";

    explicit MeshPanel(Editor& editor) : editor_(editor) {}

    void update();
    bool shown() const { return !meshes_.empty(); }
    void draw();
    /// Whether one of the meshes is a convex solid.
    bool could_be_brushes() { return facts().convex > 0; }

private:
    /// Sums over the meshes.
    struct Facts {
        size_t vertices = 0, edges = 0, faces = 0, open_edges = 0;
        size_t convex = 0, over_budget = 0;
    };

    const Facts& facts();
    void draw_smoothing();
    void draw_buttons();

    Editor& editor_;
    Watch selection_watch_, map_watch_;
    std::vector<NodeRef> meshes_;
    std::vector<NodePtr> examined_;
    Facts facts_;
    std::optional<double> scrubbed_;
    double angle_at_press_ = 0;
};

}  // namespace trowel
