#include "editor/ui/material_cells.h"

#include <algorithm>

#include "editor/ui/material_browser.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

/// Smaller cells have no room for a name.
constexpr float least_named_side = 52;

void paint_cell(Editor& editor, Name name, ImVec2 min, float side, bool marked, bool hovered) {
    const ImVec2 max = min + ImVec2(side, side);
    // An oblong image is cropped rather than squashed.
    const Vec2 size = editor.materials->get(name, ImageDetail::thumbnail).material.texture_size;
    const glm::vec2 shown = std::min(size.x, size.y) / size;
    paint_material(editor, name, min, max, {0, 0}, {shown.x, shown.y});
    if (marked || hovered)
        ImGui::GetWindowDrawList()->AddRect(min + ImVec2(1, 1), max - ImVec2(1, 1),
                                            marked ? theme::accent : theme::text, px(4), 0, px(2));
}

/// Without its folders, if they do not fit.
std::string caption_of(Name name, float width) {
    const std::string& whole = name.str();
    return ImGui::CalcTextSize(whole.c_str()).x <= width ? whole : elided(whole.substr(whole.rfind('/') + 1), width);
}

}  // namespace

void draw_material_cells(Editor& editor, std::span<const Name> names, float side, Name marked, bool reveal,
                         const std::function<void(Name, bool clicked)>& on_cell) {
    const float gap = ImGui::GetStyle().ItemSpacing.x, width = ImGui::GetContentRegionAvail().x - px(4) + gap;
    const int columns = std::max(1, static_cast<int>(std::lround(width / (px(side) + gap))));
    const float cell_width = std::max(std::floor(width / static_cast<float>(columns) - gap), px(16));
    const float caption = cell_width < px(least_named_side) ? 0 : ImGui::GetTextLineHeight() + px(3);
    const float row_height = cell_width + caption + ImGui::GetStyle().ItemSpacing.y;
    if (const auto found = reveal ? std::ranges::find(names, marked) : names.end(); found != names.end()) {
        const ptrdiff_t row = (found - names.begin()) / columns;
        const float y = static_cast<float>(row) * row_height;
        ImGui::SetScrollY(std::min(y, std::max(ImGui::GetScrollY(), y + row_height - ImGui::GetWindowHeight())));
    }
    ImGuiListClipper clipper;
    for (clipper.Begin((static_cast<int>(names.size()) + columns - 1) / columns, row_height); clipper.Step();) {
        const int end = std::min(clipper.DisplayEnd * columns, static_cast<int>(names.size()));
        for (int cell = clipper.DisplayStart * columns; cell < end; ++cell) {
            if (cell % columns != 0) ImGui::SameLine();
            const Name name = names[cell];
            // By name, so that a drag or a menu stays with its material when the list changes.
            ImGui::PushID(name.c_str());
            const ImVec2 min = ImGui::GetCursorScreenPos();
            const bool clicked = ImGui::InvisibleButton("cell", {cell_width, cell_width + caption});
            name_last_widget(name.str());
            paint_cell(editor, name, min, cell_width, name == marked, ImGui::IsItemHovered());
            if (caption > 0)
                ImGui::GetWindowDrawList()->AddText(min + ImVec2(0, cell_width + px(2)),
                                                    name == marked ? theme::accent : theme::muted,
                                                    caption_of(name, cell_width).c_str());
            on_cell(name, clicked);
            ImGui::PopID();
        }
    }
}

std::optional<Name> MaterialPicker::draw(const char* id, Name material, const std::string& text, float width) {
    const ImVec2 min = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetFrameHeight(), inset = material.empty() ? px(8) : height + px(6);
    if (ImGui::Button(id, {width, height})) ImGui::OpenPopup("materials");
    if (!material.empty()) paint_cell(editor_, material, min, height, false, false);
    ImGui::GetWindowDrawList()->AddText(
        min + ImVec2(inset, ImGui::GetStyle().FramePadding.y), ImGui::GetColorU32(theme::text),
        elided(material.empty() ? text : material.str(), width - inset - px(4), true).c_str());

    hovered_ = {};
    ImGui::SetNextWindowPos(min + ImVec2(width, height + px(4)), ImGuiCond_Always, {1, 0});
    ImGui::SetNextWindowSize({px(330), std::min(px(400), ImGui::GetIO().DisplaySize.y - min.y - height - px(12))});
    if (!ImGui::BeginPopup("materials")) return std::nullopt;
    const bool opened = ImGui::IsWindowAppearing();
    if (opened) {
        query_.clear();
        ImGui::SetKeyboardFocusHere();
    }
    if (search_box("Find a material", query_) || opened) {
        const auto catalog = editor_.materials->loader().catalog();
        listed_ = catalog ? catalog->names() : std::vector<Name>();
        std::erase_if(listed_, [&](Name name) { return !matches_search(name.str(), query_); });
    }
    std::optional<Name> chosen;
    if (enter_pressed() && !listed_.empty()) chosen = listed_.front();
    ImGui::BeginChild("cells", {}, ImGuiChildFlags_None, ImGuiWindowFlags_AlwaysVerticalScrollbar);
    if (listed_.empty()) wrapped("No material matches.", theme::muted);
    draw_material_cells(editor_, listed_, 68, material, opened, [&](Name name, bool clicked) {
        if (ImGui::IsItemHovered()) hovered_ = name;
        if (clicked) chosen = name;
        tooltip(name.str());
    });
    ImGui::EndChild();
    if (chosen) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return chosen;
}

}  // namespace trowel
