#include "editor/ui/editor_commands.h"

#include <fmt/format.h>

#include "engine/commands/clipboard.h"
#include "engine/commands/objects.h"
#include "engine/commands/selecting.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

void add_nudges(Editor& editor, Viewports& viewports, bool copies) {
    for (const NudgeKey& way : nudge_keys) {
        const auto run = [&viewports, copies, key = way.direction](Document& document, const Args&) {
            const Vec3 by = nudge_direction(viewports.target().view, key) * document.options.grid;
            return long_work(copies ? "Duplicate" : "Nudge", [&] { return nudge(document, by, copies); });
        };
        editor.commands.add({.id = fmt::format("{}.{}", copies ? "duplicate" : "nudge", fold_case(way.name)),
                             .label = fmt::format("{} {}", copies ? "Duplicate" : "Nudge", way.name),
                             .menu = copies ? "Object/Duplicate and Nudge" : "Object/Nudge",
                             .keys = {std::string(copies ? "Ctrl+" : "") + way.key},
                             .context = Context::objects,
                             .repeats = true,
                             .needs = Needs::objects,
                             .run = run});
    }
}

void add_pane_commands(Editor& editor, Viewports& viewports) {
    CommandTable& table = editor.commands;
    for (int count = 1; count <= 4; ++count) {
        table.add({.id = fmt::format("view.panes{}", count),
                   .label = std::array{"One Pane", "Two Panes", "Three Panes", "Four Panes"}[count - 1],
                   .menu = "View",
                   .starts_section = count == 1,
                   .checked = [&editor, count](const Document&) { return editor.settings.pane_count == count; },
                   .run = simply([&editor, &viewports, count] {
                       editor.settings.pane_count = count;
                       viewports.maximised = false;
                   })});
    }
    editor.add_switch({.id = "view.maximise", .label = "Maximise Pane", .menu = "View", .keys = {"Shift+Space"}},
                      viewports.maximised);
    const auto add_kind = [&](const char* id, const char* name, const char* key, ViewKind kind) {
        table.add({.id = id,
                   .label = name,
                   .menu = "View/Pane Shows",
                   .keys = {key},
                   .checked = [&viewports, kind](const Document&) { return viewports.active_kind() == kind; },
                   .run = simply([&viewports, kind] { viewports.active_kind() = kind; })});
    };
    add_kind("view.3d", "3D View", "Num5", ViewKind::perspective);
    add_kind("view.top", "Top View", "Num7", ViewKind::top);
    add_kind("view.front", "Front View", "Num1", ViewKind::front);
    add_kind("view.side", "Side View", "Num3", ViewKind::side);
    table.add({.id = "view.cycle",
               .label = "Next View",
               .menu = "View/Pane Shows",
               .starts_section = true,
               .keys = {"Space"},
               .run = simply([&viewports] {
                   viewports.active_kind() = static_cast<ViewKind>((static_cast<int>(viewports.active_kind()) + 1) % 4);
               })});
}

}  // namespace

void add_clipboard_commands(Editor& editor, Viewports& viewports) {
    const auto copy = [&editor](Document& document, const Args&) {
        std::string text;
        if (!try_long_work("Copy", [&] { text = copy_selection(document); })) return Status(cancelled_error);
        ImGui::SetClipboardText(text.c_str());
        editor.workspace.say(fmt::format("Copied {}.", counted(document.selection().objects.size(), "object")));
        return Status();
    };
    const auto paste = [&editor, &viewports](bool in_place) {
        return [&editor, &viewports, in_place](Document& document, const Args&) {
            const char* text = ImGui::GetClipboardText();
            const auto offset = [&, pointer = viewports.target()](const Box& bounds) {
                return in_place ? Vec3(0) : placement_under(editor.workspace, pointer, bounds);
            };
            return long_work("Paste", [&, own = std::string(text ? text : "")] {
                return commit(document, paste_step(document, own, offset));
            });
        };
    };
    CommandTable& table = editor.commands;
    table.add({.id = "cut",
               .label = "Cut",
               .menu = "Edit",
               .starts_section = true,
               .keys = {"Ctrl+X"},
               .needs = Needs::objects,
               .run = [copy](Document& document, const Args& args) {
                   Status copied = copy(document, args);
                   const auto remove = [&] {
                       return commit(document, delete_step(document.map(), document.selection()));
                   };
                   return copied ? long_work("Cut", remove) : copied;
               }});
    table.add(
        {.id = "copy", .label = "Copy", .menu = "Edit", .keys = {"Ctrl+C"}, .needs = Needs::objects, .run = copy});
    table.add({.id = "copy_as_map",
               .label = "Copy as .map Text",
               .help = "Copies the selected objects as text that TrenchBroom can paste.",
               .menu = "Edit",
               .needs = Needs::objects,
               .run = [&editor](Document& document, const Args&) {
                   decltype(copy_selection_as_map(document)) copied;
                   if (!try_long_work("Copy", [&] { copied = copy_selection_as_map(document); }))
                       return Status(cancelled_error);
                   const auto& [text, losses] = copied;
                   ImGui::SetClipboardText(text.c_str());
                   editor.workspace.say(losses.empty() ? "Copied as .map text." : losses, !losses.empty());
                   return Status();
               }});
    table.add({.id = "paste", .label = "Paste", .menu = "Edit", .keys = {"Ctrl+V"}, .run = paste(false)});
    table.add({.id = "paste_in_place",
               .label = "Paste in Place",
               .menu = "Edit",
               .keys = {"Ctrl+Alt+V"},
               .run = paste(true)});
}

