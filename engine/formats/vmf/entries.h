#pragma once

#include "engine/formats/import/source_text.h"

namespace trowel::vmf {

/// `"key" "value"`, or `key { value }`.
struct Entry {
    std::string_view key, value;
    bool is_block = false;
    bool is_whole = true;  ///< False for a block that the text ends within.

    bool is_key(std::string_view lower_case) const { return !is_block && is_word(key, lower_case); }
    bool is_block_of(std::string_view lower_case) const { return is_block && is_word(key, lower_case); }
};

/// Goes through the entries of a file or block. A block's content is only skipped, so nothing is stored and each solid
/// can be read on any thread. What is no entry is noted and passed over.
class Entries {
public:
    Entries(std::string_view text, Findings& findings)
        : at_(text.data()), end_(text.data() + text.size()), findings_(findings) {}

    bool next();
    const Entry& operator*() const { return entry_; }
    const Entry* operator->() const { return &entry_; }

private:
    /// Moves past blanks and comments, and says whether it has stayed in its line.
    bool skip_blanks();
    std::string_view token();
    void take_block();

    const char *at_, *end_;
    Findings& findings_;
    Entry entry_;
};

}  // namespace trowel::vmf
