#include "engine/formats/vcm/syntax.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cassert>
#include <charconv>
#include <cmath>
#include <functional>

#include "engine/core/byte_order_mark.h"
#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"

namespace trowel::vcm {
namespace {

constexpr std::string_view blanks = " \t\r\n\f", escape_letters = "nrtbfv'\"\\/", escaped = "\n\r\t\b\f\v'\"\\/";
constexpr std::array<std::pair<std::string_view, char>, 5> entities = {
    {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}}};

bool is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r' && letter != '\v');
}

bool starts_name(char letter) {
    return letter == '_' || ((letter | 32) >= 'a' && (letter | 32) <= 'z');
}

bool is_in_name(char letter) {
    return starts_name(letter) || letter == '-' || (letter >= '0' && letter <= '9');
}

/// A syntax error is thrown as a `Remark`, and caught by `read`.
class Parser {
public:
    Parser(std::string_view text, Spelling spelling) : text_(text), is_xml_(spelling == Spelling::xml) {}

    Syntax read(bool is_whole_file) {
        is_whole_file_ = is_whole_file;
        try {
            is_whole_file ? read_file() : void(syntax_.top = read_element(1));
        } catch (Remark& failure) {
            return {.failure = std::move(failure)};
        }
        return std::move(syntax_);
    }

private:
    [[noreturn]] static void fail(size_t at, std::string why) { throw Remark{at, true, std::move(why)}; }
    [[noreturn]] void expected(std::string_view what) const {
        fail(at_, fmt::format("expected {}, but found {}", what, ended() ? "the end of the file" : excerpt(rest())));
    }
    void warn(size_t at, std::string what) { syntax_.remarks.push_back({at, false, std::move(what)}); }
    bool ended() const { return at_ >= text_.size(); }
    char next() const { return ended() ? '\0' : text_[at_]; }
    std::string_view rest() const { return text_.substr(at_); }
    bool take(std::string_view word) { return rest().starts_with(word) && (at_ += word.size(), true); }

    void skip_blanks() {
        while (is_space(next())) ++at_;
    }

    void skip_past(std::string_view closer, const char* what) {
        const size_t end = text_.find(closer, at_);
        if (end == std::string_view::npos) fail(at_, fmt::format("this {} is never closed", what));
        at_ = end + closer.size();
    }

    void skip_comments() {
        for (skip_blanks(); is_xml_ ? rest().starts_with("<!--") : next() == '#'; skip_blanks()) {
            const size_t begin = at_;
            is_xml_ ? skip_past("-->", "comment")
                    : void(at_ = std::min(text_.find_first_of("\r\n", at_), text_.size()));
            syntax_.comments.push_back({begin, at_});
            if (!is_xml_ && next() == '\r' && rest().size() > 1 && rest()[1] != '\n')
                warn(begin, "the game takes this comment to go on, since its line ends in a lone carriage return");
        }
    }

    void read_file() {
        at_ = byte_order_mark_size(text_);
        if (at_ > 0) warn(0, "the game refuses a file that starts with a byte order mark");
        if (!is_xml_) {
            syntax_.top = {.end = text_.size(), .body_begin = at_};
            read_children(syntax_.top, 0);
            if (!ended()) warn(at_, "this } closes nothing, and the game ignores all that follows it");
            return;
        }
        skip_comments();
        if (rest().starts_with("<?")) skip_past("?>", "declaration");
        skip_comments();
        if (rest().starts_with("<!")) fail(at_, "the game's XML has no DOCTYPE");
        if (next() != '<') expected("<model>");
        syntax_.top = read_element(0);
        if (syntax_.top.name != "model")
            fail(syntax_.top.begin, fmt::format("expected <model>, but found <{}>", syntax_.top.name));
        skip_comments();
    }

    std::string read_name(const char* what) {
        const size_t begin = at_;
        if (!starts_name(next())) expected(what);
        while (is_in_name(next()) || (is_xml_ && (next() == ':' || next() == '.'))) ++at_;
        return std::string(text_.substr(begin, at_ - begin));
    }

