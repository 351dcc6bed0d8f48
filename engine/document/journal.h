#pragma once

#include <mutex>

#include "engine/document/backups.h"

namespace trowel {

/// The journal of an editor that ended with unsaved work. No other editor finds it while this is held.
struct AbandonedJournal {
    Path file;
    FileLock lock;
    JournalMark mark;
    std::string problem;  ///< Why it cannot be read, or not all of it.
};

/// Keeps one editor's document safe: each finished edit in a journal of its own, and older versions among the backups.
/// All the writing is on other threads. If it goes without `close`, as in a crash, the journal stays.
class Journal {
public:
    /// `folder` gets the folders `journals` and `backups`. `wake` is called from any thread when there is a failure.
    explicit Journal(const Path& folder, std::function<void()> wake = {});
    Journal(const Journal&) = delete;
    ~Journal();

    /// `map` is a later snapshot of the last one, unless `close` came between.
    void record(Map map, JournalMark mark);
    /// Call on the thread that is about to write `bytes` to the document's file. It waits until the journal knows, so
    /// that after a crash this save is not taken for another program's change.
    void announce_save(std::string_view bytes);
    /// The document has been let go. If it had unsaved work, the journal goes among the backups, or failing that stays.
    void close();
    /// Makes this the file that the next record replaces, so that recovered work is never without a journal.
    /// One with a problem holds more than was recovered, so a copy of it goes among the backups.
    void adopt(AbandonedJournal abandoned);
    void back_up(Map map, Path origin);
    void back_up(SavedVersion version);
    /// Waits for all that was asked for.
    void flush();

    /// Whether the last record is not in the journal. The next one makes up for it.
    bool failing() const;
    /// Each trouble is told once, however often it recurs, until it has been got over. Otherwise empty.
    std::string take_failure();

    /// The newest first. Removes those that hold no unsaved work, and passes over files that are not journals.
    std::vector<AbandonedJournal> find_abandoned() const;
    /// Moves it among the backups.
    Status discard(const AbandonedJournal& abandoned) const;

    const Backups backups;
    /// A journal past this size, and past three times its first record, is started afresh.
    size_t usual_size = size_t{16} << 20;

private:
    class Worker;
    struct File;

    Status write(const Map& map, JournalMark mark);
    Status rewrite(const std::string& bytes);
    /// Moves it among the backups, or leaves it as it is.
    Status retire(const Path& journal, const Path& origin) const;
    void note(const Status& outcome, bool& failing);

    const Path folder_;
    const std::function<void()> wake_;
    mutable std::mutex mutex_;
    bool journal_failing_ = false, backups_failing_ = false;
    std::string failure_;
    std::unique_ptr<File> file_;  ///< Only `writer_` touches it.
    // Edits must not wait for backups, or for the disk.
    std::unique_ptr<Worker> chores_, writer_;
};

}  // namespace trowel
