#pragma once

#include "editor/ui/editor.h"
#include "engine/commands/terrains.h"

namespace trowel {

/// Asks what a new terrain is to be made from, with a relief map of the result.
class TerrainDialog {
public:
    explicit TerrainDialog(Editor& editor) : editor_(editor) {}

    void open();
    void draw();

private:
    void take_image(const Path& file);
    void draw_number(const char* id, double& value, float width, double step, const char* help, bool whole = false);
    void draw_fields();
    void draw_relief(bool sound);

    Editor& editor_;
    bool open_ = false;
    TerrainPlan plan_;
    double at_press_ = 0;  ///< Of the field that is being dragged.
    std::string image_name_, complaint_;
    std::optional<TerrainPlan> sketched_;
    Terrain sketch_;
};

}  // namespace trowel
