#pragma once

#include <imgui.h>

#include "editor/ui/editor.h"

namespace trowel {

/// Thumbnails of the project's materials. Only those on screen are loaded.
class MaterialBrowser {
public:
    explicit MaterialBrowser(Editor& editor) : editor_(editor) {}

    void draw();

private:
    void list_materials();
    void draw_cell(Name name, float side);

    Editor& editor_;
    std::string query_;
    bool only_in_use_ = false;
    std::shared_ptr<const MaterialCatalog> catalog_;
    Watch map_watch_;
    std::vector<Name> listed_;
    Name shown_current_;
};

/// Draws a material's thumbnail over a rectangle, between these UVs.
void paint_material(Editor& editor, Name name, ImVec2 min, ImVec2 max, ImVec2 uv_min = {0, 0}, ImVec2 uv_max = {1, 1});

}  // namespace trowel
