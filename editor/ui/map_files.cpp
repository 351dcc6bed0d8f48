#include "editor/ui/map_files.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include "editor/ui/widgets.h"

namespace trowel {

void MapFiles::add_commands() {
    const auto add = [&](Command command, std::function<void()> action) {
        command.menu = "File";
        command.run = simply(std::move(action));
        editor_.commands.add(std::move(command));
    };
    add({.id = "file.new", .label = "New", .help = "Starts an empty map.", .keys = {"Ctrl+N"}}, [this] {
        leave_document([this] {
            editor_.replace_document(std::make_unique<Document>());
            editor_.workspace.camera = {};
        });
    });
    editor_.choose_file = [this](FileRequest request, std::function<void(const Path&)> take) {
        if (request.folder.empty()) request.folder = start_folder();
        chooser_.emplace(std::move(request));
        on_chosen_ = std::move(take);
    };
    editor_.start_document = [this](Map map) {
        leave_document([this, made = std::move(map)] {
            editor_.replace_document(std::make_unique<Document>(made));
            editor_.workspace.camera = first_camera(editor_.document());
        });
    };
    add({.id = "file.new_project",
         .label = "New Project…",
         .help = "Makes a Godot project with starter materials and a first map."},
        [this] { new_project_.emplace(); });
    editor_.commands.add({.id = "file.open",
                          .label = "Open…",
                          .help = "Opens a map, a VCM model or a wireframe, or imports a .map or .vmf.",
                          .menu = "File",
                          .keys = {"Ctrl+O"},
                          .params = {{.name = "path", .fallback = std::string(), .optional = true}},
                          .run = [this](Document&, const Args& args) {
                              if (args.contains("path")) {
                                  open(args.get<std::string>("path"));
                              } else {
                                  chooser_.emplace(FileChooser::Purpose::opening, start_folder());
                              }
                              return Status();
                          }});
    add({.id = "file.save",
         .label = "Save",
         .help = "Saves the map. A new or imported one is asked for a name.",
         .starts_section = true,
         .keys = {"Ctrl+S"}},
        [this] { save(); });
    add({.id = "file.save_as",
         .label = "Save As…",
         .help = "Saves the map under another name, as binary or as text.",
         .keys = {"Ctrl+Shift+S"}},
        [this] { choose_save_path(); });
    add({.id = "file.backups",
         .label = "Backups…",
         .help = "Opens an earlier version of a document, or work that a crash left unsaved.",
         .documents = map_document | vcm_document | wireframe_document},
        [this] { show_backups(editor_.document().file()); });
    guard_.add_to_editor();
    exchange_.add_to_editor();
    exchange_.on_failure = [this](std::string title, std::string message) {
        fail(std::move(title), std::move(message));
    };
    add({.id = "file.quit",
         .label = "Quit",
         .help = "Closes Trowel, after asking about unsaved changes.",
         .keys = {"Ctrl+Q"}},
        [this] { quit(); });
}

Path MapFiles::start_folder() const {
    if (!editor_.document().file().empty()) return editor_.document().file().parent_path();
    return editor_.settings.recent.empty() ? Path(".") : editor_.settings.recent.front().path.parent_path();
}

void MapFiles::keep_safe_in(const Path& folder) {
    guard_.keep_in(folder);
    work_wanted_.emplace();
}

void MapFiles::fail(std::string title, std::string message, std::vector<Prompt::Choice> choices) {
    prompt_ = {std::move(title), std::move(message), std::move(choices), true};
    on_leaving_ = nullptr;
    may_leave_ = false;
}

void MapFiles::remember_camera() {
    if (!editor_.document().file().empty())
        editor_.settings.touch(editor_.document().file()).camera = editor_.workspace.camera;
}

void MapFiles::leave_document(std::function<void()> action) {
    // The question that is up may be about another way of leaving, which this one replaces.
    prompt_.reset();
    on_leaving_ = nullptr;
    finish_saving();
    if (prompt_) return;
    chooser_.reset();
    recovery_.reset();
    on_chosen_ = nullptr;
    leave_now(std::move(action));
    if (!editor_.document().modified()) return;
    may_leave_ = false;
    const Path& file = editor_.document().file();
    prompt_ = {"Save your changes?",
               fmt::format("{} has changes that have not been saved.",
                           file.empty() ? "This document" : file.filename().string()),
               {{"Save", [this] { save(); }},
                {"Discard", [this] { may_leave_ = true; }},
                {"Cancel", [this] { on_leaving_ = nullptr; }, true}}};
}

void MapFiles::leave_now(std::function<void()> action) {
    on_leaving_ = std::move(action);
    may_leave_ = true;
    editor_.redraw_in(0);
}

void MapFiles::quit() {
    leave_document([this] {
        guard_.release();
        quitting_ = true;
    });
}

void MapFiles::open(const Path& path) {
    std::error_code ignored;
    leave_document([this, file = std::filesystem::absolute(path, ignored).lexically_normal()] { load(file); });
}

void MapFiles::update() {
    if (quitting_) return;
    guard_.update();
    exchange_.update();
    if (saving_.finished()) finish_saving();
    if (std::exchange(may_leave_, false)) {
        remember_camera();
        std::exchange(on_leaving_, nullptr)();
        editor_.redraw_in(0);
    }
    // News waits until it interrupts nothing.
    if (quitting_ || has_dialog() || on_leaving_ || saving_.started() || editor_.document().previewing() ||
        ImGui::IsAnyMouseDown() || ImGui::GetIO().WantTextInput || !GImGui->OpenPopupStack.empty())
        return;
    if (std::string trouble = guard_.journal() ? guard_.journal()->take_failure() : ""; !trouble.empty())
        return fail("Your work is less safe than usual", trouble + "\n\nTrowel keeps trying. Save often meanwhile.");
    if (work_wanted_) offer_abandoned_work();
    if (!has_dialog()) notice_change();
}

void MapFiles::draw_recent_items() {
    for (const RecentFile& recent : editor_.settings.recent) {
        ImGui::PushID(&recent);
        const std::string folder = elided(recent.path.parent_path().string(), px(320), true);
        const bool chosen = ImGui::MenuItem(recent.path.filename().string().c_str(), folder.c_str());
        ImGui::PopID();
        if (chosen) return open(Path(recent.path));
    }
}

void MapFiles::draw_chooser() {
    const FileChooser::Outcome outcome = chooser_->draw();
    if (outcome == FileChooser::Outcome::undecided) return;
    const FileChooser chooser = *std::exchange(chooser_, std::nullopt);
    const auto take = std::exchange(on_chosen_, nullptr);
    if (outcome == FileChooser::Outcome::cancelled) {
        on_leaving_ = nullptr;
    } else if (take) {
        take(chooser.path());
    } else {
        chooser.saving() ? save_to(chooser.path(), chooser.encoding()) : open(chooser.path());
    }
}

void MapFiles::draw_dialogs() {
    if (prompt_) {
        const std::optional<Prompt::Choice> choice = prompt_->draw();
        if (!choice) return;
        prompt_.reset();
        if (choice->action) choice->action();
        editor_.redraw_in(0);
    } else if (recovery_) {
        draw_recovery();
    } else if (exchange_.has_dialog()) {
        exchange_.draw_dialog();
    } else if (new_project_) {
        if (!new_project_->draw()) return;
        if (const Path map = std::exchange(new_project_, std::nullopt)->map(); !map.empty()) open(map);
    } else if (chooser_) {
        draw_chooser();
    }
}

}  // namespace trowel