void add_pointer_commands(Editor& editor, Viewports& viewports) {
    CommandTable& table = editor.commands;
    table.add({.id = "select.tall",
               .label = "Select Tall",
               .menu = "Select",
               .keys = {"Ctrl+Shift+E"},
               .needs = Needs::objects,
               .run = [&viewports](Document& document, const Args&) {
                   const View view = viewports.target().view;
                   const Vec3 along = view.is_3d() ? unit_axis(up_axis) : view.forward();
                   return long_work("Select Tall", [&] {
                       return commit(document, select_with_brushes(document, Reach::enclosed, along));
                   });
               }});
    editor.add_switch(
        {.id = "select.box", .label = "Box Select", .menu = "Select", .starts_section = true, .keys = {"Shift+B"}},
        editor.input.default_tool.box_armed);
    table.add({.id = "back", .label = "Back Out", .menu = "Select", .keys = {"Esc"}, .run = simply([&editor] {
                                                                                         editor.input.back();
                                                                                     })});
    add_nudges(editor, viewports, false);
    add_nudges(editor, viewports, true);
    table.add({.id = "material.pick",
               .label = "Pick Material under Pointer",
               .menu = "Material",
               .starts_section = true,
               .keys = {"Shift+I"},
               .run = [&editor, &viewports](Document& document, const Args&) -> Status {
                   const std::optional<Hit> hit = editor.workspace.visible_hit(viewports.target());
                   if (!hit || !hit->face) return Error{"There is no face under the pointer."};
                   document.options.material = document.map().node(hit->node).polygons()->faces[*hit->face].material;
                   return {};
               }});
    table.add({.id = "material.reload",
               .label = "Reload Materials and Prefabs",
               .menu = "Material",
               .keys = {"F5"},
               .windowless = true,
               .run = simply([&editor] { editor.document().reload_surroundings(); })});
}

void add_view_commands(Editor& editor, Viewports& viewports) {
    CommandTable& table = editor.commands;
    Settings& settings = editor.settings;
    table.add({.id = "view.focus",
               .label = "Focus on Selection",
               .menu = "View",
               .keys = {"Ctrl+U", "NumDot"},
               .run = simply([&editor, &viewports] {
                   const Document& document = editor.document();
                   viewports.frame(document.selection().empty() ? document.scene().index().bounds()
                                                                : document.selection_bounds());
               })});
    table.add({.id = "view.fly",
               .label = "Fly Lock",
               .menu = "View",
               .keys = {"Z"},
               .run = [&editor, &viewports](Document&, const Args&) -> Status {
                   if (!viewports.target().view.is_3d()) return Error{"Flying needs a 3D view."};
                   editor.input.navigator.toggle_fly_lock();
                   return {};
               }});
    table.add({.id = "view.reset_zoom",
               .label = "Reset Lens Zoom",
               .menu = "View",
               .keys = {"Ctrl+Alt+Z"},
               .run = simply([&editor] { editor.workspace.camera.lens = 1; })});
    add_pane_commands(editor, viewports);
    editor.add_switch({.id = "view.edges", .label = "Edges in 3D", .menu = "View", .starts_section = true},
                      settings.show_edges);
    editor.add_switch({.id = "view.textured_2d", .label = "Textures in 2D", .menu = "View"}, settings.textured_2d);
    editor.add_switch({.id = "view.shaded", .label = "Shading", .menu = "View"}, settings.shaded);
    editor.add_switch({.id = "view.metres", .label = "Lengths in Metres", .menu = "View"}, settings.metres);
    editor.add_switch(
        {.id = "view.outliner", .label = "Outliner", .menu = "View", .starts_section = true, .keys = {"Ctrl+Shift+1"}},
        settings.show_outliner);
    editor.add_switch({.id = "view.inspector", .label = "Inspector", .menu = "View", .keys = {"Ctrl+Shift+3"}},
                      settings.show_inspector);
    editor.add_switch({.id = "grid.show", .label = "Show Grid", .menu = "Grid", .keys = {"0"}}, settings.show_grid);
}

}  // namespace trowel
