#include "editor/ui/interface.h"

#include <imgui_internal.h>

#include "editor/ui/bars.h"
#include "editor/ui/editor_commands.h"
#include "editor/ui/shortcuts.h"

namespace trowel {
namespace {

/// A rectangle of the main window in the panels' colour.
void panel(const char* id, ImVec2 corner, ImVec2 size, ImVec2 padding, const std::function<void()>& draw) {
    ImGui::SetCursorScreenPos(corner);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme::panel);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    const bool visible = ImGui::BeginChild(id, ImMax(size, {1, 1}), ImGuiChildFlags_AlwaysUseWindowPadding,
                                           ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    if (visible) draw();
    ImGui::EndChild();
}

}  // namespace

Interface::Interface(Settings settings, std::function<void()> wake) : editor(std::move(settings), std::move(wake)) {
    add_commands();
}

void Interface::add_commands() {
    CommandTable& table = editor.commands;
    files.add_commands();
    add_history_commands(table);
    add_clipboard_commands(editor, viewports_);
    add_object_commands(table);
    add_selection_commands(table);
    add_material_commands(table);
    add_grid_commands(table);
    add_pointer_commands(editor, viewports_);
    add_view_commands(editor, viewports_);
    godot_.add_commands();
    files.on_saved = [this] { godot_.note_save(); };
    using Page = SettingsDialog::Page;
    const auto showing = [this](Page page) { return simply([this, page] { settings_dialog_.open(page); }); };
    table.add({.id = "settings",
               .label = "Settings…",
               .menu = "Edit",
               .starts_section = true,
               .keys = {"Ctrl+,"},
               .run = showing(Page::editor)});
    table.add({.id = "settings.project", .label = "Project Settings…", .menu = "Edit", .run = showing(Page::project)});
    table.add({.id = "palette",
               .label = "Find a Command…",
               .menu = "Help",
               .keys = {"F3", "Ctrl+Shift+P"},
               .run = simply([this] { palette_.open(); })});
    table.add({.id = "settings.keys", .label = "Keys…", .menu = "Help", .keys = {"F1"}, .run = showing(Page::keys)});
}

void Interface::build_frame(FlyKeys fly_keys) {
    editor.next_frame_in = infinity;
    editor.workspace.metres = editor.settings.metres;
    files.update();
    editor.sync();
    editor.materials->update();
    problems_.update();
    godot_.update();

    handle_shortcuts(editor);
    draw_menu_bar(editor, [this] { files.draw_recent_items(); });
    const ImGuiViewport& window = *ImGui::GetMainViewport();
    ImGui::SetNextWindowPos(window.WorkPos);
    ImGui::SetNextWindowSize(window.WorkSize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("editor", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar(2);
    draw_panels(fly_keys);
    ImGui::End();

    if (files.has_dialog()) {
        files.draw_dialogs();
    } else {
        palette_.draw();
        settings_dialog_.draw();
    }
    close_abandoned_dialog();
    run_invoked();
}

void Interface::draw_panels(FlyKeys fly_keys) {
    Settings& settings = editor.settings;
    const ImVec2 corner = ImGui::GetWindowPos(), size = ImGui::GetWindowSize(), padding(px(10), px(10));
    const float toolbar_height = ImGui::GetFrameHeight() + px(10), status_height = ImGui::GetTextLineHeight() + px(12);
    const float gap = px(4), scale = px(100) / 100, widest = 0.4f * size.x / scale;
    const float top = corner.y + toolbar_height + gap, height = size.y - toolbar_height - status_height - 2 * gap;
    const float left = settings.show_outliner ? px(std::min(settings.outliner_width, widest)) + gap : 0;
    const float right = size.x - (settings.show_inspector ? px(std::min(settings.inspector_width, widest)) + gap : 0);

    panel("toolbar", corner, {size.x, toolbar_height}, {px(6), px(4)}, [&] { draw_toolbar(editor); });
    // The views come first, so that the panels show what this frame's input has done.
    viewports_.draw({left, top}, {right - left, height}, fly_keys);
    if (settings.show_outliner) {
        splitter("outliner width", {left - gap, top}, {gap, height}, 0, settings.outliner_width, 1 / scale, 140, 900);
        panel("outliner", {0, top}, {left - gap, height}, padding, [&] { outliner_.draw(); });
    }
    if (settings.show_inspector) {
        splitter("inspector width", {right, top}, {gap, height}, 0, settings.inspector_width, -1 / scale, 270, 900);
        panel("inspector", {right + gap, top}, {size.x - right - gap, height}, padding, [&] {
            face_panel_.draw();
            ImGui::Spacing();
            ImGui::Separator();
            ImGui::Spacing();
            browser_.draw();
        });
    }
    panel("status", {0, top + height + gap}, {size.x, status_height}, {px(10), px(6)}, [&] { draw_status_bar(); });
}

void Interface::draw_status_bar() {
    const std::string summary = selection_summary(editor);
    const float badge = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(problems_.badge_text().c_str()).x;
    const float summary_start = badge - ImGui::CalcTextSize(summary.c_str()).x - px(24);
    godot_.idle() ? draw_status(editor, viewports_.hints(), summary_start - px(24))
                  : godot_.draw_progress(summary_start);
    ImGui::SameLine(summary_start);
    label(summary);
    ImGui::SameLine(badge);
    problems_.draw_badge();
}

void Interface::run_invoked() {
    for (auto& [id, args] : std::exchange(editor.invoked, {})) {
        const Command& command = *editor.commands.find(id);
        if (!command.params.empty() && args.empty() && precondition(command, editor.document())) {
            palette_.ask_for(command);
        } else {
            editor.workspace.report(editor.commands.run(id, editor.document(), std::move(args)));
        }
        editor.redraw_in(0);
    }
}

void Interface::render_views() {
    // Only the geometry: replacing the materials now would free textures that this frame's panels still name.
    editor.chunks->sync(editor.document());
    viewports_.render();
}

bool Interface::settled() const {
    return files.idle() && problems_.idle() && editor.materials->loader().idle() && !editor.input.navigator.animating();
}

}  // namespace trowel
