#include "editor/ui/features.h"
#include "editor/ui/uv/uv_panel.h"

namespace trowel {

void add_uv_editing(Editor& editor, Viewports&) {
    auto& panel = editor.own<UvPanel>(editor);
    editor.panels.push_back({.dock = Dock::beside,
                             .title = "UV Editor",
                             .draw = [&panel] { panel.draw(); },
                             .shown = [&editor] { return editor.settings.show_uv_editor; },
                             .update = [&panel] { panel.update(); }});
    editor.panels.push_back(
        {.dock = Dock::dialog, .title = "UV Editor Commands", .draw = [&panel] { panel.take_commands(); }});
    editor.before_replacing.emplace_back([&panel] { panel.close(); });
    editor.add_switch({.id = "view.uv_editor",
                       .label = "UV Editor",
                       .help = "Shows the selected faces unfolded over their texture, and the material's hotspots.",
                       .menu = "View",
                       .keys = {"Ctrl+4"}},
                      editor.settings.show_uv_editor);
    const auto open_at = [&editor, &panel](UvEditor::Page page) {
        return simply([&editor, &panel, page] {
            editor.settings.show_uv_editor = true;
            panel.page = page;
        });
    };
    editor.commands.add({.id = "hotspot.choose_trim",
                         .label = "Choose a Trim",
                         .help = "Shows the material's strips in the UV editor, where a click lays one on the faces.",
                         .menu = "Material/Hotspots",
                         .run = open_at(UvEditor::Page::trim)});
    editor.commands.add({.id = "hotspot.edit",
                         .label = "Edit Hotspots",
                         .help = "Shows the material's hotspots in the UV editor, where they are drawn and flagged.",
                         .menu = "Material/Hotspots",
                         .run = open_at(UvEditor::Page::hotspots)});
}

}  // namespace trowel
