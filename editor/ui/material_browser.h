#pragma once

#include <imgui.h>

#include "editor/ui/editor.h"

namespace trowel {

/// Thumbnails of the project's materials. Only those on screen are loaded.
class MaterialBrowser {
public:
    explicit MaterialBrowser(Editor& editor) : editor_(editor) {}

    /// Notes the current material as recent. Call on every frame.
    void update();
    void draw();
    /// Adds an image to the project, in the folder that is shown. False if the file is not named as an image.
    bool take_file(const Path& file);

private:
    enum class Filter { all, in_use, recent };

    void list_folders();
    void list_materials();
    bool draw_folder_button(float width);
    void draw_size_slider();
    bool draw_filter_button(Filter filter, const char* glyph, const char* help);
    void handle_cell(Name name, bool clicked);
    void draw_cell_menu(Name name);

    Editor& editor_;
    std::string query_;
    std::string folder_;  ///< Empty for all. Those below it are shown too.
    Filter filter_ = Filter::all;
    std::shared_ptr<const MaterialCatalog> catalog_;
    std::vector<std::pair<std::string, size_t>> folders_;  ///< Each after its parent, with how many materials it holds.
    std::vector<Name> recent_, in_use_, listed_;
    Watch map_watch_;
    Name shown_current_;
    DocumentKind kind_ = map_document;  ///< Of the document that the recent materials were used in.
};

/// Draws a material's thumbnail over a rectangle, between these UVs.
void paint_material(Editor& editor, Name name, ImVec2 min, ImVec2 max, ImVec2 uv_min = {0, 0}, ImVec2 uv_max = {1, 1});

/// Texels a repeat, as far as the material has loaded.
Vec2 shown_tile_size(Editor& editor, Name name);

}  // namespace trowel
