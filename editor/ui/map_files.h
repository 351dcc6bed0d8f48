#pragma once

#include "editor/ui/background.h"
#include "editor/ui/editor.h"
#include "editor/ui/map_exchange.h"
#include "editor/ui/new_project_dialog.h"

namespace trowel {

/// New, open, save and quit, with their dialogs. Files are read and written off the interface's thread, nothing
/// replaces a modified document without asking, and no save goes to an imported file.
class MapFiles {
public:
    explicit MapFiles(Editor& editor) : editor_(editor) {}

    void add_commands();
    void open(const Path& path);
    void quit();

    /// Takes up finished work. Call before the frame's panels are drawn, since it may replace the document.
    void update();
    void draw_dialogs();
    void draw_recent_items();
    /// Notes the camera for the next time that this file is opened.
    void remember_camera();

    bool idle() const { return !opening_.started() && !saving_.started() && !may_leave_ && exchange_.idle(); }
    /// Whether one of its dialogs is up. Those come before any other.
    bool has_dialog() const {
        return !error_.empty() || asking_ || opening_.started() || chooser_ || new_project_ || exchange_.has_dialog();
    }
    bool quitting() const { return quitting_; }
    /// What the error dialog is saying, if it is up.
    const std::string& error() const { return error_; }

    std::function<void()> on_saved;

private:
    struct Opened {
        std::unique_ptr<Document> document;
        std::string dialect;
        Notes notes;
    };
    struct Saving {
        Path path;
        Encoding encoding = Encoding::binary;
        uint64_t state = 0;
    };

    /// Does `action` once the document is saved or the user has let it go.
    void leave_document(std::function<void()> action);
    void save();
    void choose_save_path();
    void save_to(const Path& path, Encoding encoding);
    void finish_saving();
    void finish_opening();
    Path start_folder() const;
    void fail(std::string title, std::string message);
    void draw_question();
    void draw_progress();

    Editor& editor_;
    MapExchange exchange_{editor_, [this] { return start_folder(); }};
    std::optional<FileChooser> chooser_;
    std::function<void(const Path&)> on_chosen_;  ///< Empty while the chooser is for the document itself.
    std::optional<NewProjectDialog> new_project_;
    Background<Result<Opened>> opening_;
    std::string opening_name_;
    Background<Status> saving_;
    Saving being_saved_;
    std::function<void()> on_leaving_;  ///< Waits for an answer, a path or a save.
    bool asking_ = false, may_leave_ = false, quitting_ = false;
    bool warned_of_size_ = false;
    std::string error_title_, error_;
};

}  // namespace trowel
