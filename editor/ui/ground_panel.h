#pragma once

#include "editor/ui/surface_panels.h"
#include "engine/map/node_marks.h"
#include "engine/surfaces/open_seams.h"

namespace trowel {

/// The layers of the selected terrain, or the power and seams of the selected displacements.
class GroundPanel {
public:
    /// `layer` is the one that the paint tool paints.
    GroundPanel(Editor& editor, int& layer);

    /// Follows the selection, and brings the tab to the front when it appears.
    void update();
    bool shown() const { return terrain_ != root || !faces_.empty(); }
    void draw();
    /// Adds the open seams of the whole map.
    void add_seams(Overlay& overlay, const View& view);

private:
    const std::vector<Seam>& open_seams();
    void draw_layer_row(const std::vector<TerrainLayer>& layers, int layer);
    void draw_terrain();
    void draw_displacements();
    void draw_buttons(std::initializer_list<std::pair<const char*, const char*>> labels_and_ids);

    Editor& editor_;
    int& layer_;
    MaterialPicker picker_;
    SteppingField field_;
    Watch state_watch_, selection_watch_, document_watch_;
    SeamWatch seams_;
    NodeMarks displaced_{is_displaced, true};
    bool map_has_displacements_ = false;
    NodeRef terrain_ = root;
    std::vector<FaceRef> faces_;  ///< Sorted.
    int power_ = 0;               ///< 0 if they differ.
};

}  // namespace trowel
