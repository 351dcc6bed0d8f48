#include "editor/ui/interface.h"

#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/bars.h"
#include "editor/ui/editor_commands.h"
#include "editor/ui/features.h"
#include "editor/ui/shortcuts.h"
#include "editor/ui/tool_bars.h"
#include "editor/ui/widgets.h"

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

bool is_shown(const Editor& editor, const Panel& part) {
    return (part.dock == Dock::dialog || (part.documents & editor.document().kind())) && (!part.shown || part.shown());
}

}  // namespace

Interface::Interface(Settings settings, std::function<void()> wake) : editor(std::move(settings), std::move(wake)) {
    add_commands();
}

void Interface::add_commands() {
    CommandTable& table = editor.commands;
    files.add_commands();
    table.add_windowless(add_history_commands);
    add_clipboard_commands(editor, viewports_);
    add_editing_commands(table);
    add_tool_commands(editor);
    add_pointer_commands(editor, viewports_);
    add_view_commands(editor, viewports_);
    for (const auto add :
         {add_transforming, add_corner_editing, add_cutting, add_texturing, add_uv_editing, add_surfacing,
          add_sculpting, add_modelling, add_scattering, add_lighting, add_entity_editing, add_versions})
        add(editor, viewports_);
    add_organising(editor, viewports_, problems_);
    add_scripting(editor);
    godot_.add_commands();
    add_baking(editor, problems_);
    files.on_saved = [this] { godot_.note_save(); };
    table.add({.id = "palette",
               .label = "Find a Command…",
               .menu = "Help",
               .keys = {"F3", "Ctrl+Shift+P"},
               .run = simply([this] { palette_.open(); })});
    add_preferences(editor);
    add_welcoming(editor);
    for (const DocumentKind kind : {vcm_document, wireframe_document}) {
        table.share(kind, {"file.new", "file.new_project", "file.open", "file.save", "file.save_as", "file.quit"});
        table.share(kind, {"back", "palette", "settings", "settings.keys", "help.", "grid.", "view.problems"});
        table.share(kind, {"view.panes1", "view.panes2", "view.panes3", "view.panes4", "view.cycle", "view.maximise"});
        table.share(kind, {"view.3d", "view.top", "view.front", "view.side"});
        table.share(kind, {"view.focus", "view.fly", "view.reset_zoom", "view.inspector"});
        editor.share_panels(kind, {"Problems"});
    }
    table.share(vcm_document, {"tool.select"});
    add_vcm_editing(editor, viewports_);
    add_wireframe_editing(editor, viewports_);
}

