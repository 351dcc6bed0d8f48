#include "editor/ui/shortcuts.h"

#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/drag_keys.h"
#include "editor/ui/keyboard.h"
#include "editor/ui/keymap.h"
#include "editor/ui/widgets.h"

namespace trowel {
namespace {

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
            if (command.context == context && is_offered(command, editor.document()) &&
                std::ranges::count(editor.keys_of(command), chord) > 0 && allowed_now(editor, command))
                return &command;
    return nullptr;
}

bool is_plain(std::string_view modifiers) {
    return modifiers.empty() || modifiers == "Shift+";
}

bool flies(const Editor& editor, std::string_view modifiers, std::string_view place) {
    return editor.settings.habits == Habits::trenchbroom && is_plain(modifiers) &&
           std::ranges::any_of(held_keys(),
                               [&](const Command& key) { return is_fly_key(key) && editor.key_of(key) == place; });
}

const Command* command_for(Editor& editor, const Stroke& stroke) {
    if (flies(editor, stroke.modifiers, stroke.place)) return nullptr;
    if (const Command* command = command_for(editor, stroke.chord())) return command;
    // A shortcut that this layout lacks, or has on a fly key, is found where a US keyboard has it.
    const std::string moved_to = place_of(stroke.place);
    const bool lost = moved_to.empty() || flies(editor, stroke.modifiers, moved_to);
    return lost ? command_for(editor, stroke.modifiers + stroke.place) : nullptr;
}

}  // namespace

bool key_pressed_for(const Editor& editor, std::string_view id) {
    const std::vector<std::string>& keys = editor.keys_of(*editor.commands.find(id));
    return std::ranges::any_of(pressed_strokes(), [&](const Stroke& stroke) {
        const bool is_typing = ImGui::GetIO().WantTextInput && is_plain(stroke.modifiers) &&
                               !(stroke.key.size() > 1 && stroke.key[0] == 'F');
        return !is_typing && std::ranges::count(keys, stroke.chord()) > 0;
    });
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
        handle_drag_keys(editor, editor.input);
        if (!editor.input.drag()) return;
    }
    // Whatever modifiers the drag is holding.
    if (editor.input.engaged() && escape_pressed()) return editor.input.back();

    const std::vector<Stroke> fresh = pressed_strokes();
    for (const Stroke& stroke : pressed_strokes(true)) {
        const Command* command = command_for(editor, stroke);
        if (!command || (!command->repeats && std::ranges::count(fresh, stroke.key, &Stroke::key) == 0)) continue;
        if (!editor.input.drag()) {
            editor.invoke(command->id);
        } else if (editor.input.typed().empty()) {
            editor.workspace.report(command->run(editor.document(), {}));  // Directly, which keeps the preview.
        }
    }
}

}  // namespace trowel