    /// Up to what closes `parent`, or the end of the text.
    void read_children(Element& parent, int depth) {
        for (skip_comments(); !ended() && !rest().starts_with(is_xml_ ? "</" : "}"); skip_comments()) {
            if (is_xml_ && next() != '<') {
                at_ = std::min(text_.find('<', at_), text_.size());
            } else if (is_xml_ || next() == '@') {
                parent.children.push_back(read_element(depth + 1));
            } else {
                expected("an element such as @box");
            }
        }
        parent.body_end = at_;
    }

    Element read_element(int depth) {
        if (depth > limits::vcm_depth)
            fail(at_, fmt::format("elements nest past the limit of {} levels", limits::vcm_depth));
        if (++elements_ > limits::vcm_elements)
            fail(at_, "it is past the limit of " + counted(limits::vcm_elements, "element"));
        Element element{.begin = at_++};
        if (!is_xml_) skip_comments();
        element.name = read_name("an element's name");
        const std::string_view enders = is_xml_ ? "/>" : "@{}";
        for (element.head_end = at_;; element.head_end = at_) {
            skip_comments();
            if (ended() || enders.find(next()) != std::string_view::npos) break;
            // An edit may add one to an element that was read.
            if (is_whole_file_ && element.attributes.size() == limits::vcm_attributes)
                fail(at_, "this element is past the limit of " + counted(limits::vcm_attributes, "attribute"));
            element.attributes.push_back(read_attribute(depth));
        }
        if (take(is_xml_ ? ">" : "{")) {
            element.body_begin = at_;
            read_children(element, depth);
            if (ended()) fail(element.begin, fmt::format("this {} is never closed", element.name));
            if (!take(is_xml_ ? "</" + element.name : "}")) expected("</" + element.name + ">");
            if (is_xml_ && (skip_blanks(), !take(">"))) expected(">");
        } else if (is_xml_ && !take("/>")) {
            expected("> or />");
        }
        element.end = is_xml_ || element.body_begin > 0 ? at_ : element.head_end;
        return element;
    }

    Attribute read_attribute(int depth) {
        Attribute attribute{.begin = at_};
        attribute.name = read_name("an attribute's name");
        attribute.value_begin = attribute.end = at_;
        skip_comments();
        if (is_xml_ && !take("=")) return at_ = attribute.end, attribute;
        skip_comments();
        attribute.value_begin = at_;
        if (next() == '"' || next() == '\'') {
            attribute.value = read_quoted();
        } else if (is_xml_) {
            expected("a value in quotes");
        } else if (next() == '(') {
            attribute.value = read_bracketed();
        } else {
            while (!ended() && !is_space(next())) ++at_;
            if (at_ == attribute.value_begin) fail(attribute.begin, attribute.name + " has no value");
            if (depth > 1 && text_[at_ - 1] == '}') {
                while (at_ > attribute.value_begin && text_[at_ - 1] == '}') --at_;
                if (at_ == attribute.value_begin) fail(attribute.begin, attribute.name + " has no value");
                warn(at_, "the game needs a blank before this }");
            }
            attribute.value = text_.substr(attribute.value_begin, at_ - attribute.value_begin);
        }
        attribute.end = at_;
        return attribute;
    }

    std::string_view read_bracketed() {
        const size_t begin = at_++;
        for (int open = 1; open > 0; ++at_) {
            if (ended()) fail(begin, "this ( is never closed");
            open += (next() == '(') - (next() == ')');
        }
        return text_.substr(begin + 1, at_ - begin - 2);
    }

    std::string read_quoted() {
        const size_t begin = at_++;
        std::string value;
        while (next() != text_[begin]) {
            if (ended() || next() == '\n') fail(begin, "this quote is not closed on its line");
            const auto entity = is_xml_ && next() == '&'
                                    ? std::ranges::find_if(entities, [&](const auto& one) { return take(one.first); })
                                    : entities.end();
            if (entity != entities.end()) {
                value += entity->second;
            } else {
                take("\\") ? read_escape(value) : void(value += text_[at_++]);
            }
        }
        ++at_;
        return value;
    }

