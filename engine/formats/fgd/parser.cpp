#include "engine/formats/fgd/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "engine/core/text.h"
#include "engine/formats/import/quake_space.h"

namespace trowel::fgd {
namespace {

using Type = EntityKey::Type;

struct Token {
    char kind = '\0';  ///< A quote for a string, `a` for a word, the sign itself, or 0 at the end.
    std::string_view text;
    bool starts_line = false;
};

/// Ends the class that is being read.
struct Unexpected {
    std::string wanted;
};

Type type_named(std::string_view name) {
    constexpr std::pair<std::string_view, Type> types[] = {
        {"integer", Type::integer},    {"int", Type::integer},
        {"float", Type::number},       {"boolean", Type::boolean},
        {"choices", Type::choices},    {"flags", Type::flags},
        {"color255", Type::color255},  {"color1", Type::color1},
        {"angle", Type::angles},       {"vector", Type::vector},
        {"origin", Type::vector},      {"vecline", Type::vector},
        {"target_source", Type::name}, {"target_destination", Type::target},
        {"filterclass", Type::target}, {"target_name_or_class", Type::target},
        {"studio", Type::model},       {"sprite", Type::model},
        {"sound", Type::sound},        {"material", Type::material},
        {"decal", Type::material}};
    for (const auto& [word, type] : types)
        if (is_word(name, word)) return type;
    return Type::text;
}

class Parser {
public:
    Parser(std::string_view text, Findings& findings)
        : at_(text.data()), end_(text.data() + text.size()), findings_(findings) {
        advance();
    }

    void run(const std::function<void(std::string_view, Place)>& include,
             const std::function<void(Definition)>& define) {
        while (next_.kind != '\0') {
            try {
                expect('@');
                const std::string_view directive = expect('a');
                if (is_word(directive, "include")) {
                    include(expect('"'), directive);
                } else if (fold_case(directive).ends_with("class")) {
                    define(definition(directive));
                } else {
                    skip_to_directive();
                }
            } catch (const Unexpected& unexpected) {
                findings_.add(Note::Kind::unreadable, next_.text,
                              fmt::format("skipped a definition: {} should come here, not {}", unexpected.wanted,
                                          next_.kind ? excerpt(next_.text) : "the end of the file"));
                skip_to_directive();
            }
        }
    }

private:
    static bool is_sign(char letter) { return std::strchr("@=:,+()[]{}", letter) != nullptr; }

    /// Hammer has no escapes and TrenchBroom has `\"`, so what follows tells whether such a quote ends the string.
    const char* end_of_string(const char* from) const {
        for (const char* at = std::find(from, end_, '"');; at = std::find(at + 1, end_, '"')) {
            if (at == end_ || at[-1] != '\\') return at;
            const char* after = std::find_if(at + 1, end_, [](char letter) { return letter != ' ' && letter != '\t'; });
            if (after == end_ || std::strchr("\r\n:=", *after)) return at;
        }
    }

    Token advance() {
        Token token;
        const auto at_comment = [&] { return std::string_view(at_, end_).starts_with("//"); };
        // Text pasted from a web page has no-break spaces.
        const auto at_wide_blank = [&] { return std::string_view(at_, end_).starts_with("\u00A0"); };
        while (at_ < end_ && (is_blank(*at_) || at_comment() || at_wide_blank())) {
            token.starts_line |= is_line_end(*at_);
            at_ = *at_ == '/' ? std::find_if(at_, end_, is_line_end) : at_ + 1 + at_wide_blank();
        }
        const char* start = at_;
        if (at_ < end_ && *at_ == '"') {
            at_ = end_of_string(++start);
            token.kind = '"';
        } else if (at_ < end_ && is_sign(*at_)) {
            token.kind = *at_++;
        } else if (at_ < end_) {
            while (at_ < end_ && !is_blank(*at_) && !is_sign(*at_) && *at_ != '"' && !at_comment() && !at_wide_blank())
                ++at_;
            token.kind = 'a';
        }
        token.text = {start, at_};
        at_ += token.kind == '"' && at_ < end_;
        return std::exchange(next_, token);
    }

    bool take(char kind) { return next_.kind == kind && (advance(), true); }
    std::string_view expect(char kind) {
        if (next_.kind == kind) return advance().text;
        throw Unexpected{kind == 'a' ? "a name" : kind == '"' ? "a string" : std::string{'"', kind, '"'}};
    }
    void skip_to_directive() {
        while (next_.kind != '\0' && next_.kind != '@') advance();
    }

    /// Strings joined by `+`, or a bare word in this line, or nothing.
    std::string value() {
        if (next_.kind == 'a' && !next_.starts_line) return as_utf8(advance().text);
        std::string text;
        while (next_.kind == '"') {
            const std::string_view part = advance().text;
            for (size_t at = 0; at < part.size(); ++at) {
                const std::string_view pair = part.substr(at, 2);
                const bool is_pair = pair == "\\\"" || pair == "\r\n";
                text += part[at += is_pair] == '\r' ? '\n' : part[at];
            }
            if (!take('+')) break;
        }
        return as_utf8(text);
    }

