#pragma once

// Earlier versions of documents, as ordinary files in a folder for each. Files that Trowel did not put there are
// neither listed nor removed.

#include "engine/document/journal_format.h"

namespace trowel {

/// Milliseconds since 1970.
int64_t time_now();

struct BackupFile {
    enum class Reason {
        editing,    ///< Made every few minutes.
        saved,      ///< What a file held before a save replaced it.
        discarded,  ///< The journal of work that the user let go.
    };

    Path path;
    Path origin;  ///< The document's own file, or empty.
    Reason reason = Reason::editing;
    int64_t time = 0;
    uintmax_t size = 0;
};

/// What a file holds that a save is about to replace.
struct SavedVersion {
    Path origin;
    std::string bytes;
    int64_t time = 0;
};
Result<SavedVersion> saved_version(const Path& file);

/// Each addition thins out that document's older backups, and keeps all of them together within a size.
struct Backups {
    /// A document keeps this many of its latest, and the last one of as many hours and of as many days.
    static constexpr size_t kept = 10;

    Status add(const Map& map, const Path& origin, int64_t time = time_now()) const;
    Status add(const SavedVersion& version) const;
    /// Moves the journal here.
    Status add_discarded(const Path& journal, const Path& origin) const;
    /// The newest first.
    std::vector<BackupFile> list() const;

    Path folder;
    uintmax_t most_bytes = uintmax_t{2} << 30;
};

Result<Recovered> read_backup(const BackupFile& backup);
/// Makes an earlier version unsaved changes to its file, as that is on disk now.
Recovered over_its_file(Recovered earlier);
Result<Recovered> load_journal(const Path& file);

}  // namespace trowel
