#pragma once

#include <string>
#include <vector>

namespace trowel {

/// One line of the report on a file that was read or written.
struct Note {
    enum class Kind {
        unreadable,  ///< Text that is damaged or cut short. Its content is lost, so `check` counts it as an error.
        skipped,
        converted,
        missing,
    };

    Kind kind = Kind::converted;
    std::string text;  ///< Starts with the line number, if it is about one place.

    bool is_error() const { return kind == Kind::unreadable; }
};

using Notes = std::vector<Note>;

}  // namespace trowel
