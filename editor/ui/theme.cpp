#include "editor/ui/theme.h"

#include "editor/render/view_renderer.h"
#include "editor/ui/fonts.h"

namespace trowel::theme {
namespace {

float current_scale = 1;

void set_colors(ImGuiStyle& style) {
    const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> slots) {
        for (const ImGuiCol slot : slots) style.Colors[slot] = ImGui::ColorConvertU32ToFloat4(color);
    };
    paint(text, {ImGuiCol_Text});
    paint(muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    paint(panel, {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg, ImGuiCol_Tab, ImGuiCol_TableHeaderBg});
    paint(IM_COL32(39, 41, 49, 255), {ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    paint(field, {ImGuiCol_FrameBg, ImGuiCol_FrameBgActive});
    paint(IM_COL32(27, 28, 34, 255), {ImGuiCol_FrameBgHovered});
    paint(raised, {ImGuiCol_Button, ImGuiCol_ScrollbarGrab, ImGuiCol_TableBorderLight});
    paint(hovered, {ImGuiCol_ButtonHovered, ImGuiCol_TabHovered, ImGuiCol_TabActive, ImGuiCol_Border,
                    ImGuiCol_Separator, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ResizeGripHovered});
    paint(IM_COL32(255, 255, 255, 20), {ImGuiCol_HeaderHovered});
    paint(accent_wash, {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive});
    paint(IM_COL32(255, 164, 66, 90), {ImGuiCol_TextSelectedBg});
    paint(accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_DragDropTarget,
                   ImGuiCol_ResizeGripActive});
    paint(IM_COL32(0, 0, 0, 110), {ImGuiCol_ModalWindowDimBg});
    paint(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_ResizeGrip, ImGuiCol_NavHighlight});
}

}  // namespace

void apply(float scale, float density) {
    current_scale = scale;
    load_fonts(*ImGui::GetIO().Fonts, scale, density);
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {10, 10};
    style.FramePadding = {8, 5};
    style.ItemSpacing = {8, 6};
    style.ItemInnerSpacing = {6, 4};
    style.ScrollbarSize = 11;
    style.WindowRounding = style.PopupRounding = 7;
    style.FrameRounding = style.GrabRounding = style.TabRounding = 5;
    style.DisabledAlpha = 0.4f;
    style.HoverFlagsForTooltipMouse = ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_AllowWhenDisabled;
    style.ScaleAllSizes(scale);
    set_colors(style);
}

float px(float size) {
    return std::round(size * current_scale);
}

ImFont* bold_font() {
    return ImGui::GetIO().Fonts->Fonts.back();
}

ImU32 axis_color(int axis) {
    return ImColor(axis_colors[axis].r, axis_colors[axis].g, axis_colors[axis].b);
}

}  // namespace trowel::theme
