#include "editor/ui/console.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/shortcuts.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

using Line = ScriptRunner::Line;

constexpr const char* copy_glyph = "\ue14d";
constexpr const char* clear_glyph = "\ue16c";

}  // namespace

Console::Console(Editor& editor, ScriptRunner& runner) : editor_(editor), runner_(runner) {
    const CommandTable table = headless_commands();
    for (const Command& command : table.all()) command_ids_.push_back(command.id);
    std::ranges::sort(command_ids_);
}

void Console::toggle() {
    wants_focus_ = editor_.settings.show_console ^= true;
}

void Console::draw() {
    const auto breaks = static_cast<float>(std::min<ptrdiff_t>(std::ranges::count(input_, '\n'), 8));
    const float room = ImGui::GetContentRegionAvail().y - ImGui::GetStyle().ItemSpacing.y;
    const float height = ImGui::GetFrameHeight() + std::min(breaks * ImGui::GetTextLineHeight(), room / 2);
    draw_log(std::max(room - height, 1.0f));
    draw_input(height);
    draw_buttons();
}

void Console::draw_log(float height) {
    ImGui::BeginChild("log", {0, height});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(2)});
    if (runner_.log.empty())
        wrapped(
            "Type Lua, such as cmd(\"move\", {by = {0, 16, 0}}) or map.bounds(). help() lists the commands, and Tab "
            "completes their ids. Shift+Enter starts a new line, and Up recalls earlier ones.",
            theme::muted);
    for (const Line& line : runner_.log) {
        line.kind == Line::typed ? wrapped("> " + line.text, theme::muted)
                                 : wrapped(line.text, line.kind == Line::error ? theme::error : theme::text);
        name_last_widget(line.text);
    }
    if (std::exchange(runner_.log_grew, false)) ImGui::SetScrollHereY(1);
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

void Console::draw_input(float height) {
    if (wants_focus_ && runner_.idle() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        // SetKeyboardFocusHere does not reach a field of several lines that has never been clicked.
        ImGui::ActivateItemByID(ImGui::GetID("##lua"));
        GImGui->NavNextActivateFlags = ImGuiActivateFlags_PreferInput;
        GImGui->WantTextInputNextFrame = 1;  // Focus takes a frame or two, in which no key may be a shortcut.
        editor_.redraw_in(0);
    }
    const bool was_empty = input_.empty();
    const ImGuiInputTextFlags flags = ImGuiInputTextFlags_CallbackCharFilter | ImGuiInputTextFlags_CallbackAlways |
                                      ImGuiInputTextFlags_CallbackCompletion |
                                      (was_empty ? ImGuiInputTextFlags_NoUndoRedo : 0);
    const auto on_edit = [](ImGuiInputTextCallbackData* field) {
        return static_cast<Console*>(field->UserData)->edit(*field), 0;
    };
    const float buttons = 3 * (ImGui::GetFrameHeight() + px(4)) + px(4);
    ImGui::InputTextMultiline("##lua", &input_, {-buttons, height}, flags, on_edit, this);
    name_last_widget("Lua");
    const bool active = ImGui::IsItemActive();
    if (runner_.idle() && (active || !ImGui::IsItemVisible() || ImGui::IsMouseClicked(0))) wants_focus_ = false;
    if (!active) return;
    // The field has no use for these, nor for undo while it is empty.
    for (const char* id : {"script.console", "script.again", "file.save", "file.quit", "palette", "help.gestures"})
        if (key_pressed_for(editor_, id)) editor_.invoke(id);
    for (const char* id : {"undo", "redo"})
        if (was_empty && key_pressed_for(editor_, id)) editor_.invoke(id);
}

void Console::submit(std::string_view text) {
    if (trim(text).empty()) return;
    if (history_.empty() || history_.back() != text) history_.emplace_back(text);
    recalled_ = history_.size();
    runner_.run({.name = "console", .source = std::string(text), .echoes = true});
    wants_focus_ = true;  // A slow script's dialog takes it away.
}

void Console::draw_buttons() {
    ImGui::SameLine(0, px(6));
    if (icon_button(copy_glyph)) {
        std::string text;
        for (const Line& line : runner_.log) text += line.text + "\n";
        ImGui::SetClipboardText(text.c_str());
    }
    tooltip("Copy the output");
    ImGui::SameLine(0, px(2));
    if (icon_button(clear_glyph)) runner_.clear();
    tooltip("Clear the output and the variables");
    ImGui::SameLine(0, px(2));
    if (icon_button(icon::remove)) toggle();
    tooltip("Close the console", editor_.key_of(*editor_.commands.find("script.console")));
}

void Console::edit(ImGuiInputTextCallbackData& field) {
    if (field.EventFlag == ImGuiInputTextFlags_CallbackCompletion) return complete(field);
    if (field.EventFlag == ImGuiInputTextFlags_CallbackCharFilter) {
        // Enter is caught as a character, since the field's own way would give up the focus.
        entered_ = field.EventChar == '\n' && ImGui::GetIO().KeyMods == 0;
        if (entered_) field.EventChar = 0;
        return;
    }
    const std::string_view text(field.Buf, field.BufTextLen);
    if (std::exchange(entered_, false)) {
        submit(text);
        return field.DeleteChars(0, field.BufTextLen);
    }
    const bool recalling = recalled_ < history_.size() && text == history_[recalled_];
    if (!recalling && text.find('\n') != std::string_view::npos) return;  // The arrows move the caret.
    const bool back = ImGui::IsKeyPressed(ImGuiKey_UpArrow) && recalled_ > 0;
    if (!back && !(ImGui::IsKeyPressed(ImGuiKey_DownArrow) && recalled_ < history_.size())) return;
    if (recalled_ == history_.size()) draft_ = text;
    back ? --recalled_ : ++recalled_;
    field.DeleteChars(0, field.BufTextLen);
    field.InsertChars(0, (recalled_ < history_.size() ? history_[recalled_] : draft_).c_str());
}

void Console::complete(ImGuiInputTextCallbackData& field) {
    const std::string_view before(field.Buf, field.CursorPos);
    const std::string_view typed = before.substr(before.find_last_of("\"'") + 1);
    std::vector<std::string_view> ids;
    for (const std::string& id : command_ids_)
        if (typed.size() < before.size() && id.starts_with(typed)) ids.push_back(id);
    if (ids.empty()) return;
    // They are sorted, so the first and the last differ soonest.
    const char* shared_end = std::ranges::mismatch(ids.front(), ids.back()).in1;
    if (ids.size() > 1) editor_.workspace.say(fmt::format("{}", fmt::join(ids, "   ")));
    field.InsertChars(field.CursorPos, ids.front().data() + typed.size(), shared_end);
}

}  // namespace trowel
