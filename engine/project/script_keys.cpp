#include "engine/project/script_keys.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <numbers>

#include "engine/core/text.h"

namespace trowel {
namespace {

using gdscript::Expression;
using Tokens = std::span<const gdscript::Token>;
using Type = EntityKey::Type;

/// A constant that the script gives: text, or one or more numbers.
struct Constant {
    std::string type;  ///< Empty if it is not known.
    std::vector<double> numbers;
    std::string text;
};

constexpr std::pair<std::string_view, std::string_view> engine_constants[] = {
    {"PI", "3.141592653589793"},         {"TAU", "6.283185307179586"},        {"Vector2.ZERO", "Vector2(0,0)"},
    {"Vector2.ONE", "Vector2(1,1)"},     {"Vector3.ZERO", "Vector3(0,0,0)"},  {"Vector3.ONE", "Vector3(1,1,1)"},
    {"Vector3.UP", "Vector3(0,1,0)"},    {"Vector3.DOWN", "Vector3(0,-1,0)"}, {"Vector3.LEFT", "Vector3(-1,0,0)"},
    {"Vector3.RIGHT", "Vector3(1,0,0)"}, {"Vector3.BACK", "Vector3(0,0,1)"},  {"Vector3.FORWARD", "Vector3(0,0,-1)"},
    {"Color.WHITE", "Color(1,1,1)"},     {"Color.BLACK", "Color(0,0,0)"},     {"Color.RED", "Color(1,0,0)"},
    {"Color.GREEN", "Color(0,1,0)"},     {"Color.BLUE", "Color(0,0,1)"},      {"Color.YELLOW", "Color(1,1,0)"},
    {"Color.CYAN", "Color(0,1,1)"},      {"Color.MAGENTA", "Color(1,0,1)"}};

/// Works out literals, constants and plain arithmetic.
class Evaluator {
public:
    explicit Evaluator(const ScriptScope& scope) : scope_(scope) {}

    Constant value(Tokens tokens) {
        // Constants may name each other in a circle.
        if (tokens.empty() || ++steps_ > 500) return {};
        for (const std::string_view signs : {"|", "<", "+-", "*/"}) {
            int depth = 0;
            for (size_t at = tokens.size() - 1; at > 0; --at) {
                const char kind = tokens[at].kind, before = tokens[at - 1].kind;
                depth += (kind == ')' || kind == ']') - (kind == '(' || kind == '[');
                if (depth == 0 && signs.find(kind) != signs.npos && (before == 'a' || before == '0' || before == ')'))
                    return combine(kind, value(tokens.first(at)),
                                   value(tokens.subspan(std::min(at + 1 + (kind == '<'), tokens.size()))));
            }
        }
        const auto& [kind, text] = tokens[0];
        if (kind == '-') return combine('*', {"int", {-1}}, value(tokens.subspan(1)));
        if (kind == '(' && tokens.size() > 2) return value(tokens.subspan(1, tokens.size() - 2));
        if (kind == '"') return {"String", {}, tokens.size() == 1 ? text : ""};
        if (kind == '[' || kind == '{') return {kind == '[' ? "Array" : "Dictionary"};
        if (const auto number = parse_number(text); number && kind == '0')
            return {text.find_first_of(".e") == text.npos ? "int" : "float", {*number}};
        return tokens.size() == 1 ? named(text) : call(text, gdscript::list_items(tokens.subspan(1)));
    }

private:
    static Constant combine(char sign, Constant a, Constant b) {
        if (sign == '*' && b.numbers.size() > 1) std::swap(a, b);
        if (!a.type.starts_with("Vector") && a.type != "Color" && a.type != "String")
            a.type = a.type == "float" || b.type == "float" ? "float" : "int";
        if (b.numbers.size() != 1) return {a.type};
        const double y = b.numbers[0];
        const auto bits = [](double number) { return static_cast<int64_t>(std::clamp(number, -1e18, 1e18)); };
        for (double& x : a.numbers) {
            x = sign == '+'   ? x + y
                : sign == '-' ? x - y
                : sign == '*' ? x * y
                : sign == '/' ? x / y
                : sign == '<' ? x * std::exp2(y)
                              : static_cast<double>(bits(x) | bits(y));
            if (!std::isfinite(x)) return {a.type};
            if (a.type == "int") x = std::trunc(x);
        }
        return a;
    }

    Constant named(const std::string& name) {
        if (name == "true" || name == "false") return {"bool", {name == "true" ? 1.0 : 0.0}};
        for (const auto& [known, spelling] : engine_constants)
            if (name == known) return value(gdscript::tokenize(spelling));
        if (const Expression* constant = scope_.constant ? scope_.constant(name) : nullptr) return value(*constant);
        const std::string owner = name.substr(0, name.rfind('.'));
        if (const auto* members = scope_.enumeration ? scope_.enumeration(owner) : nullptr)
            for (const gdscript::Variable& member : *members)
                if (name == owner + "." + member.name) return {owner, value(member.value).numbers};
        return {owner == name ? "" : owner};
    }

