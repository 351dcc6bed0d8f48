#pragma once

#include "editor/ui/surface_panels.h"

namespace trowel {

/// The selected scatter set: its models, how each is painted, and how the set is built.
class ScatterPanel {
public:
    explicit ScatterPanel(Editor& editor) : editor_(editor), item_material_(editor), set_material_(editor) {}

    /// Raises the tab when a set becomes selected, or the tool chosen.
    void update();
    bool shown() const { return is_wanted_; }
    void draw();

private:
    void draw_tiles(const Scatter& scatter);
    void draw_item(const Scatter& scatter);
    void draw_settings(const Scatter& scatter);
    void draw_actions(const Scatter& scatter);
    std::optional<std::string> draw_material(MaterialPicker& picker, const char* id, Name material,
                                             const char* otherwise);
    void change_item(const std::string& name, Value value);

    Editor& editor_;
    MaterialPicker item_material_, set_material_;
    SteppingField field_;
    Watch selection_watch_;
    NodeRef set_ = root;
    size_t item_ = 0;
    bool is_wanted_ = false;
};

}  // namespace trowel
