#include <fmt/format.h>

#include <algorithm>

#include "editor/ui/bars.h"
#include "editor/ui/console.h"
#include "editor/ui/features.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

/// Lists the scripts in three folders. Each becomes a command, so that the palette finds it and it can have a key.
class ScriptMenu {
public:
    ScriptMenu(Editor& editor, ScriptRunner& runner) : editor_(editor), runner_(runner) {}

    void update() {
        const bool opened = drawn_ && !was_drawn_;
        was_drawn_ = std::exchange(drawn_, false);
        if (!watch_.changed(editor_, 0) && !opened) return;
        const Project& project = editor_.document().project();
        shelves_[0].folder = data_folder() / "scripts";
        shelves_[1].folder = settings_file().parent_path() / "scripts";
        shelves_[2].folder = project.is_starter ? Path() : project.root / "trowel_scripts";
        for (Shelf& shelf : shelves_) scan(shelf);
    }

    void draw() {
        if (!std::exchange(drawn_, true) && !was_drawn_) editor_.redraw_in(0);
        for (const Shelf& shelf : shelves_) {
            if (shelf.folder.empty()) continue;
            ImGui::PushID(shelf.key);
            ImGui::Separator();
            label(shelf.title, theme::muted);
            tooltip(shelf.folder.string());
            for (const auto& [id, file] : shelf.files) command_item(editor_, id);
            if (shelf.files.empty())
                label(fmt::format("Put .lua files in {}", elided(shelf.folder.string(), px(260), true)), theme::muted);
            ImGui::PopID();
        }
    }

private:
    struct Shelf {
        const char *key, *title;
        Path folder;
        std::map<std::string, Path> files;  ///< By command id.
    };

    /// The comment on its first line.
    static std::string help_in(const Path& file) {
        const Result<Script> script = read_script(file);
        if (!script || !script->source.starts_with("--")) return {};
        return std::string(trim(std::string_view(script->source).substr(2, script->source.find('\n') - 2)));
    }

    void scan(Shelf& shelf) {
        shelf.files.clear();
        std::error_code no_folder;
        for (const auto& entry : std::filesystem::directory_iterator(shelf.folder, no_folder)) {
            const Path& file = entry.path();
            if (extension_of(file) != ".lua" || !entry.is_regular_file(no_folder)) continue;
            const std::string id = fmt::format("script.{}.{}", shelf.key, file.stem().string());
            shelf.files[id] = file;
            if (editor_.commands.find(id)) continue;
            const auto run = [this, &shelf, id](Document&, const Args&) -> Status {
                if (!shelf.files.contains(id)) return Error{"That script is no longer in the Scripts menu."};
                return runner_.run_file(shelf.files.at(id));
            };
            editor_.commands.add({.id = id, .label = script_title(file), .help = help_in(file), .run = run});
        }
    }

    Editor& editor_;
    ScriptRunner& runner_;
    std::array<Shelf, 3> shelves_{{{"example", "Examples"}, {"user", "Yours"}, {"project", "This project's"}}};
    Watch watch_;
    bool drawn_ = false, was_drawn_ = false;
};

}  // namespace

void add_scripting(Editor& editor) {
    auto& runner = editor.own<ScriptRunner>(editor);
    auto& console = editor.own<Console>(editor, runner);
    auto& menu = editor.own<ScriptMenu>(editor, runner);
    editor.panels.push_back({.dock = Dock::below,
                             .title = "Console",
                             .draw = [&] { console.draw(); },
                             .shown = [&] { return editor.settings.show_console; },
                             .update = [&] { menu.update(); }});
    editor.panels.push_back({.dock = Dock::dialog,
                             .title = "Running a script",
                             .draw = [&] { runner.draw_progress(); },
                             .update = [&] { runner.update(); },
                             .idle = [&] { return runner.idle(); }});
    editor.commands.add({.id = "script.console",
                         .label = "Console",
                         .help = "A panel in which to type Lua.",
                         .menu = "Scripts",
                         .keys = {"F4"},
                         .checked = [&](const Document&) { return editor.settings.show_console; },
                         .run = simply([&] { console.toggle(); })});
    editor.commands.add({.id = "script.again",
                         .label = "Run Last Script",
                         .help = "Reads the last script file again, and runs it.",
                         .menu = "Scripts",
                         .keys = {"Shift+F4"},
                         .run = [&](Document&, const Args&) { return runner.run_last_file(); }});
    editor.menu_extras.emplace("Scripts", [&] { menu.draw(); });
    editor.file_takers.emplace_back([&](const Path& file) {
        if (extension_of(file) != ".lua") return false;
        editor.workspace.report(runner.run_file(file));
        return true;
    });
}

}  // namespace trowel
