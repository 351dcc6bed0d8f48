#include "editor/ui/bars.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/keymap.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

void draw_menu(Editor& editor, const std::string& path, const std::function<void()>& recent_files) {
    std::vector<std::string> submenus;
    const auto draw_submenu = [&](const std::string& submenu) {
        if (!ImGui::BeginMenu(submenu.c_str() + path.size() + 1)) return;
        draw_menu(editor, submenu, recent_files);
        ImGui::EndMenu();
    };
    // In the long menus, many features add submenus, which are easier to find together and in order.
    const bool gathers = path == "Object" || path == "Brush" || path == "Material";
    bool is_first = true;
    for (const Command& command : editor.commands.all()) {
        if (!is_offered(command, editor.document()) || command.id == "file.quit") continue;
        if (command.menu == path) {
            if (!std::exchange(is_first, false) && command.starts_section) ImGui::Separator();
            command_item(editor, command.id);
            if (command.id != "file.open" || !ImGui::BeginMenu("Open Recent", !editor.settings.recent.empty()))
                continue;
            recent_files();
            ImGui::EndMenu();
        } else if (command.menu.starts_with(path + "/") && std::ranges::count(submenus, command.menu) == 0) {
            submenus.push_back(command.menu);
            if (!gathers) draw_submenu(command.menu);
        }
    }
    if (gathers) {
        ImGui::Separator();
        std::ranges::sort(submenus);
        std::ranges::for_each(submenus, draw_submenu);
    }
    for (auto [extra, end] = editor.menu_extras.equal_range(path); extra != end; ++extra) extra->second();
    if (path != "File") return;
    ImGui::Separator();
    command_item(editor, "file.quit");
}

void toolbar_gap() {
    ImGui::SameLine(0, px(8));
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled(at + ImVec2(0, px(4)), at + ImVec2(1, ImGui::GetFrameHeight() - px(4)),
                                              theme::hovered);
    ImGui::SetCursorScreenPos(at + ImVec2(px(9), 0));
}

/// A row of buttons, close together, and unless they are the first, after a line.
void command_buttons(Editor& editor, std::initializer_list<std::pair<const char*, const char*>> buttons,
                     bool is_first = false) {
    bool started = false;
    for (const auto& [id, glyph] : buttons) {
        if (!is_offered(*editor.commands.find(id), editor.document())) continue;
        if (std::exchange(started, true)) {
            ImGui::SameLine(0, px(2));
        } else if (!is_first) {
            toolbar_gap();
        }
        command_button(editor, id, glyph);
    }
}

void draw_grid_step(Editor& editor) {
    command_button(editor, "grid.finer", icon::minus);
    ImGui::SameLine(0, px(2));
    const Document& document = editor.document();
    const NumberChange change =
        number_field("grid", document.options.grid, px(58), 1, document.project().settings.units_per_meter);
    tooltip("Grid step. Click to type any step, such as 12 or 0.5m.", "Ctrl+Alt+wheel");
    if (change.kind == NumberChange::typed) editor.invoke("grid.set", {{"step", change.value}});
    if (change.kind == NumberChange::scrubbed) editor.invoke(change.value > 0 ? "grid.coarser" : "grid.finer");
    ImGui::SameLine(0, px(2));
    command_button(editor, "grid.coarser", icon::plus);
}

}  // namespace

std::string menu_label(const Editor& editor, const Command& command) {
    if (command.needs == Needs::undo) return fmt::format("Undo {}", editor.document().undo_label());
    if (command.needs == Needs::redo) return fmt::format("Redo {}", editor.document().redo_label());
    return asks_first(command) ? command.label + "…" : command.label;
}

void command_item(Editor& editor, std::string_view id) {
    const Command& command = *editor.commands.find(id);
    const Document& document = editor.document();
    if (!is_offered(command, document)) return;
    if (ImGui::MenuItem(menu_label(editor, command).c_str(), std::string(editor.key_of(command)).c_str(),
                        command.checked && command.checked(document),
                        static_cast<bool>(precondition(command, document))))
        editor.invoke(command.id);
    if (!command.help.empty()) tooltip(command.help);
}

void command_button(Editor& editor, std::string_view id, const char* glyph) {
    const Command& command = *editor.commands.find(id);
    ImGui::PushID(command.id.c_str());
    ImGui::BeginDisabled(!precondition(command, editor.document()));
    if (icon_button(glyph, command.checked && command.checked(editor.document()))) editor.invoke(command.id);
    ImGui::EndDisabled();
    tooltip(menu_label(editor, command), editor.key_of(command), command.help);
    ImGui::PopID();
}

std::vector<std::string> offered_menus(const Editor& editor) {
    std::vector<std::string> menus = {"File",   "Edit",  "Select",   "Tools", "Object", "Brush",   "Mesh",  "Ground",
                                      "Entity", "Model", "Material", "Grid",  "View",   "Scripts", "Godot", "Help"};
    std::erase_if(menus, [&](const std::string& menu) {
        return std::ranges::none_of(editor.commands.all(), [&](const Command& command) {
            return is_offered(command, editor.document()) && command.menu.starts_with(menu);
        });
    });
    return menus;
}

