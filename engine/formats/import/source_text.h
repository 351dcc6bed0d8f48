#pragma once

// What the readers of other editors' text files share.

#include <mutex>
#include <span>

#include "engine/core/files.h"
#include "engine/formats/import/note.h"

namespace trowel {

/// `spare` is as for read_file.
Result<std::string> read_file_up_to(const Path& file, uintmax_t max_mebibytes, size_t spare = 0);

/// Such as "2,048 MiB".
std::string mebibytes(size_t count);

/// For a file within the limits that this machine still has no room for.
Error out_of_memory(std::string_view file);

/// What `read` returns, unless the memory runs out.
template <class Read>
auto within_memory(const Path& file, const Read& read) -> decltype(read()) {
    try {
        return read();
    } catch (const std::bad_alloc&) {
        return out_of_memory(file.string());
    }
}

/// A file's text without a byte order mark. UTF-16 becomes UTF-8; other bytes stay, for `as_utf8` to judge.
Result<std::string> read_text_file(const Path& file, uintmax_t max_mebibytes);

/// The same for bytes that have been read.
std::string without_byte_order_mark(std::string text);

/// `text` if it is UTF-8 already. Otherwise it is taken as Windows-1252, which older editors write.
std::string as_utf8(std::string_view text);

/// In quotes, and short and printable enough for a message.
std::string excerpt(std::string_view text);

inline bool is_blank(char letter) {
    return static_cast<unsigned char>(letter) <= ' ';
}

inline bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

/// Whether `text` is `lower_case` in any case of ASCII's letters.
bool is_word(std::string_view text, std::string_view lower_case);

/// The file at `relative` below `folder`, with slashes of either kind and in any letter case, or nothing.
Path find_in_any_case(const Path& folder, std::string_view relative);

/// `file` if it exists, else the one whose path differs only in letter case, as Windows would find it, else `file`.
Path in_any_case(const Path& file);

/// Reads a number within the range of single precision at `at` and moves past it, or returns false and stays.
bool take_number(const char*& at, const char* end, double& value);

/// Whether `text` holds just enough numbers for `values`, among any blanks and brackets.
bool read_numbers(std::string_view text, std::span<double> values);

/// A point in the text that is being read, or the start of a part of it.
struct Place {
    Place(const char* point = nullptr) : at(point) {}
    Place(std::string_view part) : at(std::to_address(part.begin())) {}

    const char* at;
};

/// Collects the notes on one text. Safe on any thread.
class Findings {
public:
    explicit Findings(std::string_view text = {}) : text_(text) {}

    void add(Note::Kind kind, Place where, std::string what);
    /// For what happens many times over. The note is the number, then `one` or `many`.
    void count(Note::Kind kind, std::string_view one, std::string_view many, size_t times = 1);
    /// `what`, after the number of the line that `where` is in.
    std::string placed(const char* where, std::string_view what) const;
    /// Those with a place in the order of the text, up to the limit, then the counted ones.
    Notes finish();

private:
    struct Tally {
        Note::Kind kind;
        std::string one, many;
        size_t times = 0;
    };

    void keep_first();

    std::string_view text_;
    size_t unlisted_ = 0;
    Note::Kind worst_unlisted_ = Note::Kind::missing;
    std::mutex mutex_;
    std::vector<std::pair<const char*, Note>> placed_;
    std::vector<Tally> tallies_;
};

}  // namespace trowel
