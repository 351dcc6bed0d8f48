#include "engine/formats/quake_map/scanner.h"

#include <algorithm>
#include <cstring>

namespace trowel::quake {
namespace {

bool is_bracket(char letter) {
    return letter == '(' || letter == ')' || letter == '{' || letter == '}';
}

/// Whether `\"` before `rest` would be taken for the end of its string, were it not for any spaces.
bool looks_final(std::string_view rest) {
    const size_t next = rest.find_first_not_of(' ');
    return next != std::string_view::npos && (is_line_end(rest[next]) || rest[next] == '}');
}

}  // namespace

char Scanner::peek_past_comments() {
    while (at < end) {
        const std::string_view rest(at, end);
        if (is_blank(*at)) {
            ++at;
        } else if (rest.starts_with("//") || *at == ';') {
            rest_of_line();
        } else if (rest.starts_with("/*")) {
            at += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
        } else {
            return *at;
        }
    }
    return '\0';
}

std::string_view Scanner::material() {
    if (peek() != '"') {
        const char* start = std::exchange(at, std::find_if(at, end, is_blank));
        return {start, at};
    }
    const char* start = ++at;
    while (at < end && *at != '"' && !is_line_end(*at)) ++at;
    return {start, at < end && *at == '"' ? at++ : at};
}

std::string_view Scanner::keyword() {
    peek();
    const char* start = at;
    while (at < end && std::isalnum(static_cast<unsigned char>(*at))) ++at;
    return {start, at};
}

std::string_view Scanner::rest_of_line() {
    const char* start = std::exchange(at, std::find_if(at, end, is_line_end));
    return {start, at};
}

std::optional<std::string> Scanner::string(bool padded) {
    std::string text;
    size_t backslashes = 0;
    for (++at; at < end;) {
        const char letter = *at++;
        if (letter != '"') {
            backslashes = letter == '\\' ? backslashes + 1 : 0;
            if (letter != '\r' || padded) {
                text += letter;
            } else if (at == end || *at != '\n') {
                text += '\n';
            }
            continue;
        }
        const bool before_gap = looks_final({at, end});
        const bool ends_path = !padded && (at == end || (before_gap && *at != ' '));
        const bool closes = backslashes % 2 == 0 || ends_path;
        text.erase(text.size() - (padded ? (backslashes + 1) / 2 : !closes));
        if (closes) return as_utf8(text);
        text += '"';
        backslashes = 0;
        at += padded && before_gap && *at == ' ';
    }
    return std::nullopt;
}

/// Nearly every brush is faces alone, and then a brace on a line of its own, which a search finds without reading them.
bool Scanner::skip_plain_brush() {
    const size_t window = std::min<size_t>(end - at, 1 << 14);
    const auto* brace = static_cast<const char*>(std::memchr(at, '}', window));
    if (!brace || *at != '(' || (brace + 1 < end && !is_blank(brace[1]))) return false;
    const char* before = brace - 1;
    while (*before == ' ' || *before == '\t') --before;
    if (!is_line_end(*before) || std::memchr(at, '{', brace - at)) return false;
    at = brace + 1;
    return true;
}

bool Scanner::skip_primitive() {
    if (peek() != '\0' && skip_plain_brush()) return true;
    bool material_next = !keyword().empty() && take('{');
    int depth = material_next ? 2 : 1;
    for (char letter = peek(); letter != '\0'; letter = peek()) {
        // A cut-out's name starts with a brace.
        const bool in_name = material_next && at + 1 < end && !is_blank(at[1]) && !is_bracket(at[1]) && at[1] != '"';
        if (letter == '(' || letter == ')') {
            ++at;
        } else if (letter == '{' && !in_name) {
            return true;  // Its own closing brace is missing.
        } else if (letter == '}' && !in_name) {
            if (++at, --depth == 0) return true;
        } else if (material_next || letter == '"') {
            material();
        } else {
            while (at < end && !is_blank(*at) && !is_bracket(*at)) ++at;
        }
        material_next = letter == ')';
    }
    return false;
}

std::string quoted(std::string_view text, bool& padded) {
    std::string result = "\"";
    size_t backslashes = 0;
    for (size_t at = 0; at <= text.size(); ++at) {
        const bool is_end = at == text.size();
        if (!is_end && text[at] != '"') {
            backslashes = text[at] == '\\' ? backslashes + 1 : 0;
            padded |= text[at] == '\r';
            result += text[at];
            continue;
        }
        const bool needs_gap = !is_end && looks_final(text.substr(at + 1));
        padded |= backslashes > 0 || needs_gap;
        result.append(std::exchange(backslashes, 0), '\\');
        result += is_end ? "\"" : needs_gap ? "\\\" " : "\\\"";
    }
    return result;
}

}  // namespace trowel::quake
