#pragma once

// The bytes of a crash journal, which docs/recovery.md describes. It holds the whole document and then each edit, so it
// needs nothing of the document's own file.

#include "engine/formats/gtm/gtm.h"
#include "engine/formats/import/note.h"

namespace trowel {

/// What a journal knows of a document besides its content.
struct JournalMark {
    Path file;  ///< Empty if it is untitled.
    Encoding encoding = Encoding::binary;
    FileStamp on_disk;     ///< Of `file`, when the document was read from it or saved to it.
    bool damaged = false;  ///< `file` holds more than could be read.
    bool modified = true;
    int64_t time = 0;  ///< Milliseconds since 1970.
    std::string last_edit;
    std::vector<double> camera;
    int64_t saving = 0;  ///< The `saving_hash` of what the latest save set out to write.
};

inline int64_t saving_hash(std::string_view bytes) {
    return static_cast<int64_t>(std::hash<std::string_view>()(bytes));
}

/// A whole journal with one record.
std::string new_journal(const Map& map, const JournalMark& mark);
/// What to append to a journal that ends with `before`, an earlier snapshot of the same map.
std::string journal_record(const Map& before, const Map& after, const JournalMark& mark);

/// Of any version.
bool is_journal(std::string_view bytes);

struct Recovered {
    Map map;
    JournalMark mark;
    Notes notes;
};

/// The document as of the last record that is whole, with all before it.
Result<Recovered> read_journal(std::string_view bytes);
/// Only the mark of that record, which is far quicker.
Result<JournalMark> last_mark(std::string_view bytes);

}  // namespace trowel
