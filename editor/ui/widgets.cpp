#include "editor/ui/widgets.h"

#include <imgui_internal.h>

#include "editor/tools/arithmetic.h"
#include "editor/ui/widget_log.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

/// Only one number field is typed in or scrubbed at a time.
struct NumberState {
    ImGuiID typing = 0;
    int frames_typing = 0;
    std::string text;
    bool edited = false;
    double scrubbed = 0;
};
NumberState number_state;

NumberChange type_number(float width, double units_per_meter) {
    NumberState& state = number_state;
    if (state.frames_typing++ == 0) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(width);
    const bool entered = ImGui::InputText("##typed", &state.text,
                                          ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue);
    state.edited |= ImGui::IsItemEdited();
    const std::optional<double> value = evaluate(state.text, units_per_meter);
    if (!value && !state.text.empty())
        ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), theme::error,
                                            ImGui::GetStyle().FrameRounding);
    if (!entered && (ImGui::IsItemActive() || state.frames_typing < 3)) return {};
    state.typing = 0;
    return value && state.edited && !escape_pressed() ? NumberChange{NumberChange::typed, *value} : NumberChange();
}

}  // namespace

void label(std::string_view text, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(text.empty() ? "" : text.data(), text.empty() ? nullptr : text.data() + text.size());
    ImGui::PopStyleColor();
}

void wrapped(std::string_view text, ImU32 color) {
    ImGui::PushTextWrapPos(0);
    label(text, color);
    ImGui::PopTextWrapPos();
}

void heading(std::string_view text) {
    ImGui::PushFont(theme::bold_font());
    label(text);
    ImGui::PopFont();
}

std::string elided(std::string text, float width, bool keep_end) {
    if (ImGui::CalcTextSize(text.c_str()).x <= width) return text;
    const auto continues_letter = [](char byte) { return (byte & 0xC0) == 0x80; };
    constexpr size_t longest = 400;
    for (size_t size = std::min(text.size(), longest); size-- > 0;) {
        const size_t cut = keep_end ? text.size() - size : size;
        if (continues_letter(text[cut])) continue;
        std::string shorter = keep_end ? "…" + text.substr(cut) : text.substr(0, cut) + "…";
        if (ImGui::CalcTextSize(shorter.c_str()).x <= width) return shorter;
    }
    return {};
}

void tooltip(std::string_view text, std::string_view keys, std::string_view more) {
    name_last_widget(text);
    if (ImGui::IsItemActive() || !ImGui::BeginItemTooltip()) return;
    ImGui::PushTextWrapPos(px(420));
    label(text);
    if (!keys.empty()) {
        ImGui::SameLine(0, px(14));
        label(keys, theme::muted);
    }
    if (!more.empty()) label(more, theme::muted);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool icon_button(const char* glyph, bool lit, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Button, lit ? theme::accent_wash : 0);
    ImGui::PushStyleColor(ImGuiCol_Text, lit ? theme::accent : color);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    const bool pressed = ImGui::Button(glyph, {ImGui::GetFrameHeight() + px(2), 0});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    return pressed;
}

bool primary_button(const char* text) {
    ImGui::PushStyleColor(ImGuiCol_Button, theme::accent);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(255, 186, 108, 255));
    ImGui::PushStyleColor(ImGuiCol_Text, theme::backdrop);
    const bool pressed = ImGui::Button(text, {px(96), 0});
    ImGui::PopStyleColor(3);
    return pressed;
}

bool search_box(const char* hint, std::string& query, float spare) {
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - spare);
    const bool changed = ImGui::InputTextWithHint("##search", (std::string(icon::search) + " " + hint).c_str(), &query);
    name_last_widget(hint);
    return changed;
}

bool list_row(std::string_view text, std::string_view aside, bool selected, ImU32 color) {
    const ImVec2 at = ImGui::GetCursorScreenPos() + ImVec2(px(4), px(2));
    const float width = ImGui::GetContentRegionAvail().x - px(8);
    const bool clicked = ImGui::Selectable("##row", selected,
                                           ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_DontClosePopups,
                                           {0, ImGui::GetTextLineHeight() + px(4)});
    if (!ImGui::IsItemVisible()) return clicked;
    name_last_widget(text);
    const std::string right(aside);
    const float right_width = ImGui::CalcTextSize(right.c_str()).x;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddText(at, color, elided(std::string(text), width - right_width - px(8)).c_str());
    draw.AddText(at + ImVec2(width - right_width, 0), theme::muted, right.c_str());
    return clicked;
}

