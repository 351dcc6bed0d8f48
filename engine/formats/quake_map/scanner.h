#pragma once

#include "engine/formats/import/source_text.h"

namespace trowel::quake {

/// A place in .map text.
struct Scanner {
    const char* at;
    const char* end;

    /// Moves past blanks and comments, and gives the next letter, or 0 at the end.
    char peek() {
        while (at < end && is_blank(*at)) ++at;
        return at == end ? '\0' : *at == '/' || *at == ';' ? peek_past_comments() : *at;
    }
    bool take(char letter) { return peek() == letter && (++at, true); }
    bool number(double& value) {
        peek();
        const char* next = at;
        if (!take_number(next, end, value)) return false;
        if (next < end && !is_blank(*next) && std::string_view(")](}/").find(*next) == std::string_view::npos)
            return false;
        at = next;
        return true;
    }
    /// Up to the next blank, or between quotes, whatever it looks like.
    std::string_view material();
    /// Letters and digits.
    std::string_view keyword();
    /// The string at which it stands, or nothing if that never ends. `padded` undoes all that `quoted` does.
    std::optional<std::string> string(bool padded);
    std::string_view rest_of_line();

    /// From just inside a brush or patch to just past its end. Returns false if the text ends first.
    bool skip_primitive();

private:
    char peek_past_comments();
    bool skip_plain_brush();
};

/// `text` as a string that every reader takes for one. The format has only `\"`, and readers take that for the end of a
/// Windows path when a line end or a brace follows. So a space goes between, and backslashes before a quote are
/// doubled. `padded` is set if either was needed.
std::string quoted(std::string_view text, bool& padded);

}  // namespace trowel::quake