    Constant call(const std::string& name, const std::vector<Expression>& arguments) {
        Constant result{name.substr(0, name.find('.'))};
        for (const Expression& argument : arguments) {
            const Constant part = value(argument);
            result.numbers.insert(result.numbers.end(), part.numbers.begin(), part.numbers.end());
            result.text = part.text;
        }
        if (name == "preload" || name == "load")
            return {result.text.ends_with("scn") ? "PackedScene" : "Resource", {}, result.text};
        if (name.starts_with("rand")) return {name.starts_with("randf") ? "float" : "int"};
        if (name == "deg_to_rad") return combine('*', result, {"float", {std::numbers::pi / 180}});
        if (name == "Color8") return combine('/', {"Color", result.numbers}, {"float", {255}});
        const std::string_view digits = std::string_view(result.text).substr(result.text.starts_with('#'));
        if (result.type == "Color" && (digits.size() == 6 || digits.size() == 8)) {
            for (size_t at = 0; at < digits.size(); at += 2)
                if (int part = 0; std::from_chars(&digits[at], &digits[at] + 2, part, 16).ptr == &digits[at] + 2)
                    result.numbers.push_back(part / 255.0);
        } else if (name != result.type || result.numbers.size() != arguments.size()) {
            result.numbers.clear();
        }
        return result;
    }

    const ScriptScope& scope_;
    int steps_ = 0;
};

Constant evaluate(const Expression& expression, const ScriptScope& scope) {
    return Evaluator(scope).value(expression);
}

/// The kind of key for a value of this type of Godot's, or for one of its objects.
std::optional<Type> type_for(std::string_view name, std::string_view engine_class) {
    constexpr std::pair<std::string_view, Type> values[] = {{"bool", Type::boolean},
                                                            {"int", Type::integer},
                                                            {"float", Type::number},
                                                            {"String", Type::text},
                                                            {"StringName", Type::text},
                                                            {"Vector2", Type::vector2},
                                                            {"Vector2i", Type::vector2},
                                                            {"Vector3", Type::vector},
                                                            {"Vector3i", Type::vector},
                                                            {"Color", Type::color1},
                                                            {"NodePath", Type::target},
                                                            {"Array", Type::text},
                                                            {"PackedStringArray", Type::text},
                                                            {"PackedInt32Array", Type::text},
                                                            {"PackedFloat32Array", Type::text},
                                                            {"Array[int]", Type::text},
                                                            {"Array[float]", Type::text},
                                                            {"Array[String]", Type::text},
                                                            {"Array[StringName]", Type::text},
                                                            {"Array[bool]", Type::text}};
    for (const auto& [known, type] : values)
        if (name == known) return type;
    if (name.find('[') != name.npos) return std::nullopt;
    const auto has = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(parts, [&](auto part) { return engine_class.find(part) != engine_class.npos; });
    };
    if (has({"Transform", "Basis", "Quaternion", "AABB", "Plane", "Rect2", "Vector4", "Array"})) return std::nullopt;
    if (has({"Player", "Instance", "Collision", "Node", "Tree", "WorldEnvironment", "Cast", "CSG", "TextureRect"}))
        return Type::target;
    if (has({"AudioStream"})) return Type::sound;
    if (has({"Resource", "PackedScene", "Texture", "Material", "Mesh", "Shape", "Curve", "Gradient", "Font",
             "Animation", "Environment", "Noise", "Sky", "Theme", "Shader", "Script", "Settings", "Frames"}))
        return Type::resource;
    return has({"3D", "Timer", "Decal", "Probe", "GridMap", "Control", "Label"}) ? std::optional(Type::target)
                                                                                 : std::nullopt;
}

void apply_hints(const gdscript::Export& field, const ScriptScope& scope, EntityKey& key) {
    std::vector<double> numbers;
    std::vector<std::string> words;
    for (const Expression& hint : field.hints) {
        const Constant constant = evaluate(hint, scope);
        constant.numbers.empty() ? words.push_back(constant.text) : numbers.push_back(constant.numbers[0]);
    }
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
    const bool is_flags = field.annotation == "export_flags";
    key.multiline = field.annotation == "export_multiline";
    if (field.annotation == "export_range" && numbers.size() >= 2) {
        if (!has("or_less")) key.min = numbers[0];
        if (!has("or_greater")) key.max = numbers[1];
        if (numbers.size() > 2) key.step = numbers[2];
        if (has("radians_as_degrees") && key.type == Type::number) key.node_type = "radians";
    } else if (field.annotation.starts_with("export_file") && key.node_type == "String") {
        key.type = Type::resource;
    } else if ((is_flags || field.annotation == "export_enum") && key.node_type.find("Array") == std::string::npos) {
        const bool is_text = key.type == Type::text;
        key.type = is_flags ? Type::flags : Type::choices;
        double next = is_flags;
        for (const std::string& word : words) {
            const size_t colon = word.find(':');
            const double value = colon == word.npos ? next : parse_number(word.substr(colon + 1)).value_or(next);
            key.choices.push_back({is_text ? word.substr(0, colon) : short_number(value), word.substr(0, colon)});
            next = is_flags ? next * 2 : value + 1;
        }
    }
}

}  // namespace

