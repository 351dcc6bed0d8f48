#include "editor/ui/change_list.h"
#include "editor/ui/features.h"
#include "editor/ui/widgets.h"
#include "engine/document/repository.h"

namespace trowel {
namespace {

/// Sets up the map's repository when asked, and offers to when a map is opened in a clone without the drivers.
class GitSetup {
public:
    explicit GitSetup(Editor& editor) : editor_(editor) {}

    Status ask() {
        if (editor_.document().file().empty()) return Error{"Save the map in a git repository first."};
        if (!setting_up_.started()) state_ = State::asking;
        return {};
    }

    void update() {
        const Path& file = editor_.document().file();
        if (checking_.finished() && checking_.take() && checked_ == file && state_ == State::closed)
            state_ = State::lacking;
        if (!checking_.started() && !declined_ && std::exchange(checked_, file) != file && !file.empty())
            checking_.start([file] { return lacks_git_drivers(file); }, editor_.wake);
        if (setting_up_.finished()) outcome_ = setting_up_.take(), state_ = State::done;
    }

    bool idle() const { return !checking_.started() && !setting_up_.started(); }
    /// It waits for the end of a drag.
    bool shown() const { return state_ != State::closed && !editor_.document().previewing(); }

    void draw() {
        if (!begin_dialog("Set Up Git for Maps", 520)) return;
        state_ == State::done ? draw_outcome() : draw_question();
        ImGui::EndPopup();
    }

private:
    enum class State { closed, asking, lacking, done };

    void draw_question() {
        if (state_ == State::lacking)
            wrapped(
                "This repository merges maps with Trowel, but this clone lacks the drivers. Without them git merges "
                "a text map line by line, which can spoil it, and a binary one not at all.",
                theme::warning);
        wrapped("Git will compare and merge maps object by object, and new maps will be saved as text.");
        wrapped("This writes to the clone's git configuration, .gitattributes, .gitignore and trowel.json.",
                theme::muted);
        ImGui::Spacing();
        ImGui::BeginDisabled(setting_up_.started());
        if (primary_button("Set Up"))
            setting_up_.start(
                [folder = editor_.document().file().parent_path()] {
                    return set_up_git(folder, installed_program("trowel-cli"));
                },
                editor_.wake);
        ImGui::SameLine();
        if (ImGui::Button(state_ == State::lacking ? "Not Now" : "Cancel") || escape_pressed())
            declined_ |= std::exchange(state_, State::closed) == State::lacking;
        ImGui::EndDisabled();
    }

    void draw_outcome() {
        if (!outcome_) {
            wrapped(outcome_.error().message, theme::error);
        } else {
            if (outcome_->empty()) wrapped("The repository was set up already.");
            for (const std::string& line : *outcome_) wrapped(line);
        }
        ImGui::Spacing();
        if (primary_button("Close") || enter_pressed() || escape_pressed()) state_ = State::closed;
    }

    Editor& editor_;
    State state_ = State::closed;
    bool declined_ = false;
    Path checked_;
    Background<bool> checking_;
    Background<Result<std::vector<std::string>>> setting_up_;
    Result<std::vector<std::string>> outcome_ = Error{};
};

}  // namespace

void add_versions(Editor& editor, Viewports& viewports) {
    auto& changes = editor.own<ChangeList>(editor, viewports);
    editor.panels.push_back({Dock::below, "Changes", [&changes] { changes.draw(); },
                             [&changes] { return changes.shown; }, [&changes] { changes.update(); },
                             [&changes] { return changes.idle(); }});
    editor.annotators.emplace_back([&changes](Overlay& overlay, const View& view) { changes.annotate(overlay, view); });
    editor.commands.add({.id = "git.changes",
                         .label = "Changes Since Last Commit",
                         .help = "Colours and lists what was added, changed and removed since the last git commit.",
                         .menu = "File/Git",
                         .checked = [&changes](const Document&) { return changes.shown; },
                         .run = simply([&editor, &changes] {
                             changes.shown = !changes.shown;
                             if (changes.shown) editor.raised_panel = "Changes";
                         })});

    auto& setup = editor.own<GitSetup>(editor);
    editor.panels.push_back({Dock::dialog, "Set Up Git", [&setup] { setup.draw(); }, [&setup] { return setup.shown(); },
                             [&setup] { setup.update(); }, [&setup] { return setup.idle(); }});
    editor.commands.add({.id = "git.set_up",
                         .label = "Set Up Git for Maps…",
                         .help = "Makes the map's repository compare and merge maps by node.",
                         .menu = "File/Git",
                         .run = [&setup](Document&, const Args&) { return setup.ask(); }});
}

}  // namespace trowel
