#include "engine/project/text_resource.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/byte_order_mark.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

constexpr size_t none = std::string_view::npos;

/// The first of `stops` outside quotes and brackets, the end if there is none, or `none` if one is left open.
size_t find_unnested(std::string_view text, std::string_view stops) {
    int depth = 0;
    bool quoted = false;
    for (size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quoted && c == '\\') {
            ++at;
        } else if (c == '"') {
            quoted = !quoted;
        } else if (!quoted) {
            if (depth == 0 && stops.find(c) != none) return at;
            depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        }
    }
    return quoted || depth != 0 ? none : text.size();
}

std::string_view unquoted(std::string_view text) {
    text = trim(text);
    return text.size() >= 2 && text.front() == '"' ? text.substr(1, text.size() - 2) : text;
}

/// What stands between the brackets of `Name(...)`, or all of a value that has none.
std::string_view arguments(std::string_view value) {
    const size_t open = value.find('(');
    return open == none ? value : value.substr(open + 1, value.rfind(')') - open - 1);
}

/// The `key=value` pairs that follow a heading's name.
Properties attributes(std::string_view text) {
    Properties result;
    for (size_t equals = text.find('='); equals != none; equals = text.find('=')) {
        const std::string key(trim(text.substr(0, equals)));
        text = trim(text.substr(equals + 1));
        const size_t end = std::min(find_unnested(text, " \t"), text.size());
        result[key] = unquoted(text.substr(0, end));
        text.remove_prefix(end);
    }
    return result;
}

}  // namespace

std::vector<double> TextResource::numbers(std::string_view key) const {
    std::vector<double> result;
    for (const std::string_view part : split(arguments(property(values, key)), ","))
        if (const auto number = parse_number(part)) result.push_back(*number);
    return result;
}

double TextResource::number(std::string_view key, double fallback) const {
    return parse_number(property(values, key)).value_or(fallback);
}

std::string_view TextResource::external_path(std::string_view key) const {
    const std::string_view value = property(values, key);
    return value.starts_with("ExtResource") ? property(external_paths, unquoted(arguments(value))) : "";
}

Result<TextResource> read_text_resource(const Path& file) {
    const Result<std::string> content = read_file(file);
    if (!content) return content.error();
    std::string_view rest = *content;
    rest.remove_prefix(byte_order_mark_size(rest));

    TextResource resource;
    std::string_view section;
    while (!(rest = trim(rest)).empty()) {
        const size_t end = rest[0] == ';' ? std::min(rest.find('\n'), rest.size()) : find_unnested(rest, "\n;");
        if (end == none) {
            const auto line = 1 + std::count(std::string_view(*content).begin(), rest.begin(), '\n');
            return Error{fmt::format("{}: line {}: a quote or bracket is never closed", file.string(), line)};
        }
        const std::string_view statement = trim(rest.substr(0, end));
        rest.remove_prefix(end);
        if (statement.starts_with('[')) {
            const std::string_view heading = trim(statement.substr(1, statement.size() - 2));
            section = heading.substr(0, heading.find_first_of(" \t"));
            Properties keys = attributes(heading.substr(section.size()));
            if (section == "gd_resource") resource.type = keys["type"];
            if (section == "ext_resource") resource.external_paths[keys["id"]] = keys["path"];
        } else if (const size_t equals = statement.find('=');
                   section == "resource" && equals != none && statement[0] != ';') {
            resource.values[std::string(unquoted(statement.substr(0, equals)))] = trim(statement.substr(equals + 1));
        }
    }
    if (resource.type.empty()) return Error{file.string() + ": this is not a Godot text resource"};
    return resource;
}

}  // namespace trowel
