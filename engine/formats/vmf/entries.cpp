#include "engine/formats/vmf/entries.h"

#include <algorithm>

namespace trowel::vmf {
namespace {

/// Strings have no escapes, and never span lines.
const char* end_of_string(const char* at, const char* end) {
    return std::find_if(at, end, [](char letter) { return letter == '"' || is_line_end(letter); });
}

bool starts_comment(const char* at, const char* end) {
    return *at == '/' && at + 1 < end && at[1] == '/';
}

}  // namespace

bool Entries::skip_blanks() {
    bool same_line = true;
    while (at_ < end_ && (is_blank(*at_) || starts_comment(at_, end_))) {
        same_line &= !is_line_end(*at_);
        at_ = *at_ == '/' ? std::find_if(at_, end_, is_line_end) : at_ + 1;
    }
    return same_line;
}

std::string_view Entries::token() {
    if (*at_ != '"') {
        const auto ends = [](char letter) {
            return is_blank(letter) || letter == '"' || letter == '{' || letter == '}';
        };
        const char* start = std::exchange(at_, std::find_if(at_, end_, ends));
        return {start, at_};
    }
    const char *start = at_ + 1, *stop = end_of_string(start, end_);
    at_ = stop + (stop < end_);
    return {start, stop};
}

void Entries::take_block() {
    const char* start = ++at_;
    for (size_t depth = 1; at_ < end_; at_ += at_ < end_) {
        if (*at_ == '"') {
            at_ = end_of_string(at_ + 1, end_);
        } else if (starts_comment(at_, end_)) {
            at_ = std::find_if(at_, end_, is_line_end);
        } else if (*at_ == '{') {
            ++depth;
        } else if (*at_ == '}' && --depth == 0) {
            entry_ = {entry_.key, {start, at_++}, true};
            return;
        }
    }
    entry_ = {entry_.key, {start, end_}, true, false};
}

bool Entries::next() {
    for (bool after_junk = false; skip_blanks(), at_ < end_; after_junk = true) {
        const char* start = at_;
        entry_ = {.key = token()};
        const bool same_line = skip_blanks();
        if (at_ < end_ && *at_ == '{') return take_block(), true;
        if (at_ < end_ && same_line && *at_ != '}') return entry_.value = token(), true;
        if (!after_junk) findings_.add(Note::Kind::unreadable, start, excerpt({start, end_}) + " makes no sense here");
        at_ += at_ == start;
    }
    return false;
}

}  // namespace trowel::vmf
