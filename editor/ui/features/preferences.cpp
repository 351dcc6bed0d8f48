#include "editor/ui/features.h"
#include "editor/ui/settings_dialog.h"

namespace trowel {

void add_preferences(Editor& editor) {
    auto& dialog = editor.own<SettingsDialog>(editor);
    editor.panels.push_back({Dock::dialog, "Settings", [&dialog] { dialog.draw(); }});
    CommandTable& table = editor.commands;
    using Page = SettingsDialog::Page;
    const auto showing = [&dialog](Page page) { return simply([&dialog, page] { dialog.open(page); }); };
    table.add({.id = "settings",
               .label = "Settings…",
               .menu = "Edit",
               .starts_section = true,
               .keys = {"Ctrl+,"},
               .run = showing(Page::editor)});
    table.add({.id = "settings.project", .label = "Project Settings…", .menu = "Edit", .run = showing(Page::project)});
    table.add({.id = "settings.keys", .label = "Keys…", .menu = "Help", .keys = {"F1"}, .run = showing(Page::keys)});
}

}  // namespace trowel
