#pragma once

#include <set>

#include "editor/ui/editor.h"
#include "engine/document/journal.h"

namespace trowel {

/// Follows the editor's document with the journal and the backups, and knows what its file held.
class DocumentGuard {
public:
    explicit DocumentGuard(Editor& editor) : editor_(editor) {}

    void add_to_editor();
    /// Until this is called, nothing is journalled or backed up.
    void keep_in(const Path& folder) { journal_.emplace(folder, editor_.wake); }
    /// Null before that.
    Journal* journal() { return journal_ ? &*journal_ : nullptr; }

    /// The next document is recovered from `abandoned`, which becomes its journal.
    void take_over(AbandonedJournal abandoned) { inherited_ = std::move(abandoned); }
    /// Says what the file of the document that has just come in held when it was read, or when it was just saved.
    void note_file(const FileStamp& stamp);
    const FileStamp& known() const { return known_; }
    /// Files that must not be replaced without a copy.
    void set_damaged(const Path& file, bool damaged);
    bool is_damaged(const Path& file) const;
    /// What the file holds now, once for each change by another program.
    std::optional<FileStamp> take_change();

    /// Call once a frame.
    void update();
    /// The user has let the document go.
    void release();

private:
    using Clock = std::chrono::steady_clock;

    void record();

    Editor& editor_;
    std::optional<Journal> journal_;
    std::optional<AbandonedJournal> inherited_;
    bool following_ = false;
    FileStamp known_, noticed_;
    std::set<Path> damaged_;
    /// The document's state as last recorded, and whether it was modified.
    std::optional<std::pair<uint64_t, bool>> recorded_;
    Clock::time_point recorded_at_;
    std::optional<Clock::time_point> edited_since_;  ///< The first edit that is in no backup and no file.
};

/// The camera that a journal's mark holds, if any.
std::optional<Camera> camera_in(const JournalMark& mark);

}  // namespace trowel
