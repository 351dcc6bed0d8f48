#include "engine/export/godot/func_godot_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/export/godot/key_values.h"
#include "engine/formats/import/source_text.h"
#include "engine/map/keys.h"
#include "engine/project/func_godot_class.h"
#include "engine/project/scene_classes.h"

namespace trowel::godot {
namespace {

/// Up to the first letter that is no digit, so 2.9 is 2.
int64_t leading_integer(std::string_view text) {
    text = trim(text);
    text.remove_prefix(text.starts_with('+'));
    int64_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

/// Nothing but plain data is ever written.
std::string default_text(const TextValue& value) {
    if (value.type == "int") return std::to_string(leading_integer(value.text));
    if (value.type == "bool" || (value.type == "float" && value.text == "inf")) return value.text;
    if (value.type == "float") return float_text(parse_number(value.text).value_or(0));
    if (value.type == "StringName") return "&" + string_text(value.text);
    constexpr std::string_view of_numbers[] = {"Vector2", "Vector2i", "Vector3", "Vector3i",
                                               "Vector4", "Vector4i", "Color"};
    if (std::ranges::count(of_numbers, value.type) == 0) return string_text(value.text);
    std::vector<double> parts(value.type == "Color" ? 4 : value.type[6] - '0');
    for (size_t at = 0; at < std::min(parts.size(), value.items.size()); ++at)
        parts[at] = parse_number(value.items[at].text).value_or(0);
    return fmt::format("{}({})", value.type, fmt::join(parts, ", "));
}

Result<std::string> typed_text(const std::string& type, const std::string& text) {
    const Properties as_key = {{"", text}};
    const std::vector<double> numbers = key_numbers(as_key, "");
    if (type == "int") return std::to_string(leading_integer(text));
    if (type == "float") return float_text(numbers.empty() ? 0 : numbers[0]);
    if (type == "bool")
        return std::string(leading_integer(text) != 0 || key_flag(as_key, "", false) ? "true" : "false");
    if (type == "StringName") return "&" + string_text(text);
    if (type == "NodePath" && (text.starts_with('$') || text.starts_with('%')))
        return fmt::format("NodePath({})", string_text(text));
    if (type != "Color" && !type.starts_with("Vector")) return string_text(text);
    const size_t count = type == "Color" ? 3 : type[6] - '0';
    if (numbers.size() < count) return Error{fmt::format("{} is not {}", excerpt(text), counted(count, "number"))};
    if (type == "Color") return color_text({glm::trunc(Vec3(numbers[0], numbers[1], numbers[2])) / 255.0, 1});
    std::vector<std::string> parts;
    for (const double part : std::span(numbers).first(count))
        parts.push_back(type.ends_with('i') ? std::to_string(static_cast<int32_t>(std::clamp(part, -2e9, 2e9)))
                                            : number_text(part));
    return fmt::format("{}({})", type, fmt::join(parts, ", "));
}

constexpr std::string_view editor_hint = "Engine.is_editor_hint()";

std::string with_each(std::string_view text, std::string_view part, std::string_view replacement) {
    std::string result;
    for (size_t at = 0; (at = text.find(part)) != text.npos; text.remove_prefix(at + part.size()))
        result.append(text.substr(0, at)).append(replacement);
    return result.append(text);
}

/// A method, or a variable's setter, from its opening bracket on, as lines that are indented with spaces.
std::string function_source(std::string_view script, std::string_view name, bool is_setter) {
    const std::string_view source = gdscript::member_source(script, is_setter ? "var" : "func", name);
    std::string text;
    size_t depth = 0;
    for (std::string_view line : split(source, "\r\n")) {
        const size_t start = std::min(line.find_first_not_of(" \t"), line.size());
        const std::string indent = with_each(line.substr(0, start), "\t", "    ");
        line.remove_prefix(start);
        if (line.empty() || line[0] == '#') continue;
        if (!text.empty()) {
            if (depth > 0 && indent.size() <= depth) break;
            text.append(indent).append(line) += '\n';
            continue;
        }
        const gdscript::Expression tokens = gdscript::tokenize(line);
        for (size_t at = 0; at + 1 < tokens.size(); ++at) {
            if (is_setter && tokens[at].text == "set" && tokens[at + 1].kind == '=' && at + 2 < tokens.size())
                return function_source(script, tokens[at + 2].text, false);
            if (tokens[at].text == (is_setter ? "set" : name) && tokens[at + 1].kind == '(' && text.empty()) {
                text =
                    std::string(line.substr(std::min(line.find('(', line.find(tokens[at].text)), line.size()))) + "\n";
                depth = indent.size();
            }
        }
    }
    return text;
}

/// `if Engine.is_editor_hint(): return` is for a game that builds its maps while it runs, and has to stay as it is.
bool waits_for_editor(std::string source) {
    std::erase_if(source, is_blank);
    if (source.find(fmt::format("if{}:return", editor_hint)) != std::string::npos) return false;
    return source.find(editor_hint) != std::string::npos || source.find("is_inside_tree()") != std::string::npos;
}

}  // namespace

TextFields typed_properties(const Entity& entity, const EntityClass& definition, std::vector<std::string>& flaws) {
    const auto& declared = definition.func_godot->keys;
    Properties values;
    for (const auto& [key, text] : func_godot_keys(entity, definition)) {
        const auto typed = declared.find(key);
        Result<std::string> value = typed_text(typed == declared.end() ? "String" : typed->second.type, text);
        value ? void(values[key] = std::move(*value))
              : flaws.push_back(fmt::format("{}: {}", key, value.error().message));
    }
    for (const auto& [key, typed] : declared)
        if (!values.contains(key)) values[key] = default_text(typed.fallback);
    return {values.begin(), values.end()};
}

Result<std::string> editor_side_script(const Project& project, const std::string& path) {
    const SceneClasses::Lineage lineage = project.scenes->lineage(path);
    if (lineage.empty() || !lineage[0].second->is_tool) return std::string();
    std::vector<std::string> scripts;
    for (const auto& [own_path, parsed] : lineage) {
        Result<std::string> text = read_text_file(project.resolve(own_path, {}), limits::script_mebibytes);
        if (!text) return text;
        scripts.push_back(std::move(*text));
    }
    std::string copies;
    for (const std::string hook :
         {"func_godot_properties", "_func_godot_apply_properties", "_func_godot_build_complete"}) {
        // The script's own first, and then each that `super` would reach.
        std::vector<std::string> chain;
        for (const std::string& script : scripts)
            if (std::string source = function_source(script, hook, hook[0] != '_'); !source.empty())
                chain.push_back(std::move(source));
        if (std::ranges::none_of(chain, waits_for_editor)) continue;
        const auto name = [&](size_t at) { return fmt::format("_as_in_editor_{}{}", hook, std::string(at, '_')); };
        for (size_t at = 0; at < chain.size(); ++at) {
            std::string source = with_each(chain[at], editor_hint, "true");
            for (const std::string& call : {std::string("super("), "super." + hook + "("})
                source = with_each(source, call, name(at + 1) + "(");
            if (with_each(with_each(source, "preload(\"res://", ""), "preload(\"uid://", "").find("preload(") !=
                std::string::npos)
                return Error{fmt::format(
                    "{}: {} works only in Godot's editor, and preloads by a relative path. Give it a res:// path", path,
                    hook)};
            copies += fmt::format("\n\nfunc {}{}", name(at), source);
        }
    }
    if (copies.empty()) return copies;
    return fmt::format(
        "@tool\nextends {}\n# Built by Trowel: what that script does only in Godot's editor, for the game.\n{}",
        string_text(path), copies);
}

}  // namespace trowel::godot
