#include "engine/project/text_resource.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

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

std::string unquoted(std::string_view text) {
    text = trim(text);
    if (text.starts_with("&\"") || text.starts_with("^\"")) text.remove_prefix(1);
    if (text.size() < 2 || text.front() != '"') return std::string(text);
    std::string plain;
    for (size_t at = 1; at + 1 < text.size(); ++at) {
        const bool escaped = text[at] == '\\';
        const char c = text[at += escaped];
        plain += escaped && c == 'n' ? '\n' : escaped && c == 't' ? '\t' : c;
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
        at += call.size();
        ids.push_back(unquoted(value.substr(at, value.find(')', at) - at)));
    }
    return ids;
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
    const Result<std::string> content = read_file(file);
    if (!content) return content.error();
    std::string_view rest = *content;
    rest.remove_prefix(byte_order_mark_size(rest));

    std::vector<TextSection> sections;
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
            const std::string_view kind = heading.substr(0, heading.find_first_of(" \t"));
            sections.push_back({std::string(kind), attributes(heading.substr(kind.size()))});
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
        }
    }
    if (resource.type.empty()) return Error{file.string() + ": this is not a Godot text resource"};
    return resource;
}

}  // namespace trowel
