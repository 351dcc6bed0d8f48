#include "engine/formats/import/source_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/core/byte_order_mark.h"
#include "engine/core/limits.h"
#include "engine/core/os.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

size_t line_ends(const char* from, const char* to) {
    size_t count = 0;
    for (; from < to; ++from) count += *from == '\n' || (*from == '\r' && (from + 1 == to || from[1] != '\n'));
    return count;
}

}  // namespace

Result<std::string> read_file_up_to(const Path& file, uintmax_t max_mebibytes, size_t spare) {
    if (std::error_code error; fs::file_size(file, error) > max_mebibytes << 20 && !error)
        return Error{fmt::format("{}: it is past the limit of {}", file.string(), mebibytes(max_mebibytes))};
    return within_memory(file, [&] { return read_file(file, spare); });
}

std::string mebibytes(size_t count) {
    return counted(count, "MiB", "MiB");
}

Error out_of_memory(std::string_view file) {
    return {fmt::format("{}: there is not enough memory to read it", file)};
}

Result<std::string> read_text_file(const Path& file, uintmax_t max_mebibytes) {
    Result<std::string> text = read_file_up_to(file, max_mebibytes);
    if (!text) return text;
    return within_memory(file, [&] { return Result<std::string>(without_byte_order_mark(*std::move(text))); });
}

std::string without_byte_order_mark(std::string text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return os::from_utf16(text);
    text.erase(0, byte_order_mark_size(text));
    return text;
}

std::string as_utf8(std::string_view text) {
    return is_utf8(text) ? std::string(text) : os::from_windows_1252(text);
}

std::string excerpt(std::string_view text) {
    size_t length = std::min({text.substr(0, 40).find_first_of("\r\n"), text.size(), size_t{40}});
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;  // Not within a letter.
    std::string shown = as_utf8(text.substr(0, length));
    std::ranges::replace_if(shown, is_blank, ' ');
    return '"' + shown + '"';
}

bool is_word(std::string_view text, std::string_view lower_case) {
    return std::ranges::equal(text, lower_case,
                              [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a + 32 : a) == b; });
}

Path find_in_any_case(const Path& folder, std::string_view relative) {
    Path found = folder.empty() ? "." : folder;
    std::error_code error;
    for (const std::string_view part : split(relative, "/\\")) {
        if (fs::exists(found / part, error)) {
            found /= part;
            continue;
        }
        const std::string wanted = fold_case(part);
        fs::directory_iterator at(found, error);
        while (at != fs::directory_iterator() && fold_case(at->path().filename().string()) != wanted)
            at.increment(error);
        if (at == fs::directory_iterator()) return {};
        found = at->path();
    }
    return fs::is_regular_file(found, error) ? found.lexically_normal() : Path();
}

Path in_any_case(const Path& file) {
    if (std::error_code error; fs::exists(file, error)) return file;
    const Path found = find_in_any_case(file.root_path(), file.relative_path().string());
    return found.empty() ? file : found;
}

bool take_number(const char*& at, const char* end, double& value) {
    const char* start = at < end && *at == '+' ? at + 1 : at;
    const bool negative = start < end && *start == '-';
    const char* next = start + negative;
    uint64_t digits = 0;
    const auto take_digits = [&] {
        const char* first = next;
        for (; next < end && *next >= '0' && *next <= '9'; ++next) digits = digits * 10 + (*next - '0');
        return next - first;
    };
    const ptrdiff_t whole = take_digits(), decimals = next < end && *next == '.' ? (++next, take_digits()) : 0;
    if (whole + decimals == 0) return false;
    // Up to 15 digits and their power of ten are exact doubles, so that one division rounds correctly.
    if (whole + decimals <= 15 && (next == end || (*next | 32) != 'e')) {
        constexpr double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
        value = static_cast<double>(negative ? -static_cast<int64_t>(digits) : static_cast<int64_t>(digits));
        if (decimals > 0) value /= powers[decimals];
        at = next;
        return true;
    }
    const auto [past, error] = std::from_chars(start, end, value);
    if (error != std::errc() || std::abs(value) > std::numeric_limits<float>::max()) return false;
    at = past;
    return true;
}

bool read_numbers(std::string_view text, std::span<double> values) {
    const char *at = text.data(), *end = at + text.size();
    const auto skip_separators = [&] {
        const char* first = at;
        while (at < end && (is_blank(*at) || *at == '(' || *at == ')' || *at == '[' || *at == ']')) ++at;
        return at > first || at == end;
    };
    skip_separators();
    for (double& value : values)
        if (!take_number(at, end, value) || !skip_separators()) return false;
    return at == end;
}

void Findings::add(Note::Kind kind, Place where, std::string what) {
    const std::lock_guard lock(mutex_);
    placed_.push_back({where.at, {kind, std::move(what)}});
    if (placed_.size() == 2 * limits::listed_notes) keep_first();
}

void Findings::keep_first() {
    std::ranges::stable_sort(placed_, {}, [](const auto& entry) { return entry.first; });
    for (; placed_.size() > limits::listed_notes; placed_.pop_back()) {
        ++unlisted_;
        worst_unlisted_ = std::min(worst_unlisted_, placed_.back().second.kind);
    }
}

void Findings::count(Note::Kind kind, std::string_view one, std::string_view many, size_t times) {
    if (times == 0) return;
    const std::lock_guard lock(mutex_);
    auto tally = std::ranges::find(tallies_, one, &Tally::one);
    if (tally == tallies_.end()) tally = tallies_.insert(tally, {kind, std::string(one), std::string(many)});
    tally->times += times;
}

std::string Findings::placed(const char* where, std::string_view what) const {
    return fmt::format("line {}: {}", 1 + line_ends(Place(text_).at, where), what);
}

Notes Findings::finish() {
    keep_first();
    Notes notes;
    const char* reached = text_.data();
    size_t line = 1;
    for (const auto& [where, note] : placed_) {
        line += line_ends(std::exchange(reached, where), where);
        notes.push_back({note.kind, fmt::format("line {}: {}", line, note.text)});
    }
    if (unlisted_ > 0)
        notes.push_back(
            {worst_unlisted_, counted(unlisted_, "more place is not listed", "more places are not listed")});
    // Threads count in any order.
    std::ranges::sort(tallies_, {}, &Tally::one);
    for (const Tally& tally : tallies_) notes.push_back({tally.kind, counted(tally.times, tally.one, tally.many)});
    return notes;
}

}  // namespace trowel
