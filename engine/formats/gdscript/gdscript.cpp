#include "engine/formats/gdscript/gdscript.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"

namespace trowel::gdscript {
namespace {

using Tokens = std::span<const Token>;

/// Exports, signals and methods together. Any more are passed over.
constexpr size_t max_members = 2000;

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_name_letter(char letter) {
    return is_digit(letter) || letter == '_' || letter == '.' || ((letter | 32) >= 'a' && (letter | 32) <= 'z') ||
           (letter & 128) != 0;
}

int nesting(const Token& token) {
    const char kind = token.kind;
    return (kind == '(' || kind == '[' || kind == '{') - (kind == ')' || kind == ']' || kind == '}');
}

/// The tokens before the first of `stops` outside brackets, or before a bracket that closes an earlier one.
Tokens take_until(Tokens& tokens, std::string_view stops) {
    size_t count = 0;
    for (int depth = 0; count < tokens.size(); ++count) {
        if (depth == 0 && stops.find(tokens[count].kind) != stops.npos) break;
        depth += nesting(tokens[count]);
        if (depth < 0) break;
    }
    return std::exchange(tokens, tokens.subspan(count)).first(count);
}

Token take(Tokens& tokens) {
    return tokens.empty() ? Token() : std::exchange(tokens, tokens.subspan(1))[0];
}

bool take(Tokens& tokens, char kind) {
    return !tokens.empty() && tokens[0].kind == kind && take(tokens).kind;
}

/// One line, with those that brackets, strings and backslashes join to it.
struct Line {
    Expression tokens;
    bool indented = false;
    std::optional<std::string> doc;  ///< Its `##` comment.
};

class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    bool done() const { return rest_.empty(); }
    std::string_view rest() const { return rest_; }

    Line line() {
        Line line{.indented = rest_[0] == ' ' || rest_[0] == '\t'};
        for (int depth = 0; !done();) {
            if (skip("\\\r\n") || skip("\\\n") || skip("\\\r") || skip("\u00A0")) continue;
            if (skip("\r\n") || skip("\n") || skip("\r")) {
                if (depth <= 0) break;
            } else if (rest_[0] == '#') {
                const std::string_view comment = cut(rest_.find_first_of("\r\n"));
                if (comment.starts_with("##") && depth <= 0) line.doc = as_utf8(trim(comment.substr(2)));
            } else if (is_blank(rest_[0])) {
                cut(1);
            } else {
                depth += nesting(line.tokens.emplace_back(token()));
            }
        }
        return line;
    }

private:
    bool skip(std::string_view text) { return rest_.starts_with(text) && !cut(text.size()).empty(); }

    std::string_view cut(size_t count) {
        count = std::min(count, rest_.size());
        return std::exchange(rest_, rest_.substr(count)).substr(0, count);
    }

    Token token() {
        const auto is_quote = [&](size_t at) { return at < rest_.size() && (rest_[at] == '"' || rest_[at] == '\''); };
        if (is_quote(1) && (rest_[0] == 'r' || rest_[0] == '&' || rest_[0] == '^')) return string(cut(1) == "r");
        if (is_quote(0)) return string(false);
        if (!is_name_letter(rest_[0])) return {rest_[0], std::string(cut(1))};
        const bool is_number = is_digit(rest_[0]) || (rest_.size() > 1 && rest_[0] == '.' && is_digit(rest_[1]));
        size_t size = 1;
        while (size < rest_.size() && (is_name_letter(rest_[size]) || (is_number && rest_[size - 1] == 'e' &&
                                                                       (rest_[size] == '-' || rest_[size] == '+'))))
            ++size;
        Token token{is_number ? '0' : 'a', as_utf8(cut(size))};
        if (is_number) std::erase(token.text, '_');
        const int base = token.text.starts_with("0x") ? 16 : token.text.starts_with("0b") ? 2 : 0;
        if (int64_t value = 0; base != 0) {
            std::from_chars(token.text.data() + 2, token.text.data() + token.text.size(), value, base);
            token.text = std::to_string(value);
        }
        return token;
    }

    Token string(bool raw) {
        const std::string_view quote = cut(rest_.starts_with(std::string(3, rest_[0])) ? 3 : 1);
        std::string text;
        while (!done() && !skip(quote)) {
            if (skip("\r\n")) {
                text += '\n';
            } else if (!skip("\\")) {
                text += cut(1);
            } else {
                const std::string_view next = cut(1);
                text.append(raw ? "\\" : "").append(raw ? next : next == "n" ? "\n" : next == "t" ? "\t" : next);
            }
        }
        return {'"', as_utf8(text)};
    }