void Interface::build_frame() {
    editor.next_frame_in = infinity;
    editor.panel_hints.clear();
    editor.workspace.metres = editor.settings.metres;
    editor.workspace.habits = editor.settings.habits;
    files.update();
    editor.sync();
    editor.materials->update();
    problems_.update();
    godot_.update();
    for (const Panel& part : editor.panels)
        if (part.update) part.update();

    handle_shortcuts(editor);
    if (const auto home = editor.home_tools.find(editor.document().kind());
        home != editor.home_tools.end() && editor.input.tool_id().empty())
        editor.workspace.report(editor.commands.run(home->second, editor.document()));
    if (menus_watch_.changed(editor, editor.commands.all().size())) menus_ = offered_menus(editor);
    draw_menu_bar(editor, menus_, [this] { files.draw_recent_items(); });
    const ImGuiViewport& window = *ImGui::GetMainViewport();
    ImGui::SetNextWindowPos(window.WorkPos);
    ImGui::SetNextWindowSize(window.WorkSize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("editor", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar(2);
    draw_panels();
    ImGui::End();

    if (files.has_dialog()) {
        files.draw_dialogs();
    } else {
        palette_.draw();
        for (const Panel& part : editor.panels)
            if (part.dock == Dock::dialog && is_shown(editor, part)) part.draw();
    }
    close_abandoned_dialog();
    run_invoked();
    if (std::string remark = editor.document().take_remark(); !remark.empty()) {
        editor.workspace.say(std::move(remark));
        editor.redraw_in(0);
    }
}

void Interface::draw_panels() {
    Settings& settings = editor.settings;
    const ImVec2 corner = ImGui::GetWindowPos(), size = ImGui::GetWindowSize(), padding(px(10), px(10));
    const float toolbar_height = ImGui::GetFrameHeight() + px(10), status_height = ImGui::GetTextLineHeight() + px(12);
    const float gap = px(4), scale = px(100) / 100, widest = 0.4f * size.x / scale;
    const float strip_top = corner.y + toolbar_height + gap, strip_height = ImGui::GetFrameHeight() + px(8);
    const float top = strip_top + strip_height + gap, bottom = corner.y + size.y - status_height - gap,
                height = bottom - top;
    const bool has_left = settings.show_outliner && has_panels(Dock::left);
    const float left = has_left ? px(std::min(settings.outliner_width, widest)) + gap : 0;
    const float right = size.x - (settings.show_inspector ? px(std::min(settings.inspector_width, widest)) + gap : 0);
    const float tools_width = ImGui::GetFrameHeight() + px(10), middle = left + tools_width + gap;
    const float below =
        has_panels(Dock::below) ? px(std::min(settings.console_height, 0.6f * height / scale)) + gap : 0;
    const float beside = has_panels(Dock::beside) ? std::floor((right - middle) * settings.uv_editor_share) + gap : 0;
    const ImVec2 views_end(right - beside, bottom - below);

    panel("toolbar", corner, {size.x, toolbar_height}, {px(6), px(4)}, [&] { draw_toolbar(editor); });
    // The views come first, so that the panels show what this frame's input has done.
    viewports_.draw({middle, top}, views_end - ImVec2(middle, top));
    panel("tools", {left, top}, {tools_width, height}, {px(4), px(4)}, [&] { draw_tool_buttons(editor); });
    panel("options", {0, strip_top}, {right, strip_height}, {px(10), px(4)}, [&] { draw_tool_options(editor); });
    if (beside > 0) {
        const float tall = views_end.y - top;
        splitter("beside width", {views_end.x, top}, {gap, tall}, 0, settings.uv_editor_share, -1 / (right - middle),
                 0.2f, 0.8f);
        panel("beside", {views_end.x + gap, top}, {beside - gap, tall}, padding, [&] { draw_dock(Dock::beside); });
    }
    if (below > 0) {
        splitter("below height", {middle, views_end.y}, {right - middle, gap}, 1, settings.console_height, -1 / scale,
                 90, 900);
        panel("below", {middle, views_end.y + gap}, {right - middle, below - gap}, padding,
              [&] { draw_dock(Dock::below); });
    }
    if (has_left) {
        splitter("outliner width", {left - gap, top}, {gap, height}, 0, settings.outliner_width, 1 / scale, 140, 900);
        panel("outliner", {0, top}, {left - gap, height}, padding, [&] { draw_dock(Dock::left); });
    }
    if (settings.show_inspector) {
        const float tall = bottom - strip_top;
        splitter("inspector width", {right, strip_top}, {gap, tall}, 0, settings.inspector_width, -1 / scale, 270, 900);
        panel("inspector", {right + gap, strip_top}, {size.x - right - gap, tall}, {padding.x, px(4)}, [&] {
            draw_dock(Dock::inspector);
            ImGui::Separator();
            draw_dock(Dock::browser);
        });
    }
    panel("status", {0, bottom + gap}, {size.x, status_height}, {px(10), px(6)}, [&] { draw_status_bar(); });
}

bool Interface::has_panels(Dock dock) const {
    return std::ranges::any_of(editor.panels,
                               [&](const Panel& part) { return part.dock == dock && is_shown(editor, part); });
}

void Interface::draw_dock(Dock dock) {
    std::vector<const Panel*> parts;
    for (const Panel& part : editor.panels)
        if (part.dock == dock && is_shown(editor, part)) parts.push_back(&part);
    if (parts.empty()) return;
    if (parts.size() == 1) return parts.front()->draw();
    // The tab that was chosen last, of those that are there now, is in front.
    const auto rank = [&](const Panel* part) { return chosen_at_[part]; };
    for (const Panel* part : parts) {
        if (editor.raised_panel != part->title) continue;
        editor.raised_panel.clear();
        chosen_at_[part] = ++choices_;
    }
    const Panel* front = *std::ranges::max_element(parts, {}, rank);
    const float end = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    ImGui::PushID(static_cast<int>(dock));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(2), px(2)});
    for (const Panel* part : parts) {
        const float width = ImGui::CalcTextSize(part->title.c_str()).x + px(14);
        if (part != parts.front() && ImGui::GetItemRectMax().x + px(2) + width <= end) ImGui::SameLine();
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
        ImGui::PushStyleColor(ImGuiCol_Button, part == front ? theme::hovered : theme::panel);
        if (ImGui::Button(part->title.c_str(), {width, 0})) chosen_at_[part] = ++choices_;
        ImGui::PopStyleColor();
        ImGui::PopStyleVar();
    }
    ImGui::Spacing();
    ImGui::PopStyleVar();
    ImGui::PushID(front);
    front->draw();
    ImGui::PopID();
    ImGui::PopID();
}

void Interface::drop(std::span<const Path> dropped) {
    bool opened = false;
    for (const Path& file : dropped) {
        const bool taken = std::ranges::any_of(editor.file_takers, [&](const auto& take) { return take(file); });
        if (!taken && !std::exchange(opened, true)) files.open(file);
    }
}

void Interface::draw_status_bar() {
    const std::string summary = selection_summary(editor);
    const float badge = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(problems_.badge_text().c_str()).x;
    const float summary_start = badge - ImGui::CalcTextSize(summary.c_str()).x - px(24);
    const std::span<const Hint> hints = viewports_.hints().empty() ? editor.panel_hints : viewports_.hints();
    godot_.idle() ? draw_status(editor, hints, summary_start - px(24)) : godot_.draw_progress(summary_start);
    ImGui::SameLine(summary_start);
    label(summary);
    ImGui::SameLine(badge);
    problems_.draw_badge();
}

void Interface::run_invoked() {
    for (auto& [id, args] : std::exchange(editor.invoked, {})) {
        const Command& command = *editor.commands.find(id);
        if (asks_first(command) && args.empty() && precondition(command, editor.document())) {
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
    return std::ranges::all_of(editor.panels, [](const Panel& part) { return !part.idle || part.idle(); }) &&
           files.idle() && problems_.idle() && editor.materials->loader().idle() && !editor.input.navigator.animating();
}

}  // namespace trowel