void draw_menu_bar(Editor& editor, std::span<const std::string> menus, const std::function<void()>& recent_files) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    const bool open = ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar();
    if (!open) return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(14), px(8)});
    for (const std::string& menu : menus) {
        if (!ImGui::BeginMenu(menu.c_str())) continue;
        draw_menu(editor, menu, recent_files);
        ImGui::EndMenu();
    }
    ImGui::PopStyleVar();
    const Document& document = editor.document();
    const std::string name = document.file().empty() ? "Untitled" : document.file().filename().string();
    ImGui::SetCursorPosX(
        std::max(ImGui::GetCursorPosX() + px(16), (ImGui::GetWindowWidth() - ImGui::CalcTextSize(name.c_str()).x) / 2));
    label(name, theme::muted);
    if (!document.file().empty()) tooltip(document.file().string());
    if (document.modified()) label("• unsaved", theme::accent);
    ImGui::EndMainMenuBar();
}

void draw_toolbar(Editor& editor) {
    command_buttons(editor, {{"file.new", icon::new_file}, {"file.open", icon::open}, {"file.save", icon::save}}, true);
    command_buttons(editor, {{"undo", icon::undo}, {"redo", icon::redo}});
    command_buttons(editor, {{"grid.show", icon::grid}, {"grid.snap", icon::snap}});
    ImGui::SameLine(0, px(6));
    draw_grid_step(editor);
    command_buttons(
        editor,
        {{"uv.alignment_lock", icon::texture}, {"uv.lock", icon::stretch}, {"view.uv_editor", icon::uv_editor}});
    command_buttons(editor, {{"view.panes1", icon::one_pane},
                             {"view.panes2", icon::two_panes},
                             {"view.panes3", icon::three_panes},
                             {"view.panes4", icon::four_panes},
                             {"view.focus", icon::focus}});

    command_buttons(editor, {{"godot.build", icon::build}, {"godot.play", icon::play}});

    const std::string search =
        fmt::format("{}  Commands    {}", icon::search, editor.key_of(*editor.commands.find("palette")));
    const float width = ImGui::CalcTextSize(search.c_str()).x + px(24);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ImGui::GetContentRegionMax().x - width - px(36)));
    ImGui::PushStyleColor(ImGuiCol_Button, theme::field);
    ImGui::PushStyleColor(ImGuiCol_Text, theme::muted);
    if (ImGui::Button(search.c_str(), {width, 0})) editor.invoke("palette");
    ImGui::PopStyleColor(2);
    ImGui::SameLine();
    command_button(editor, "settings", icon::settings);
}

void draw_status(Editor& editor, std::span<const Hint> hints, float width) {
    const Message& message = editor.workspace.message;
    const double seconds_left = (message.is_error ? 7 : 3) -
                                std::chrono::duration<double>(std::chrono::steady_clock::now() - message.since).count();
    const Drag* drag = editor.input.drag();
    if (drag && !drag->refusal().empty()) return label(elided(drag->refusal(), width), theme::error);
    if (std::string typed = editor.input.typed(); !typed.empty()) {
        for (size_t tab = 0; (tab = typed.find('\t')) != std::string::npos;) typed.replace(tab, 1, ",  ");
        label(typed + "_", theme::accent);
        ImGui::SameLine(0, px(18));
        return label("Tab: next axis    Enter: apply    Esc: cancel", theme::muted);
    }
    if (!drag && !message.text.empty() && seconds_left > 0) {
        editor.redraw_in(seconds_left);
        label(elided(message.text, width), message.is_error ? theme::error : theme::text);
        return tooltip(message.text);
    }
    const float end = ImGui::GetCursorPosX() + width;
    for (const Hint& hint : hints) {
        if (ImGui::GetCursorPosX() + ImGui::CalcTextSize((hint.gesture + " " + hint.effect).c_str()).x > end) break;
        label(with_own_modifiers(editor, hint.gesture));
        ImGui::SameLine(0, px(5));
        label(hint.effect, theme::muted);
        ImGui::SameLine(0, px(18));
    }
    label("");
}

std::string selection_summary(const Editor& editor) {
    const Document& document = editor.document();
    const Selection& selection = document.selection();
    if (!selection.faces.empty()) return counted(selection.faces.size(), "face");
    if (selection.objects.empty()) return {};
    if (document.kind() == wireframe_document) return counted(selection.corners.size(), "point");
    std::string text = selection.objects.size() == 1
                           ? elided(display_name(document.map().node(selection.objects[0])), px(200))
                           : counted(selection.objects.size(), "object");
    if (const Box& box = document.selection_bounds(); !box.empty())
        for (int axis = 0; axis < 3; ++axis)
            text += (axis == 0 ? "    " : " × ") + editor.workspace.length_text(box.size()[axis]);
    return text;
}

}  // namespace trowel
