#include "engine/project/text_resource.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"

namespace trowel {
namespace {

constexpr size_t none = std::string_view::npos, too_deep = none - 1;

/// The first of `stops` outside quotes and brackets, the end if there is none, `none` if one is left open, or
/// `too_deep`.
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
            if (depth > limits::resource_brackets) return too_deep;
        }
    }
    return quoted || depth != 0 ? none : text.size();
}

/// Takes the digits of a `\u` or `\U` escape from the start of `text`, and a second escape that completes a pair.
std::string take_code_point(std::string_view& text, size_t digits) {
    const auto take = [&] {
        uint32_t code = 0;
        const std::string_view part = text.substr(0, digits);
        text.remove_prefix(std::from_chars(part.data(), part.data() + part.size(), code, 16).ptr - part.data());
        return code;
    };
    uint32_t code = take();
    if (code >> 10 == 0xD800 >> 10 && text.starts_with("\\u")) {
        text.remove_prefix(2);
        code = 0x10000 + ((code & 0x3FF) << 10 | (take() & 0x3FF));
    }
    const auto point = static_cast<utf8proc_int32_t>(code);
    utf8proc_uint8_t bytes[4];
    return {bytes, bytes + utf8proc_encode_char(utf8proc_codepoint_valid(point) ? point : 0xFFFD, bytes)};
}

std::string unquoted(std::string_view text) {
    text = trim(text);
    if (text.starts_with("&\"") || text.starts_with("^\"")) text.remove_prefix(1);
    if (text.size() < 2 || text.front() != '"') return std::string(text);
    std::string plain;
    for (text = text.substr(1, text.size() - 2); !text.empty();) {
        const bool escaped = text[0] == '\\' && text.size() > 1;
        const char c = text[escaped];
        text.remove_prefix(1 + escaped);
        if (escaped && (c == 'u' || c == 'U')) {
            plain += take_code_point(text, c == 'u' ? 4 : 6);
        } else {
            plain += !escaped ? c : c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c;
        }
    }
    return plain;
}

std::string in_quotes(std::string_view text) {
    std::string result = "\"";
    for (const char c : text) result.append(c == '"' || c == '\\' ? "\\" : "") += c;
    return result + '"';
}

/// The ids of each `call(id)` in a value.
std::vector<std::string> ids_in(std::string_view value, std::string_view call) {
    std::vector<std::string> ids;
    for (size_t at = value.find(call); at != none; at = value.find(call, at)) {
        const size_t start = at + call.size();
        at = value.find(')', start);
        ids.push_back(unquoted(value.substr(start, at - start)));
    }
    return ids;
}

/// What stands between the brackets of `Name(...)`, or all of a value that has none.
std::string_view arguments(std::string_view value) {
    const size_t open = value.find('(');
    return open == none ? value : value.substr(open + 1, value.rfind(')') - open - 1);
}

/// The `key=value` pairs that follow a heading's name.
Properties attributes(std::string_view text, size_t most) {
    Properties result;
    for (size_t equals = text.find('='); equals != none && result.size() < most; equals = text.find('=')) {
        const std::string key(trim(text.substr(0, equals)));
        text = trim(text.substr(equals + 1));
        const size_t end = std::min(find_unnested(text, " \t"), text.size());
        result[key] = unquoted(text.substr(0, end));
        text.remove_prefix(end);
    }
    return result;
}

void unify_line_ends(std::string& text) {
    size_t kept = text.find('\r');
    if (kept == none) return;
    for (size_t at = kept; at < text.size(); ++at)
        if (text[at] != '\r' || text[at + 1] != '\n') text[kept++] = text[at] == '\r' ? '\n' : text[at];
    text.resize(kept);
}

}  // namespace

