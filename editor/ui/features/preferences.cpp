#include "editor/ui/features.h"
#include "editor/ui/gesture_help.h"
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
    bool& helping = editor.own<bool>();
    editor.panels.push_back(
        {Dock::dialog, "Gestures", [&] { draw_gesture_help(editor, helping); }, [&] { return helping; }});
    table.add(
        {.id = "help.gestures", .label = "Gestures of This Tool", .menu = "Help", .keys = {"F1"}, .run = simply([&] {
                                                                                                      helping = true;
                                                                                                  })});
    table.add({.id = "settings.keys", .label = "Keys…", .menu = "Help", .run = showing(Page::keys)});
    table.add({.id = "tool.draw",
               .label = "Start Drawing",
               .help = "Leaves the tool and deselects, so that the next drag draws a shape.",
               .menu = "Edit/Tool",
               .run = simply([&editor] {
                   editor.input.choose_tool(nullptr);
                   editor.document().select(editor.document().selection().none());
               })});
}

}  // namespace trowel