    void read_escape(std::string& value) {
        const size_t begin = at_ - 1;
        const auto digits = [&](size_t most, int base) {
            int number = 0;
            const std::string_view part = rest().substr(0, most);
            const char* past = std::from_chars(part.data(), part.data() + part.size(), number, base).ptr;
            if (past == part.data() || part[0] == '-') fail(begin, "this is no escape; write \\\\ for a backslash");
            at_ += past - part.data();
            return number;
        };
        if (take("\n") || take("\r\n")) return;
        if (const size_t known = escape_letters.find(next()); known != std::string_view::npos) {
            value += escaped[known];
            ++at_;
        } else if (next() == 'u' || next() == 'x') {
            std::array<utf8proc_uint8_t, 4> bytes{};
            const utf8proc_ssize_t size = utf8proc_encode_char(digits(text_[at_++] == 'u' ? 4 : 2, 16), bytes.data());
            value.append(bytes.begin(), bytes.begin() + size);
        } else {
            value += static_cast<char>(digits(3, 8));
        }
    }

    std::string_view text_;
    bool is_xml_, is_whole_file_ = false;
    size_t at_ = 0, elements_ = 0;
    Syntax syntax_;
};

std::string quoted(std::string_view value, Spelling spelling) {
    std::string text = "\"";
    for (const char letter : value) {
        const auto entity = std::ranges::find(entities, letter, &std::pair<std::string_view, char>::second);
        if (spelling == Spelling::xml && letter != '\'' && entity != entities.end()) {
            text += entity->first;
        } else if (letter == '"' || letter == '\\') {
            text += {'\\', letter};
        } else if (letter >= 0 && letter < ' ') {
            text += fmt::format("\\u{:04x}", static_cast<int>(letter));
        } else {
            text += letter;
        }
    }
    return text + '"';
}

std::string spelled(std::string_view value, Form form, Spelling spelling) {
    if (spelling == Spelling::xml || form == Form::text) return quoted(value, spelling);
    if (form == Form::word && !value.empty() && std::ranges::all_of(value, is_in_name)) return std::string(value);
    return form == Form::list && value.find_first_of("()") == std::string_view::npos ? fmt::format("({})", value)
                                                                                     : quoted(value, spelling);
}

std::string attribute_text(std::string_view name, std::string_view value, Form form, Spelling spelling) {
    return fmt::format("{}{}{}", name, spelling == Spelling::xml ? '=' : ' ', spelled(value, form, spelling));
}

class Respeller {
public:
    Respeller(std::string_view text, const Syntax& syntax, Spelling to)
        : text_(text), comments_(syntax.comments), to_(to), line_end_(layout_of(text, to).line_end) {
        const bool is_xml = to == Spelling::xml;
        if (is_xml) line("<model>", 0);
        for (const Element& child : syntax.top.children) write(child, is_xml);
        write_comments(text.size(), is_xml);
        if (is_xml) line("</model>", 0);
    }

    std::string out;

private:
    void line(std::string_view content, int depth) {
        out += fmt::format("{:{}}{}{}", "", 4 * depth, content, line_end_);
    }

    void write_comments(size_t before, int depth) {
        for (; !comments_.empty() && comments_[0].begin < before; comments_ = comments_.subspan(1))
            for (const std::string_view words :
                 split(comment_words(text_.substr(comments_[0].begin, comments_[0].end - comments_[0].begin)), "\r\n"))
                line(comment_of(trim(words), to_), depth);
    }

    static std::string plain_name(std::string name) {
        std::ranges::replace_if(name, std::not_fn(is_in_name), '_');
        return name;
    }

