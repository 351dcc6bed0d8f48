#include "editor/ui/tool_bars.h"

#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/bars.h"
#include "editor/ui/widgets.h"

namespace trowel {
namespace {

constexpr const char* select_glyph = "\ue569";
constexpr size_t most_choice_buttons = 4;

/// About how wide the options are with a button for each choice.
float full_width(std::span<const Option> options) {
    float width = 0;
    for (const Option& option : options) {
        width += ImGui::CalcTextSize(option.label.c_str()).x + px(20);
        const auto* choice = std::get_if<Option::Choice>(&option.control);
        if (!choice || choice->names.size() > most_choice_buttons) {
            width += px(choice ? 90 : std::holds_alternative<Option::Number>(option.control) ? 52 : 26);
            continue;
        }
        for (const std::string& name : choice->names) width += ImGui::CalcTextSize(name.c_str()).x + px(18);
    }
    return width;
}

void caption(const std::string& text) {
    if (text.empty()) return;
    ImGui::AlignTextToFramePadding();
    label(text, theme::muted);
    ImGui::SameLine(0, px(6));
}

bool lit_button(const std::string& text, bool lit) {
    ImGui::PushStyleColor(ImGuiCol_Button, lit ? theme::accent_wash : theme::field);
    ImGui::PushStyleColor(ImGuiCol_Text, lit ? theme::accent : theme::text);
    const bool pressed = ImGui::Button(text.c_str());
    ImGui::PopStyleColor(2);
    return pressed;
}

// Each of these draws one kind of control, and says whether the user changed its value.

bool draw_control(Editor& editor, const std::string& name, const Option::Number& number) {
    static double at_press = 0;  // Only one field is scrubbed at a time.
    caption(name);
    const NumberChange change = number_field(name.c_str(), *number.value, px(52), number.step,
                                             editor.document().project().settings.units_per_meter);
    if (ImGui::IsItemActivated()) at_press = *number.value;
    if (change.kind == NumberChange::none) return false;
    double value = change.kind == NumberChange::typed ? change.value : at_press + change.value;
    value = std::clamp(number.whole ? std::round(value) : value, number.low, number.high);
    return std::exchange(*number.value, value) != value;
}

bool draw_choice(const std::string& name, const Option::Choice& choice, bool is_tight) {
    caption(name);
    const int before = *choice.chosen;
    const bool drops_down = is_tight || choice.names.size() > most_choice_buttons;
    if (drops_down) {
        if (lit_button(choice.names[before] + " " + icon::expanded + "###" + name, false)) ImGui::OpenPopup("choices");
        if (!ImGui::BeginPopup("choices")) return false;
    }
    for (int index = 0; index < std::ssize(choice.names); ++index) {
        if (index > 0 && !drops_down) ImGui::SameLine(0, px(2));
        if (drops_down ? ImGui::MenuItem(choice.names[index].c_str(), nullptr, index == before)
                       : lit_button(choice.names[index], index == before))
            *choice.chosen = index;
    }
    if (drops_down) ImGui::EndPopup();
    return *choice.chosen != before;
}

bool draw_control(Editor&, const std::string& name, bool* on) {
    return ImGui::Checkbox(name.c_str(), on);
}

bool draw_control(Editor&, const std::string& name, Color* color) {
    caption(name);
    return ImGui::ColorEdit3(name.c_str(), &color->x, ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoLabel);
}

bool draw_control(Editor& editor, const std::string& name, const Option::Button& button) {
    const Command& command = *editor.commands.find(button.command);
    ImGui::BeginDisabled(!precondition(command, editor.document()));
    if (ImGui::Button(name.c_str())) editor.invoke(command.id);
    ImGui::EndDisabled();
    tooltip(command.label, editor.key_of(command), command.help);
    return false;
}

}  // namespace

void add_tool_commands(Editor& editor) {
    editor.tools.emplace_back("tool.select", select_glyph);
    editor.commands.add({.id = "tool.select",
                         .label = "Select and Draw",
                         .help = "Select, draw, move, resize and extrude.",
                         .menu = "Tools",
                         .keys = {"Shift+Esc"},
                         .checked = [&editor](const Document&) { return editor.input.tool_id().empty(); },
                         .run = simply([&editor] { editor.input.choose_tool(nullptr); })});
    editor.commands.add({.id = "tool.apply",
                         .label = "Apply Tool",
                         .menu = "Edit/Tool",
                         .keys = {"Enter", "NumEnter"},
                         .context = Context::points,
                         .run = [&editor](Document&, const Args&) { return editor.input.tool().apply(); }});
    editor.commands.add({.id = "tool.remove_last",
                         .label = "Remove Last Point",
                         .menu = "Edit/Tool",
                         .keys = {"Delete", "Backspace"},
                         .context = Context::points,
                         .run = [&editor](Document&, const Args&) { return editor.input.tool().remove_last(); }});
}

void draw_tool_buttons(Editor& editor) {
    // The gaps close up in a low window, and in a lower one still the wheel brings the rest into view.
    const float spare = ImGui::GetWindowHeight() - px(24) - ImGui::GetFrameHeight() * editor.tools.size();
    if (ImGui::IsWindowHovered()) ImGui::SetScrollY(ImGui::GetScrollY() - ImGui::GetIO().MouseWheel * px(60));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing,
                        {0, std::clamp(std::floor(spare / editor.tools.size()), 0.0f, px(3))});
    for (const auto& [id, glyph] : editor.tools) {
        if (!is_offered(*editor.commands.find(id), editor.document())) continue;
        if (editor.commands.find(id)->starts_section) ImGui::Separator();
        command_button(editor, id, glyph);
    }
    ImGui::PopStyleVar();
}

void draw_tool_options(Editor& editor) {
    // In a narrow window the wheel brings the rest of the row into view.
    if (ImGui::IsWindowHovered()) ImGui::SetScrollX(ImGui::GetScrollX() - ImGui::GetIO().MouseWheel * px(60));
    const std::string& id = editor.input.tool_id();
    const Command& command = *editor.commands.find(id.empty() ? "tool.select" : id);
    ImGui::AlignTextToFramePadding();
    heading(command.label);
    Tool& tool = editor.input.tool();
    const std::vector<Option> options = tool.options();
    const bool is_tight = ImGui::GetItemRectSize().x + full_width(options) > ImGui::GetWindowWidth() - px(20);
    bool changed = false;
    for (const Option& option : options) {
        ImGui::SameLine(0, px(14));
        ImGui::PushID(static_cast<int>(&option - options.data()));
        ImGui::BeginGroup();
        changed |= std::visit(
            [&]<class Control>(const Control& control) {
                if constexpr (std::is_same_v<Control, Option::Choice>) {
                    return draw_choice(option.label, control, is_tight);
                } else {
                    return draw_control(editor, option.label, control);
                }
            },
            option.control);
        ImGui::EndGroup();
        if (!option.help.empty()) tooltip(option.help);
        ImGui::PopID();
    }
    if (changed) tool.option_changed();
    if (!options.empty()) return;
    ImGui::SameLine(0, px(14));
    label(command.help, theme::muted);
}

}  // namespace trowel
