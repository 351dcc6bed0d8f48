#pragma once

#include "editor/ui/background.h"
#include "editor/ui/document_guard.h"
#include "editor/ui/map_exchange.h"
#include "editor/ui/new_project_dialog.h"
#include "editor/ui/prompt.h"
#include "editor/ui/recovery_dialog.h"

namespace trowel {

/// New, open, save, recover and quit, with their dialogs. Files are read and written off the interface's thread,
/// nothing replaces a modified document or a changed file without asking, and no save goes to an imported file.
class MapFiles {
public:
    explicit MapFiles(Editor& editor) : editor_(editor) {}

    void add_commands();
    /// Starts keeping a journal and backups in this folder, and offers any work that a crash has left there.
    void keep_safe_in(const Path& folder);
    void open(const Path& path);
    void quit();

    /// Takes up finished work. Call before the frame's panels are drawn, since it may replace the document.
    void update();
    void draw_dialogs();
    void draw_recent_items();
    /// Notes the camera for the next time that this file is opened.
    void remember_camera();

    bool idle() const { return !saving_.started() && !may_leave_; }
    /// Whether one of its dialogs is up. Those come before any other.
    bool has_dialog() const { return prompt_ || recovery_ || chooser_ || new_project_ || exchange_.has_dialog(); }
    bool quitting() const { return quitting_; }
    /// What has gone wrong, while a dialog is saying so.
    std::string error() const { return prompt_ && prompt_->is_failure ? prompt_->text : std::string(); }

    std::function<void()> on_saved;

private:
    /// A document that is ready to take the present one's place.
    struct Opened {
        std::unique_ptr<Document> document;
        FileStamp stamp;
        Camera camera;
        std::string dialect;
        Notes notes;
        std::vector<std::string> losses, set_aside;
    };
    struct Saved {
        Path path;
        Encoding encoding = Encoding::binary;
        uint64_t state = 0;
        Status status;
        FileStamp stamp;       ///< What the file holds now.
        bool changed = false;  ///< It was left alone, since another program had changed it.
        Path copy;             ///< Of the file that it replaced, if that was damaged or had been changed.
    };

    /// Does `action` once the document is saved or the user has let it go.
    void leave_document(std::function<void()> action);
    /// Does it at the start of the next frame, without asking.
    void leave_now(std::function<void()> action);
    Path start_folder() const;
    void fail(std::string title, std::string message, std::vector<Prompt::Choice> choices = {{"OK"}});
    void draw_chooser();

    // In map_opening.cpp.
    void load(const Path& file);
    void show(Opened& opened);
    void show_damaged(Opened& opened);
    void offer_abandoned_work();
    void show_backups(const Path& file);
    void draw_recovery();
    void recover(const std::function<Result<Recovered>()>& read, const AbandonedJournal* journal);
    void notice_change();
    void reload();

    // In map_saving.cpp.
    void save();
    void choose_save_path();
    /// `replaced` is the version of the file that the user has agreed to overwrite.
    void save_to(const Path& path, Encoding encoding, std::optional<FileStamp> replaced = {});
    /// Waits for the save that is under way, if any.
    void finish_saving();
    void ask_to_overwrite(const Saved& refused);

    Editor& editor_;
    DocumentGuard guard_{editor_};
    MapExchange exchange_{editor_, [this] { return start_folder(); }};
    std::optional<Prompt> prompt_;
    std::optional<RecoveryDialog> recovery_;
    /// The file whose abandoned work is still to be looked for. Empty: that of any document.
    std::optional<Path> work_wanted_;
    std::optional<FileChooser> chooser_;
    std::function<void(const Path&)> on_chosen_;  ///< Empty while the chooser is for the document itself.
    std::optional<NewProjectDialog> new_project_;
    Background<Saved> saving_;
    std::function<void()> on_leaving_;  ///< Waits for an answer, a path or a save.
    bool may_leave_ = false, quitting_ = false;
    bool warned_of_size_ = false;
};

/// Where a document that has no remembered camera is first seen from.
Camera first_camera(Document& document);

}  // namespace trowel
