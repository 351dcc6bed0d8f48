#include "editor/ui/gesture_help.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "editor/ui/keyboard.h"
#include "editor/ui/keymap.h"
#include "editor/ui/shortcuts.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"

namespace trowel {
namespace {

std::vector<Hint> own_gestures(const Editor& editor, std::vector<Hint> hints) {
    for (Hint& hint : hints) hint = {with_own_modifiers(editor, hint.gesture), with_own_modifiers(editor, hint.effect)};
    return hints;
}

std::vector<Hint> camera_gestures(const Editor& editor) {
    const Habits habits = editor.settings.habits;
    std::vector<Hint> hints = {
        {"Right drag", "Look around in 3D, where the wheel then sets the fly speed. Pan in 2D."},
        {fly_keys_text(editor),
         habits == Habits::trenchbroom ? "Fly. Shift is faster." : "Fly, while looking. Shift is faster."},
        {"Wheel", "Move toward the pointer. Shift zooms the lens."},
        {"Alt+right drag", "Orbit the point under the pointer."},
        {"Middle drag", habits == Habits::blender ? "Orbit. Shift pans." : "Pan."}};
    if (const std::string_view key = held_key(editor, "mouse.pan"); !key.empty())
        hints.push_back({fmt::format("{}+drag", key), "Pan."});
    hints.push_back({"Ctrl+Alt+wheel", "Step the grid."});
    return own_gestures(editor, std::move(hints));
}

std::vector<Hint> keys_where(const Editor& editor, const std::function<bool(const Command&)>& wanted) {
    std::vector<Hint> hints;
    for (const Command* command : bindables(editor))
        if (wanted(*command) && (is_offered(*command, editor.document()) || !editor.commands.find(command->id)) &&
            !editor.keys_of(*command).empty())
            hints.push_back({fmt::format("{}", fmt::join(editor.keys_of(*command), "  ")), command->label});
    return hints;
}

void section(std::string_view title, std::span<const Hint> hints, float keys_width) {
    if (hints.empty()) return;
    heading(title);
    name_last_widget(title);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(4)});
    for (const Hint& hint : hints) {
        ImGui::PushTextWrapPos(keys_width - px(8));
        label(hint.gesture, theme::accent);
        name_last_widget(hint.gesture);
        ImGui::PopTextWrapPos();
        ImGui::SameLine(keys_width);
        wrapped(hint.effect);
    }
    ImGui::PopStyleVar();
    ImGui::Dummy({0, px(6)});
}

void draw_gestures(Editor& editor) {
    ViewInput& input = editor.input;
    const float width = px(190);
    if (!input.tool_id().empty())
        section(editor.commands.find(input.tool_id())->label, own_gestures(editor, input.tool().gestures()), width);
    section(input.tool_id().empty() ? "Select and Draw" : "Otherwise, as in Select and Draw",
            own_gestures(editor, input.default_tool.gestures()), width);
    if (input.companion) section("In every tool", own_gestures(editor, input.companion->gestures()), width);
    section("Camera", camera_gestures(editor), width);
}

void draw_keys(Editor& editor) {
    const auto keys_in = [&](const char* title, Context context) {
        section(title, keys_where(editor, [&](const Command& command) { return command.context == context; }), px(132));
    };
    if (const Context context = editor.input.tool().context(); context != Context::global)
        keys_in("Keys in this tool", context);
    section("Tools", keys_where(editor, [](const Command& command) { return command.menu == "Tools"; }), px(132));
    const bool faces = !editor.document().selection().faces.empty();
    keys_in(faces ? "With faces selected" : "With objects selected", faces ? Context::faces : Context::objects);
    keys_in("In a drag", Context::drag);
}

}  // namespace

std::string fly_keys_text(const Editor& editor) {
    std::string keys;
    for (const Command& key : held_keys())
        if (is_fly_key(key)) keys += key_at(editor.key_of(key)) + " ";
    return keys;
}

void draw_gesture_help(Editor& editor, bool& open) {
    if (!begin_dialog("##gestures", 1020)) return;
    const float height = std::min(px(640), ImGui::GetIO().DisplaySize.y * 0.82f - px(72));
    ImGui::BeginChild("gestures", {ImGui::GetContentRegionAvail().x * 0.66f, height});
    draw_gestures(editor);
    ImGui::EndChild();
    ImGui::SameLine(0, px(18));
    ImGui::BeginChild("keys", {0, height});
    draw_keys(editor);
    ImGui::EndChild();
    const bool toggled = !ImGui::IsWindowAppearing() && key_pressed_for(editor, "help.gestures");
    if (primary_button("Close") || escape_pressed() || enter_pressed() || toggled) open = false;
    ImGui::SameLine();
    if (ImGui::Button("All Keys…", {px(96), 0})) {
        open = false;
        editor.invoke("settings.keys");
    }
    ImGui::EndPopup();
}

}  // namespace trowel
