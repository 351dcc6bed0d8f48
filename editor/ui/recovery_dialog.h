#pragma once

#include "engine/document/journal.h"

namespace trowel {

/// Lists the unsaved work that a crash has left, and the backups, for the user to open one.
class RecoveryDialog {
public:
    enum class Outcome { undecided, chosen, closed };

    /// Without `backups` it only offers the unsaved work. `file` is the document's, whose backups are listed at first.
    RecoveryDialog(const Journal& journal, std::vector<AbandonedJournal> abandoned,
                   std::optional<std::vector<BackupFile>> backups = {}, Path file = {});

    Outcome draw();
    /// One of these is what was chosen, and the other is null.
    const AbandonedJournal* chosen_journal() const;
    const BackupFile* chosen_backup() const;

private:
    void filter();
    /// Whether a row was double-clicked.
    bool draw_rows();
    void discard_chosen();

    const Journal& journal_;
    std::vector<AbandonedJournal> abandoned_;
    std::optional<std::vector<BackupFile>> backups_;
    Path file_;
    bool of_all_ = false;
    std::vector<size_t> listed_;  ///< Indices into `backups_`.
    size_t row_ = 0;              ///< Counts through `abandoned_`, and then `listed_`.
    std::string complaint_;
};

}  // namespace trowel
