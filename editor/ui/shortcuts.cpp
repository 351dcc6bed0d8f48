#include "editor/ui/shortcuts.h"

#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/drag_keys.h"
#include "editor/ui/widgets.h"

namespace trowel {
namespace {

std::string key_name(ImGuiKey key) {
    constexpr std::pair<ImGuiKey, const char*> shorter[] = {{ImGuiKey_LeftArrow, "Left"},
                                                            {ImGuiKey_RightArrow, "Right"},
                                                            {ImGuiKey_UpArrow, "Up"},
                                                            {ImGuiKey_DownArrow, "Down"},
                                                            {ImGuiKey_PageUp, "PgUp"},
                                                            {ImGuiKey_PageDown, "PgDn"},
                                                            {ImGuiKey_Escape, "Esc"},
                                                            {ImGuiKey_LeftBracket, "["},
                                                            {ImGuiKey_RightBracket, "]"},
                                                            {ImGuiKey_Minus, "-"},
                                                            {ImGuiKey_Equal, "="},
                                                            {ImGuiKey_Comma, ","},
                                                            {ImGuiKey_KeypadAdd, "Num+"},
                                                            {ImGuiKey_KeypadSubtract, "Num-"},
                                                            {ImGuiKey_KeypadDecimal, "NumDot"}};
    for (const auto& [known, name] : shorter)
        if (known == key) return name;
    const std::string name = ImGui::GetKeyName(key);
    return name.starts_with("Keypad") ? "Num" + name.substr(6) : name;
}

bool is_modifier(int key) {
    return key >= ImGuiKey_LeftCtrl && key <= ImGuiKey_RightSuper;
}

bool allowed_now(const Editor& editor, const Command& command) {
    if (command.id == "back") return true;
    if (editor.input.navigator.fly_locked()) return command.id == "view.fly";
    if (editor.input.drag()) return command.id == "grid.finer" || command.id == "grid.coarser";
    return !editor.input.engaged();
}

const Command* command_for(Editor& editor, const std::string& chord) {
    const Selection& selection = editor.document().selection();
    const Context selected = selection.faces.empty() ? Context::objects : Context::faces;
    const Context of_tool = editor.input.tool().context();
    for (const Context context : {of_tool == Context::global ? selected : of_tool, selected, Context::global})
        for (const Command& command : editor.commands.all())
            if (command.context == context && std::ranges::count(editor.keys_of(command), chord) > 0 &&
                allowed_now(editor, command))
                return &command;
    return nullptr;
}

}  // namespace

std::vector<std::string> pressed_chords(bool with_repeats) {
    const ImGuiIO& io = ImGui::GetIO();
    std::vector<std::string> chords;
    for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_GamepadStart; ++key) {
        if (is_modifier(key) || !ImGui::IsKeyPressed(static_cast<ImGuiKey>(key), with_repeats)) continue;
        chords.push_back(std::string(io.KeyCtrl ? "Ctrl+" : "") + (io.KeyAlt ? "Alt+" : "") +
                         (io.KeyShift ? "Shift+" : "") + (io.KeySuper ? "Super+" : "") +
                         key_name(static_cast<ImGuiKey>(key)));
    }
    return chords;
}

bool views_have_keyboard() {
    return !ImGui::GetIO().WantTextInput && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

void handle_shortcuts(Editor& editor) {
    if (!views_have_keyboard()) {
        if (escape_pressed() && !ImGui::GetTopMostPopupModal()) ImGui::ClosePopupsExceptModals();
        return;
    }
    // A widget that is being dragged has the keys.
    if (ImGui::IsAnyItemActive() && !editor.input.engaged()) return;
    if (editor.input.drag() && !editor.input.navigator.active()) {
        handle_drag_keys(editor);
        if (!editor.input.drag()) return;
    }
    // Whatever modifiers the drag is holding.
    if (editor.input.engaged() && escape_pressed()) return editor.input.back();

    const std::vector<std::string> fresh = pressed_chords();
    for (const std::string& chord : pressed_chords(true)) {
        const Command* command = command_for(editor, chord);
        if (!command || (!command->repeats && std::ranges::count(fresh, chord) == 0)) continue;
        if (!editor.input.drag()) {
            editor.invoke(command->id);
        } else if (editor.input.typed().empty()) {
            editor.workspace.report(command->run(editor.document(), {}));  // Directly, which keeps the preview.
        }
    }
}

}  // namespace trowel