std::string label_of(std::string_view name) {
    std::string label(name);
    const bool shouts = std::ranges::none_of(name, [](char letter) { return letter >= 'a' && letter <= 'z'; });
    if (shouts) label = fold_case(label);
    std::ranges::replace(label, '_', ' ');
    label = trim(label);
    if (!label.empty() && label[0] >= 'a' && label[0] <= 'z') label[0] += 'A' - 'a';
    return label;
}

std::string text_for(const EntityKey& key, const Expression& value, const ScriptScope& scope) {
    if (key.type == Type::target && key.node_type != "String") return "";
    if (key.node_type.find("Array") != std::string::npos) {
        std::string list;
        for (const auto& [kind, text] : value)
            if (kind == '0' || kind == '"' || kind == '-' || kind == ',' || text == "true" || text == "false")
                list += kind == ',' ? ", " : text;
        return list;
    }
    Constant constant = evaluate(value, scope);
    if (constant.numbers.empty()) return key.type == Type::color1 ? "" : constant.text;
    if (key.type == Type::color1 && constant.numbers.size() == 4 && constant.numbers[3] == 1)
        constant.numbers.pop_back();
    std::vector<std::string> parts;
    parts.reserve(constant.numbers.size());
    for (const double number : constant.numbers)
        parts.push_back(key.node_type == "radians" ? short_number(number * 180 / std::numbers::pi)
                                                   : short_number(number, 6));
    // Without a point, a colour is on a scale of 255.
    if (key.type == Type::color1 && parts[0].find('.') == std::string::npos) parts[0] += ".0";
    return fmt::to_string(fmt::join(parts, " "));
}

std::optional<EntityKey> key_of(const gdscript::Export& field, const ScriptScope& scope) {
    EntityKey key{.name = field.name,
                  .label = label_of(field.name),
                  .help = field.help,
                  .node_property = field.name,
                  .node_type = field.type.empty() ? evaluate(field.value, scope).type : field.type,
                  .node_has_fallback = true};
    if (key.node_type.empty())
        key.node_type = field.annotation == "export_range"                                                  ? "float"
                        : field.annotation == "export_enum" || field.annotation.starts_with("export_flags") ? "int"
                        : field.annotation == "export_node_path"                                            ? "NodePath"
                                                                                                            : "String";
    if (const auto* members = scope.enumeration(key.node_type)) {
        key.type = Type::choices;
        key.node_type = "int";
        for (const gdscript::Variable& member : *members)
            key.choices.push_back({text_for(key, member.value, scope), label_of(member.name)});
    } else if (const auto type =
                   type_for(key.node_type, type_for(key.node_type, "") ? "" : scope.engine_class(key.node_type))) {
        key.type = *type;
        if (key.type == Type::target && key.node_type != "NodePath") key.node_type = "Node";
        if (key.type == Type::resource) key.node_type = scope.engine_class(key.node_type);
    } else if (key.node_type.starts_with("Array[")) {
        const std::string item = key.node_type.substr(6, key.node_type.size() - 7);
        if (item == "NodePath" || type_for(item, scope.engine_class(item)) != Type::target) return std::nullopt;
        key.type = Type::target;
        key.node_type = "Array[Node]";
    } else if (key.node_type.find('.') != std::string::npos) {
        // One of the engine's own enums.
        key.type = Type::integer;
        key.node_type = "int";
    } else {
        return std::nullopt;
    }
    apply_hints(field, scope, key);
    if (key.node_type.find("Array") != std::string::npos)
        key.help += std::string(key.help.empty() ? "" : " ") +
                    (key.type == Type::target ? "All of this name, or with a final *, of this beginning."
                                              : "Values between commas.");

    // The map format gives these names a meaning of its own.
    if (key.type == Type::text && (key.name == "target" || key.name == "destination" || key.name == "call_target"))
        key.type = Type::target;
    if (key.name == "angle" || key.name == "angles" || key.name == "mangle") key.name += '_';

    key.fallback = text_for(key, field.value, scope);
    if (field.value.empty() && key.node_type != "String" && key.node_type != "StringName") {
        constexpr std::pair<Type, const char*> zeros[] = {
            {Type::boolean, "0"}, {Type::integer, "0"},   {Type::number, "0"},     {Type::flags, "0"},
            {Type::choices, "0"}, {Type::vector2, "0 0"}, {Type::vector, "0 0 0"}, {Type::color1, "0.0 0 0"}};
        for (const auto& [type, zero] : zeros)
            if (key.type == type) key.fallback = zero;
    }
    return key;
}

}  // namespace trowel