    std::string_view rest_;
};

/// `name: Type = value`, up to a setter.
Variable variable(Tokens tokens) {
    Variable result{take(tokens).text};
    if (take(tokens, ':'))
        for (const Token& token : take_until(tokens, "=:;")) result.type += token.text;
    if (take(tokens, '=')) {
        const Tokens value = take_until(tokens, ":;");
        result.value.assign(value.begin(), value.end());
    }
    return result;
}

/// Without the tags that Godot's own help turns into styles.
std::string plain(std::string help) {
    for (const std::string_view tag : {"[b]", "[/b]", "[i]", "[/i]", "[code]", "[/code]", "[br]"})
        for (size_t at = 0; (at = help.find(tag, at)) != help.npos;)
            help = fmt::format("{}{}{}", help.substr(0, at), tag == "[br]" ? "\n" : "", help.substr(at + tag.size()));
    return std::string(trim(help));
}

class Parser {
public:
    Script run(std::string_view text) {
        for (Scanner scanner(text); !scanner.done();) {
            const Line line = scanner.line();
            if (line.indented && (line.doc || !line.tokens.empty())) continue;
            if (line.doc) help_ += " " + *line.doc;
            if (line.tokens.empty() && !line.doc && !has_members_) describe_class();
            if (line.tokens.empty() && !line.doc && next_.annotation.empty()) help_.clear();
            for (Tokens tokens = line.tokens; !tokens.empty(); take(tokens)) statement(take_until(tokens, ";"));
        }
        if (!has_members_) describe_class();
        return std::move(script_);
    }

private:
    void describe_class() {
        if (script_.help.empty()) script_.help = plain(help_);
    }

    void annotation(Tokens& tokens) {
        const std::string name = take(tokens).text;
        script_.is_tool |= name == "tool";
        std::vector<Expression> hints;
        if (!tokens.empty() && tokens[0].kind == '(') {
            hints = list_items(tokens);
            take(tokens), take_until(tokens, ""), take(tokens);
        }
        constexpr std::string_view no_field[] = {"export_group", "export_subgroup", "export_category", "export_storage",
                                                 "export_tool_button"};
        if (name.starts_with("export") && std::ranges::count(no_field, name) == 0)
            next_ = {.annotation = name, .hints = std::move(hints)};
    }

    void statement(Tokens tokens) {
        while (take(tokens, '@')) annotation(tokens);
        if (tokens.empty()) return;
        const std::string word = take(tokens).text;
        if (word == "class_name" || word == "extends") {
            describe_class();
            help_.clear();
            if (word == "class_name") script_.class_name = take(tokens).text;
            if (word == "extends" || take(tokens).text == "extends") script_.extends = take(tokens);
            return;
        }
        has_members_ = true;
        const std::string help = plain(std::exchange(help_, {}));
        Export field = std::exchange(next_, {});
        if (script_.exports.size() + script_.signals.size() + script_.methods.size() >= max_members) return;
        if (word == "var" && !field.annotation.empty()) {
            static_cast<Variable&>(field) = variable(tokens);
            field.help = help;
            script_.exports.push_back(std::move(field));
        } else if (word == "const") {
            Variable constant = variable(tokens);
            script_.constants[constant.name] = std::move(constant.value);
        } else if (word == "enum") {
            enumeration(tokens);
        } else if (word == "signal" || word == "func") {
            Function function{take(tokens).text, help};
            for (const Expression& item : list_items(tokens)) function.parameters.push_back(variable(item));
            if (!function.name.empty() && function.name[0] != '_')
                (word == "func" ? script_.methods : script_.signals).push_back(std::move(function));
        }
    }

    void enumeration(Tokens tokens) {
        const std::string name = !tokens.empty() && tokens[0].kind == 'a' ? take(tokens).text : "";
        Expression next = {{'0', "0"}};
        for (const Expression& item : list_items(tokens)) {
            Variable member = variable(item);
            if (member.value.empty()) member.value = next;
            std::string spelling;
            for (const Token& token : member.value) spelling += token.text;
            if (const std::optional<double> number = parse_number(spelling)) {
                next = tokenize(short_number(*number + 1));
            } else {
                next = tokenize((name.empty() ? "" : name + ".") + member.name + " + 1");
            }
            if (name.empty()) script_.constants[member.name] = member.value;
            if (!name.empty()) script_.enums[name].push_back(std::move(member));
        }
    }

    Script script_;
    Export next_;  ///< What annotations have said of the next member.
    std::string help_;
    bool has_members_ = false;
};

}  // namespace

Expression tokenize(std::string_view text) {
    return text.empty() ? Expression() : Scanner(text).line().tokens;
}

std::vector<Expression> list_items(std::span<const Token> tokens) {
    std::vector<Expression> items;
    if (nesting(take(tokens)) != 1) return items;
    do {
        if (const Tokens item = take_until(tokens, ","); !item.empty()) items.emplace_back(item.begin(), item.end());
    } while (take(tokens, ','));
    return items;
}

std::string_view member_source(std::string_view text, std::string_view keyword, std::string_view name) {
    std::string_view found;
    for (Scanner scanner(text); !scanner.done();) {
        const std::string_view before = scanner.rest();
        const Line line = scanner.line();
        if (line.tokens.empty()) continue;
        if (!found.empty() && !line.indented) return found.substr(0, found.size() - before.size());
        for (size_t at = 1; at < line.tokens.size() && !line.indented; ++at)
            if (line.tokens[at - 1].text == keyword && line.tokens[at].text == name && line.tokens[0].text != "static")
                found = before;
    }
    return found;
}

Script parse(std::string_view text) {
    return Parser().run(text);
}

}  // namespace trowel::gdscript
