#include <fmt/format.h>
#include <imgui_internal.h>

#include "editor/tools/decal_tool.h"
#include "editor/ui/features.h"
#include "editor/ui/material_browser.h"
#include "editor/ui/surface_panels.h"
#include "editor/ui/widgets.h"

namespace trowel {
namespace {

constexpr const char* decal_glyph = "\ue982";

void add_panels(Editor& editor) {
    auto& blends = editor.own<BlendPanel>(editor);
    auto& material = editor.own<MaterialPanel>(editor);
    auto& browser = editor.own<MaterialBrowser>(editor);
    editor.panels.push_back({Dock::inspector, "Blend", [&blends] { blends.draw(); }});
    editor.panels.push_back({Dock::inspector, "Material", [&material] { material.draw(); }});
    editor.panels.push_back({.dock = Dock::browser,
                             .title = "Materials",
                             .draw = [&browser] { browser.draw(); },
                             .update = [&browser] { browser.update(); }});
    editor.file_takers.emplace_back([&browser](const Path& file) { return browser.take_file(file); });
}

void add_decals(Editor& editor) {
    editor.add_tool({.id = "tool.decal",
                     .label = "Decal Tool",
                     .help = "Click a wall to add the current material, then drag its handles."},
                    decal_glyph, [&editor](Workspace& workspace) {
                        return std::make_unique<DecalTool>(
                            workspace, [&editor](Name name) { return shown_tile_size(editor, name); });
                    });
    editor.context_menu_extras.emplace_back([&editor](const std::optional<Hit>& hit) {
        Document& document = editor.document();
        if (!hit || !document.map().contains(hit->node) || !decal_frame(document.map().node(hit->node)) ||
            editor.input.tool_id() == "tool.decal" ||
            object_of(document.map(), hit->node, document.selection().open_group) != hit->node)
            return;
        if (ImGui::MenuItem("Adjust This Decal")) {
            document.select(document.selection().of_objects({hit->node}));
            editor.invoke("tool.decal");
        }
        ImGui::Separator();
    });
}

struct ModeInfo {
    const char *id, *name, *help;
};

/// In the order of ViewMode.
constexpr std::array<ModeInfo, 7> modes = {
    {{"materials", "Materials", "Faces look as they will in the game."},
     {"uv_checker", "UV Checker", "Eight squares a repeat, redder along U and greener along V."},
     {"texel_density", "Texel Density", "Pixels of the image to a metre."},
     {"vertex_color", "Vertex Colour", "The painted colours alone."},
     {"blend_weight", "Blend Weight", "Black is the first material and white the second. Blue is no blend."},
     {"normals", "Normals", "Red, green and blue rise with the normal's X, Y and Z."},
     {"light_texels", "Light Map Texels", "A square is one texel of the light map. Blue faces get no chart."}}};

/// In the bottom right corner of the pane that is being annotated.
void draw_mode_key(ViewMode mode) {
    const ModeInfo& info = modes[static_cast<size_t>(mode)];
    const bool has_scale = mode == ViewMode::texel_density;
    const std::string title = has_scale ? "Texel Density, pixels a metre" : info.name;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImVec2 cell(px(36), ImGui::GetTextLineHeight() + px(2)), padding(px(8), px(5));
    const ImVec2 size =
        has_scale ? ImVec2(cell.x * density_colors.size(), 2 * cell.y + px(2)) : ImGui::CalcTextSize(title.c_str());
    const ImVec2 at = ImFloor(draw.GetClipRectMax() - size - padding - ImVec2(px(8), px(8)));
    draw.AddRectFilled(at - padding, at + size + padding, theme::plate, px(5));
    draw.AddText(at, theme::text, title.c_str());
    for (size_t k = 0; has_scale && k < density_colors.size(); ++k) {
        const glm::vec3& color = density_colors[k];
        const ImVec2 min = at + ImVec2(cell.x * static_cast<float>(k), cell.y + px(2));
        const std::string text = std::to_string(lowest_density << k);
        draw.AddRectFilled(min, min + cell, ImGui::GetColorU32({color.r, color.g, color.b, 1}));
        draw.AddText(ImFloor(min + (cell - ImGui::CalcTextSize(text.c_str())) / 2),
                     k == 0 ? theme::text : theme::backdrop, text.c_str());
    }
}

void add_view_modes(Editor& editor) {
    for (size_t index = 0; index < modes.size(); ++index) {
        const auto mode = static_cast<ViewMode>(index);
        editor.commands.add({.id = fmt::format("view.show_{}", modes[index].id),
                             .label = fmt::format("Show {}", modes[index].name),
                             .help = modes[index].help,
                             .menu = "View/Faces",
                             .checked = [&editor, mode](const Document&) { return editor.view_mode == mode; },
                             .run = simply([&editor, mode] {
                                 editor.view_mode = editor.view_mode == mode ? ViewMode::materials : mode;
                             })});
    }
    editor.annotators.emplace_back([&editor](Overlay&, const View& view) {
        if (editor.view_mode != ViewMode::materials && (view.is_3d() || editor.settings.textured_2d))
            draw_mode_key(editor.view_mode);
    });
}

}  // namespace

void add_surfacing(Editor& editor, Viewports&) {
    add_panels(editor);
    add_decals(editor);
    add_view_modes(editor);
}

}  // namespace trowel