    void write(const Element& element, int depth) {
        const bool is_xml = to_ == Spelling::xml;
        write_comments(element.head_end, depth);
        std::string head = (is_xml ? "<" : "@") + plain_name(element.name);
        for (const Attribute& attribute : element.attributes) {
            if (element.find(attribute.name) != &attribute) continue;  // XML allows no repeats.
            const Form form = form_of(attribute.name, attribute.value);
            std::string value = attribute.value;
            if (form == Form::list) std::ranges::replace_if(value, is_space, ' ');
            head += ' ' + attribute_text(plain_name(attribute.name), value, form, to_);
        }
        if (element.children.empty()) return line(head + (is_xml ? "/>" : ""), depth);
        line(head + (is_xml ? ">" : " {"), depth);
        for (const Element& child : element.children) write(child, depth + 1);
        write_comments(element.body_end, depth + 1);
        line(is_xml ? "</" + element.name + ">" : "}", depth);
    }

    std::string_view text_;
    std::span<const Comment> comments_;
    Spelling to_;
    std::string line_end_;
};

}  // namespace

const Attribute* Element::find(std::string_view attribute) const {
    for (size_t k = attributes.size(); k-- > 0;)
        if (attributes[k].name == attribute) return &attributes[k];
    return nullptr;
}

Form form_of(std::string_view attribute, std::string_view value) {
    if (attribute == "texture" || attribute == "name") return Form::text;
    return attribute == "tags" || attribute == "delete" || value.find(',') != std::string_view::npos ? Form::list
                                                                                                     : Form::word;
}

Syntax parse(std::string_view text, Spelling spelling) {
    return Parser(text, spelling).read(true);
}

Layout layout_of(std::string_view text, Spelling spelling) {
    Layout layout{spelling};
    if (text.find("\r\n") != std::string_view::npos) layout.line_end = "\r\n";
    for (size_t line = text.find('\n'); line != std::string_view::npos; line = text.find('\n', line + 1)) {
        const size_t start = text.find_first_not_of(" \t", line + 1);
        if (start == line + 1 || start == std::string_view::npos || (text[start] != '@' && text[start] != '<'))
            continue;
        layout.step = text.substr(line + 1, start - line - 1);
        break;
    }
    return layout;
}

std::string respelled(std::string_view text, const Syntax& syntax, Spelling from) {
    return Respeller(text, syntax, from == Spelling::xml ? Spelling::at_signs : Spelling::xml).out;
}

std::string_view comment_words(std::string_view comment) {
    return trim(comment.starts_with('#') ? comment.substr(1) : comment.substr(4, comment.size() - 7));
}

std::string comment_of(std::string_view words, Spelling spelling) {
    std::string text(words);
    if (spelling == Spelling::at_signs) return "# " + text;
    for (size_t at = 0; (at = text.find("--", at)) != std::string::npos;) text.insert(++at, " ");
    return "<!-- " + text + " -->";
}

Position position_after(std::string_view text, Position from) {
    for (const char letter : text.substr(byte_order_mark_size(text))) {
        if (letter == '\n') from = {from.line + 1, 0};
        from.column += (letter & 0xC0) != 0x80;
    }
    return from;
}

ElementText::ElementText(std::string text, Layout layout, std::string indent)
    : text_(std::move(text)), layout_(std::move(layout)), indent_(std::move(indent)) {
    replace(0, 0, "");
}

ElementText ElementText::make(std::string_view name, const Layout& layout, std::string indent) {
    return {layout.spelling == Spelling::xml ? fmt::format("<{}/>", name) : fmt::format("@{}", name), layout,
            std::move(indent)};
}

void ElementText::replace(size_t begin, size_t end, std::string_view with) {
    text_.replace(begin, end - begin, with);
    Syntax syntax = Parser(text_, layout_.spelling).read(false);
    assert(!syntax.failure);
    element_ = std::move(syntax.top);
}

void ElementText::cut(size_t begin, size_t end) {
    // The blanks before it go too, unless they end a comment or part two words.
    size_t start = text_.find_last_not_of(blanks, begin - 1) + 1;
    const size_t line = text_.rfind('\n', start - 1) + 1;
    const bool rest_of_line_stays = end == text_.size() || !is_line_end(text_[end]);
    if (rest_of_line_stays && ((end < text_.size() && !is_space(text_[end])) || text_.find('#', line) < start))
        start = begin;
    replace(start, end, "");
}