    /// A value for people to read, in which `\n` breaks the line.
    std::string prose() {
        const std::string written = value();
        std::string text;
        for (size_t at = 0; at < written.size(); ++at)
            text += written.compare(at, 2, "\\n") == 0 ? (++at, '\n') : written[at];
        return text;
    }

    /// Up to the bracket that closes the one just taken.
    std::vector<Token> arguments() {
        std::vector<Token> tokens;
        for (int depth = 1;; tokens.push_back(advance())) {
            if (next_.kind == '\0' || next_.kind == '@') throw Unexpected{"a closing bracket"};
            depth += (std::strchr("([{", next_.kind) != nullptr) - (std::strchr(")]}", next_.kind) != nullptr);
            if (depth == 0) return advance(), tokens;
        }
    }

    static void apply_helper(std::string_view helper, const std::vector<Token>& tokens, Definition& to) {
        std::vector<double> n;
        std::vector<std::string_view> paths;
        for (const Token& token : tokens) {
            if (token.kind == 'a' && is_word(helper, "base")) to.bases.push_back(as_utf8(token.text));
            if (const auto number = parse_number(token.text); number && std::abs(*number) < 1e6) n.push_back(*number);
            if (token.kind == '"' && token.text.find_first_of("./") != std::string_view::npos)
                paths.push_back(token.text);
        }
        if (is_word(helper, "size") && (n.size() == 3 || n.size() == 6)) {
            const Vec3 first = from_z_up(n.data());
            to.own.box = {};
            to.own.box.add(n.size() == 3 ? first / -2.0 : first);
            to.own.box.add(n.size() == 3 ? first / 2.0 : from_z_up(&n[3]));
            to.has_box = true;
        } else if (is_word(helper, "color") && n.size() >= 3) {
            const Vec3 color(n[0], n[1], n[2]);
            to.own.color = Color(glm::clamp(color[major_axis(color)] > 1 ? color / 255.0 : color, 0.0, 1.0), 1);
            to.has_color = true;
        } else if (!paths.empty() &&
                   (is_word(helper, "model") || is_word(helper, "studio") || is_word(helper, "studioprop") ||
                    (to.own.model.empty() && fold_case(helper).ends_with("sprite")))) {
            // TrenchBroom's {{ condition -> model, ... }} ends with the usual one, and its paths may start with a
            // colon.
            const bool is_switch = tokens.size() > 1 && tokens[0].kind == '{' && tokens[1].kind == '{';
            const std::string_view path = is_switch ? paths.back() : paths.front();
            to.own.model = as_utf8(path.substr(path.starts_with(':')));
        }
    }

    Definition definition(std::string_view directive) {
        Definition result;
        if (!is_word(directive, "baseclass"))
            result.own.form = is_word(directive, "solidclass") ? EntityClass::Form::brush : EntityClass::Form::point;
        while (!take('=')) {
            const std::string_view helper = next_.kind == 'a' ? advance().text : expect('=');
            if (take('(') || take('{')) apply_helper(helper, arguments(), result);
        }
        result.name = as_utf8(expect('a'));
        if (take(':')) result.own.description = prose();
        while (take(':')) value();
        expect('[');
        while (!take(']')) member(result.own);
        return result;
    }

    void member(EntityClass& to) {
        std::string_view name = expect('a');
        std::vector<EntitySignal>* signals = nullptr;
        if (next_.kind == 'a' && (is_word(name, "input") || is_word(name, "output"))) {
            signals = is_word(name, "input") ? &to.inputs : &to.outputs;
            name = advance().text;
        }
        if (take('[')) arguments();
        expect('(');
        const std::vector<Token> type = arguments();
        const std::string_view type_name = type.empty() ? "" : type[0].text;
        if (signals)
            return signals->push_back({as_utf8(name), fold_case(as_utf8(type_name)), take(':') ? prose() : ""});

        EntityKey key{as_utf8(name), type_named(type_name)};
        while (next_.kind == 'a' && (is_word(next_.text, "readonly") || is_word(next_.text, "report")) &&
               !next_.starts_line)
            key.read_only |= is_word(advance().text, "readonly");
        if (take(':')) key.label = prose();
        if (take(':')) key.fallback = value();
        if (take(':')) key.help = prose();
        if (take('=')) {
            expect('[');
            while (!take(']')) key.choices.push_back(choice(key.type));
        }
        to.keys.push_back(std::move(key));
    }

    KeyChoice choice(Type type) {
        KeyChoice result{as_utf8(expect(next_.kind == '"' ? '"' : 'a'))};
        expect(':');
        result.label = prose();
        if (type == Type::flags && take(':')) result.on = parse_number(value()).value_or(0) != 0;
        if (take(':')) result.help = prose();
        if (take('[')) arguments();
        return result;
    }

    const char *at_, *end_;
    Findings& findings_;
    Token next_;
};

}  // namespace

void parse(std::string_view text, Findings& findings, const std::function<void(std::string_view, Place)>& include,
           const std::function<void(Definition)>& define) {
    Parser(text, findings).run(include, define);
}

}  // namespace trowel::fgd