float share_of(float width, int count) {
    return std::floor((width + px(field_gap)) / static_cast<float>(count) - px(field_gap));
}

void splitter(const char* id, ImVec2 at, ImVec2 size, int axis, float& value, float per_pixel, float low, float high) {
    ImGui::SetCursorScreenPos(at);
    ImGui::InvisibleButton(id, ImMax(size, {1, 1}));
    if (ImGui::IsItemActive()) value += (ImGui::GetMousePos()[axis] - at[axis] - size[axis] / 2) * per_pixel;
    value = ImClamp(value, low, ImMax(low, high));
    if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
    ImGui::SetMouseCursor(axis == 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddRectFilled(at, at + size, ImGui::IsItemActive() ? theme::accent : theme::hovered);
}

bool begin_dialog(const char* title, float width) {
    if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    const ImGuiViewport& window = *ImGui::GetMainViewport();
    ImGui::SetNextWindowPos({window.Size.x / 2, window.Size.y * 0.14f}, ImGuiCond_Always, {0.5f, 0});
    ImGui::SetNextWindowSize({ImMin(px(width), window.Size.x), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(16), px(14)});
    const bool open = ImGui::BeginPopupModal(
        title, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    GImGui->DimBgRatio = 1;  // No fade, which would need frames that nothing else asks for.
    if (open && title[0] != '#') heading(title);
    return open;
}

void close_abandoned_dialog() {
    const ImGuiWindow* dialog = ImGui::GetTopMostPopupModal();
    if (dialog && !dialog->Active) ImGui::ClosePopupToLevel(0, true);
}

bool enter_pressed() {
    return !ImGui::IsWindowAppearing() &&
           (ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false));
}

bool escape_pressed() {
    return ImGui::IsKeyPressed(ImGuiKey_Escape, false);
}

NumberChange number_field(const char* id, std::optional<double> value, float width, double step, double units_per_meter,
                          ImU32 mark) {
    NumberState& state = number_state;
    const ImGuiID own = ImGui::GetID(id);
    if (state.typing == own) {
        ImGui::PushID(id);
        const NumberChange change = type_number(width, units_per_meter);
        ImGui::PopID();
        return change;
    }
    const bool released = ImGui::InvisibleButton(id, {ImMax(width, 1.0f), ImGui::GetFrameHeight()});
    const ImVec2 min = ImGui::GetItemRectMin(), max = ImGui::GetItemRectMax();
    const bool hot = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (hot) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(min, max, ImGui::GetColorU32(hot ? theme::raised : theme::field),
                       ImGui::GetStyle().FrameRounding);
    if (mark != 0) draw.AddRectFilled(min + ImVec2(0, px(6)), {min.x + px(2), max.y - px(6)}, ImGui::GetColorU32(mark));
    const std::string text = value ? short_number(*value, 4) : "mixed";
    draw.AddText(min + ImGui::GetStyle().FramePadding, ImGui::GetColorU32(value ? theme::text : theme::muted),
                 elided(text, width - px(10)).c_str());

    const ImGuiIO& io = ImGui::GetIO();
    const bool moved = io.MouseDragMaxDistanceSqr[0] > px(4) * px(4);
    if (ImGui::IsItemActivated()) state.scrubbed = 0;
    if (ImGui::IsItemActive() && (escape_pressed() || io.AppFocusLost))
        return ImGui::ClearActiveID(), NumberChange{NumberChange::cancelled};
    if (ImGui::IsItemActive())
        state.scrubbed += io.MouseDelta.x / px(3) * (io.KeyCtrl ? 8 : 1) * (io.KeyShift ? 0.1 : 1);
    const double change = std::round(state.scrubbed) * step;
    if (moved && ImGui::IsItemActive()) return {NumberChange::scrubbing, change};
    if (moved && ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(0)) return {NumberChange::scrubbed, change};
    if (released) state = {.typing = own, .text = value ? text : ""};
    return {};
}

}  // namespace trowel
