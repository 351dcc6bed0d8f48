// The part of MapFiles that saves.

#include <fmt/format.h>

#include "editor/ui/map_files.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"
#include "engine/map/model_value.h"

namespace trowel {
namespace {

/// About where the format's Godot add-on runs out of its budget of values.
constexpr size_t most_nodes_for_addon = 77000;

Result<std::string> bytes_to_save(Map map, const Path& from, const Path& to, Encoding encoding) {
    if (map.header().model) return map.header().model->bytes(to);
    map.apply(relocation(map, from, to));
    Result<std::string> bytes = write_map(map, encoding);
    return bytes ? std::move(bytes)
                 : Error{fmt::format("{}: cannot be written: {}", to.string(), bytes.error().message)};
}

/// Keeps what the file held among the backups, or with a `label` in a lasting copy beside it, which it returns.
Result<Path> write_keeping(const Path& path, std::string_view bytes, FileStamp& stamp, std::string_view label,
                           Journal* journal) {
    if (journal) journal->announce_save(bytes);
    if (!label.empty() && stamp.exists) {
        Result<Path> copy = keep_copy(path, label);
        if (!copy) return copy;
        // The .bak may be the last good version.
        const Status written = replace_file(path, bytes, stamp, Backup::none);
        return written ? std::move(copy) : written.error();
    }
    Result<SavedVersion> old = journal ? saved_version(path) : Error();
    if (const Status written = replace_file(path, bytes, stamp); !written) return written.error();
    // Only now, so that it cannot take room that the save needs. Copies of one version would push out the others.
    if (old && old->bytes != bytes) journal->back_up(std::move(*old));
    return Path();
}

}  // namespace

void MapFiles::save() {
    finish_saving();
    if (prompt_) return;
    const Document& document = editor_.document();
    document.file().empty() || is_imported(document.file()) ? choose_save_path()
                                                            : save_to(document.file(), document.encoding());
}

void MapFiles::choose_save_path() {
    const Document& document = editor_.document();
    if (const auto& model = document.map().header().model) {
        const std::vector<std::string> extensions = model->extensions();
        chooser_.emplace(
            FileRequest{"Save Model As", "Save", extensions, true,
                        document.file().empty() ? "untitled" + extensions.front() : document.file().filename().string(),
                        start_folder()});
        return;
    }
    const size_t chunks = document.map().header().attachments->chunks.size();
    Path name = document.file().empty() ? "untitled.gtm" : document.file().filename();
    const bool is_new = document.file().empty() || is_imported(name);
    if (is_imported(name)) name.replace_extension(".gtm");
    chooser_.emplace(start_folder(), name.string(), is_new ? std::nullopt : std::optional(document.encoding()),
                     chunks == 0 ? ""
                                 : fmt::format("Text has no room for this map's {} from other programs.",
                                               counted(chunks, "data chunk")));
}

void MapFiles::save_to(const Path& path, Encoding encoding, std::optional<FileStamp> replaced) {
    finish_saving();
    may_leave_ = false;  // Leaving waits for this save too, or its result would go to the next document.
    const Document& document = editor_.document();
    std::error_code absent;
    const bool is_own = path == document.file() || std::filesystem::equivalent(path, document.file(), absent);
    const std::optional<FileStamp> expected = !replaced && is_own ? guard_.known() : replaced;
    const std::string_view copy_label = guard_.is_damaged(path) ? "damaged" : replaced ? "overwritten" : "";
    const auto work = [path, encoding, expected, copy_label, state = document.state(), map = document.settled_map(),
                       from = document.file(), journal = guard_.journal()] {
        Saved saved{path, encoding, state, {}, stamp_of(path)};
        saved.changed = expected && saved.stamp.exists && !saved.stamp.same_content(*expected);
        if (saved.changed) return saved;
        const Result<std::string> bytes = bytes_to_save(map, from, path, encoding);
        const Result<Path> copy = bytes ? write_keeping(path, *bytes, saved.stamp, copy_label, journal) : bytes.error();
        copy ? void(saved.copy = *copy) : void(saved.status = copy.error());
        return saved;
    };
    saving_.start(work, editor_.wake);
    editor_.workspace.say("Saving…");
}

void MapFiles::ask_to_overwrite(const Saved& refused) {
    prompt_ = {"Overwrite the other changes?",
               fmt::format("Another program has changed {} since you opened or saved it, so nothing has been saved. If "
                           "you overwrite it, a copy of that version is kept beside it.",
                           refused.path.filename().string()),
               {{"Save As…", [this] { choose_save_path(); }},
                {"Overwrite", [this, refused] { save_to(refused.path, refused.encoding, refused.stamp); }},
                {"Cancel", [this] { on_leaving_ = nullptr; }, true}}};
}

void MapFiles::finish_saving() {
    if (!saving_.started()) return;
    Saved saved;
    unstoppable_work("Saving", [&] { saved = saving_.take(); });
    editor_.workspace.message = {};
    if (saved.changed) {
        // Asking once is enough. Unless the user overwrites, no file holds the document.
        if (guard_.take_change()) editor_.document().mark_unsaved();
        return ask_to_overwrite(saved);
    }
    if (!saved.status)
        return fail("Your work was not saved",
                    saved.status.error().message + "\n\nAny earlier file is untouched, and your work is still open.",
                    {{"OK"}, {"Save As…", [this] { choose_save_path(); }}});
    Document& document = editor_.document();
    const bool untouched = document.state() == saved.state;
    if (saved.path != document.file() && document.kind() == map_document) editor_.input.reset();
    unstoppable_work("Saving", [&] {
        // Or the journal would hold, for a moment, paths for the new folder together with the old file's name.
        const auto listener = std::exchange(document.on_finished_edit, nullptr);
        if (saved.path != document.file() && document.kind() == map_document)
            document.commit({"Save As", relocation(document.map(), document.file(), saved.path)});
        document.mark_saved(saved.path, saved.encoding, untouched ? document.state() : saved.state);
        document.on_finished_edit = listener;
    });
    guard_.set_damaged(saved.path, false);
    guard_.note_file(saved.stamp);
    remember_camera();
    const bool too_large = document.map().node_count() > most_nodes_for_addon && !std::exchange(warned_of_size_, true);
    std::string news = fmt::format("Saved {}.", saved.path.filename().string());
    if (!saved.copy.empty()) news += fmt::format(" What it replaced is kept as {}.", saved.copy.filename().string());
    if (too_large) news += " The format's own Godot add-on stops at about 77,000 brushes.";
    editor_.workspace.say(std::move(news), too_large);
    if (on_saved) on_saved();
    if (on_leaving_) leave_document(std::exchange(on_leaving_, nullptr));
}

}  // namespace trowel