TextValue parse_value(std::string_view text) {
    text = trim(text);
    if (text.empty() || text == "null") return {};
    if (text == "true" || text == "false") return {"bool", std::string(text)};
    if (text.back() == '"')
        return {text[0] == '&' ? "StringName" : text[0] == '^' ? "NodePath" : "String", unquoted(text)};
    const size_t open = find_unnested(text, text[0] == '[' || text[0] == '{' ? "[{" : "(");
    if (open >= text.size() - 1)
        return {text.find_first_not_of("-0123456789") == none ? "int" : "float", std::string(text)};

    TextValue value{text[0] == '[' ? "Array" : text[0] == '{' ? "Dictionary" : std::string(trim(text.substr(0, open)))};
    std::string_view rest = text.substr(open + 1, text.size() - open - 2);
    if (value.type.ends_with(']')) return parse_value(rest);
    while (!trim(rest).empty()) {
        const size_t end = std::min(find_unnested(rest, ",:"), rest.size());
        value.items.push_back(parse_value(rest.substr(0, end)));
        rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    if (value.type == "Dictionary") value.items.resize(value.items.size() / 2 * 2);
    if (value.items.size() == 1 && open > 0) value.text = value.items[0].text;
    return value;
}

std::vector<double> TextSection::numbers(std::string_view key) const {
    std::vector<double> result;
    for (const std::string_view part : split(arguments(property(values, key)), ","))
        if (const auto number = parse_number(part)) result.push_back(*number);
    return result;
}

double TextSection::number(std::string_view key, double fallback) const {
    return parse_number(property(values, key)).value_or(fallback);
}

std::string TextSection::text(std::string_view key) const {
    return unquoted(property(values, key));
}

std::string_view TextResource::path_of(std::string_view value) const {
    return value.starts_with("ExtResource") ? property(external_paths, unquoted(arguments(value))) : "";
}

const TextSection* TextResource::sub_resource(std::string_view value) const {
    const auto found = sub_resources.find(unquoted(arguments(value)));
    return value.starts_with("SubResource") && found != sub_resources.end() ? &found->second : nullptr;
}

std::string TextResource::extracted(const TextSection& section,
                                    const std::function<std::string(std::string_view)>& locate) const {
    std::string externals =
        fmt::format("[gd_resource type={} format=3]\n\n", in_quotes(property(section.heading, "type")));
    std::string bodies;
    std::set<std::string> written;
    const auto write = [&](const auto& self, const TextSection& part, const std::string& title, int depth) -> void {
        std::string body = "\n[" + title + "]\n";
        for (const auto& [key, value] : part.values) {
            // A shader's parameters can only be set once it is there, and "shader" sorts before them.
            body += fmt::format("{} = {}\n", key, value);
            for (const std::string& id : ids_in(value, "ExtResource("))
                if (external_paths.contains(id) && written.insert("file " + id).second)
                    externals += fmt::format("[ext_resource type={} path={} id={}]\n", in_quotes(external_types.at(id)),
                                             in_quotes(locate(external_paths.at(id))), in_quotes(id));
            for (const std::string& id : ids_in(value, "SubResource("))
                if (const auto inner = sub_resources.find(id);
                    depth < 32 && inner != sub_resources.end() && written.insert(id).second)
                    self(self, inner->second,
                         fmt::format("sub_resource type={} id={}", in_quotes(property(inner->second.heading, "type")),
                                     in_quotes(id)),
                         depth + 1);
        }
        bodies += body;
    };
    write(write, section, "resource", 0);
    return externals + bodies;
}

Result<std::vector<TextSection>> read_text_sections(const Path& file) {
    Result<std::string> content = read_text_file(file, limits::resource_mebibytes);
    if (!content) return content.error();
    unify_line_ends(*content);
    std::string_view rest = *content;
    const auto refuse = [&](std::string_view why) {
        const auto line = 1 + std::count(std::string_view(*content).begin(), rest.begin(), '\n');
        return Error{fmt::format("{}: line {}: {}", file.string(), line, why)};
    };

    std::vector<TextSection> sections;
    for (size_t count = 1; !(rest = trim(rest)).empty(); ++count) {
        const size_t end = rest[0] == ';' ? std::min(rest.find('\n'), rest.size()) : find_unnested(rest, "\n;");
        if (end == none) return refuse("a quote or bracket is never closed");
        if (end == too_deep) return refuse(fmt::format("brackets go more than {} deep", limits::resource_brackets));
        if (count > limits::resource_values)
            return refuse("it has more than " +
                          counted(limits::resource_values, "heading or value", "headings and values"));
        const std::string_view statement = trim(rest.substr(0, end));
        rest.remove_prefix(end);
        if (statement.starts_with('[')) {
            const std::string_view heading = trim(statement.substr(1, statement.size() - 2));
            const std::string_view kind = heading.substr(0, heading.find_first_of(" \t"));
            sections.push_back({std::string(kind), attributes(heading.substr(kind.size()), limits::resource_values)});
            count += sections.back().heading.size();
        } else if (const size_t equals = statement.find('=');
                   !sections.empty() && equals != none && statement[0] != ';') {
            sections.back().values[unquoted(statement.substr(0, equals))] = trim(statement.substr(equals + 1));
        }
    }
    return sections;
}

Result<TextResource> read_text_resource(const Path& file) {
    Result<std::vector<TextSection>> sections = read_text_sections(file);
    if (!sections) return sections.error();
    TextResource resource;
    for (TextSection& section : *sections) {
        const std::string id(property(section.heading, "id"));
        if (section.kind == "gd_resource" || section.kind == "gd_scene") {
            resource.type = section.kind == "gd_scene" ? "PackedScene" : property(section.heading, "type");
        } else if (section.kind == "ext_resource") {
            resource.external_paths[id] = property(section.heading, "path");
            resource.external_types[id] = property(section.heading, "type");
        } else if (section.kind == "sub_resource") {
            resource.sub_resources[id] = std::move(section);
        } else if (section.kind == "node") {
            resource.nodes.push_back(std::move(section));
        } else if (section.kind == "resource") {
            static_cast<TextSection&>(resource) = std::move(section);
            resource.heading["type"] = resource.type;
        }
    }
    if (resource.type.empty()) return Error{file.string() + ": this is not a Godot text resource"};
    return resource;
}

}  // namespace trowel