void ElementText::set(std::string_view attribute, std::string_view value, Form form, size_t child) {
    const Element& owner = element(child);
    const Attribute* old = owner.find(attribute);
    if (old && old->value == value) return;
    const size_t end = old ? old->end : owner.head_end;
    const bool is_touched =
        layout_.spelling == Spelling::at_signs && form == Form::word && end < text_.size() && !is_space(text_[end]);
    const std::string whole = attribute_text(attribute, value, form, layout_.spelling) + (is_touched ? " " : "");
    if (!old) return replace(end, end, ' ' + whole);
    if (form == Form::word || old->value_begin == end) return replace(old->begin, end, whole);
    replace(old->value_begin, end, spelled(value, form, layout_.spelling));
}

void ElementText::set_numbers(std::string_view attribute, std::span<const double> numbers, size_t child) {
    const Attribute* old = element(child).find(attribute);
    const std::vector<std::string_view> items = old ? items_of(old->value) : std::vector<std::string_view>();
    std::string list;
    bool differs = false;
    for (size_t k = 0; k < numbers.size(); ++k) {
        const std::string_view item = items.size() == 1 ? items[0] : items.size() == numbers.size() ? items[k] : "";
        const std::optional<double> was = leading_number(item);
        const bool stays = was && std::abs(*was - numbers[k]) < 5e-7;
        differs |= !stays;
        if (k > 0) list += ',';
        list += stays ? std::string(item)
                      : std::string(item.substr(0, item.find_first_not_of(blanks))) + number_text(numbers[k]);
    }
    if (differs) set(attribute, list, Form::list, child);
}

void ElementText::erase(std::string_view attribute, size_t child) {
    while (const Attribute* old = element(child).find(attribute)) cut(old->begin, old->end);
}

void ElementText::open() {
    if (element_.body_begin > 0) return;
    const std::string line = layout_.line_end + indent_;
    replace(element_.head_end, element_.end,
            layout_.spelling == Spelling::xml ? fmt::format(">{}</{}>", line, element_.name) : " {" + line + "}");
}

size_t ElementText::add_child(std::string_view name) {
    open();
    std::string line = layout_.line_end + indent_ + layout_.step;
    if (!element_.children.empty()) {
        const size_t last = element_.children.back().begin, start = text_.find_last_not_of(" \t", last - 1) + 1;
        if (text_[start - 1] == '\n') line = layout_.line_end + text_.substr(start, last - start);
    }
    const size_t at = text_.find_last_not_of(blanks, element_.body_end - 1) + 1;
    const bool is_one_line = text_.find('\n', at) > element_.body_end;
    replace(at, is_one_line ? element_.body_end : at,
            line + make(name, layout_).text() + (is_one_line ? layout_.line_end + indent_ : ""));
    return element_.children.size() - 1;
}

void ElementText::erase_child(size_t child) {
    cut(element(child).begin, element(child).end);
    if (text_.find_first_not_of(blanks, element_.body_begin) != element_.body_end) return;
    const bool is_xml = layout_.spelling == Spelling::xml;
    if (is_xml || text_.find('#', element_.head_end) == std::string::npos)
        replace(element_.head_end, element_.end, is_xml ? "/>" : "");
}

std::optional<double> leading_number(std::string_view text, std::string_view* rest) {
    const char *at = text.data(), *end = at + text.size();
    while (at < end && is_space(*at)) ++at;
    double value = 0;
    if (!take_number(at, end, value)) return std::nullopt;
    if (rest) *rest = {at, end};
    return value;
}

std::string number_text(double value) {
    const double rounded = std::round(value * 1e5) / 1e5;
    return fmt::format("{}", static_cast<float>(std::abs(value - rounded) < 4e-7 ? rounded : value) + 0.0f);
}

std::vector<std::string_view> items_of(std::string_view list) {
    std::vector<std::string_view> items;
    items.reserve(6);
    for (size_t comma = 0; (comma = list.find(',')) != std::string_view::npos; list.remove_prefix(comma + 1))
        items.push_back(list.substr(0, comma));
    items.push_back(list);
    return items;
}

}  // namespace trowel::vcm
