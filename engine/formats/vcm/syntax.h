#pragma once

// The two spellings of VoxelCore's text models, with the place of everything in the text.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trowel::vcm {

enum class Spelling { at_signs, xml };

/// Places are offsets into the text, and an end is one past the last byte.
struct Attribute {
    std::string name;
    std::string value;  ///< Without its brackets, quotes and escapes.
    size_t begin = 0, value_begin = 0, end = 0;
};

struct Element {
    std::string name;
    size_t begin = 0, end = 0;
    size_t head_end = 0;                  ///< Of its name and attributes.
    size_t body_begin = 0, body_end = 0;  ///< Between its braces or tags. Both are 0 if it has none.
    std::vector<Attribute> attributes;
    std::vector<Element> children;

    /// The last of that name, which is the one that counts, or null.
    const Attribute* find(std::string_view attribute) const;
};

/// Something that is wrong at a place in the text.
struct Remark {
    size_t at = 0;
    bool is_error = false;  ///< The game refuses the whole file.
    std::string text;
};

struct Comment {
    size_t begin = 0, end = 0;
};

struct Syntax {
    Element top;  ///< `<model>`, or for the other spelling a stand-in whose body is the text.
    std::vector<Comment> comments;
    std::vector<Remark> remarks;
    std::optional<Remark> failure;  ///< Where reading stopped. `top` is then empty.
};

Syntax parse(std::string_view text, Spelling spelling);

/// `text`, which `syntax` was read from, in the other spelling, with its comments and whatever is unknown.
std::string respelled(std::string_view text, const Syntax& syntax, Spelling from);

/// The words of a comment, without its marks.
std::string_view comment_words(std::string_view comment);
std::string comment_of(std::string_view words, Spelling spelling);

/// Lines and columns count from 1, and columns count letters.
struct Position {
    size_t line = 1, column = 1;
};
/// `from` is the position of the start of `text`.
Position position_after(std::string_view text, Position from = {});

/// How a value is set off in the `@` spelling.
enum class Form { list, text, word };
Form form_of(std::string_view attribute, std::string_view value);

/// How a file lays out its lines.
struct Layout {
    Spelling spelling = Spelling::at_signs;
    std::string line_end = "\n", step = "    ";
};
/// The line ends and indentation that `text` uses.
Layout layout_of(std::string_view text, Spelling spelling);

/// The text of one element with its children. Each change leaves the rest of it as it was.
class ElementText {
public:
    /// Stands for the element itself where a child's index is wanted.
    static constexpr size_t self = ~size_t{0};

    /// `text` is one whole element. `indent` is that of its first line.
    ElementText(std::string text, Layout layout, std::string indent = {});
    static ElementText make(std::string_view name, const Layout& layout, std::string indent = {});

    const std::string& text() const { return text_; }
    const Element& element(size_t child = self) const { return child == self ? element_ : element_.children[child]; }
    const Layout& layout() const { return layout_; }

    void set(std::string_view attribute, std::string_view value, Form form, size_t child = self);
    /// Those numbers that stay the same keep their spelling.
    void set_numbers(std::string_view attribute, std::span<const double> numbers, size_t child = self);
    void erase(std::string_view attribute, size_t child = self);
    /// Gives it braces or an end tag, if it has none.
    void open();
    /// Returns the index of the new, last child.
    size_t add_child(std::string_view name);
    void erase_child(size_t child);

private:
    void replace(size_t begin, size_t end, std::string_view with);
    void cut(size_t begin, size_t end);

    std::string text_;
    Layout layout_;
    std::string indent_;
    Element element_;
};

/// The number that `text` starts with, as the game reads it. `rest` gets what follows it.
std::optional<double> leading_number(std::string_view text, std::string_view* rest = nullptr);
/// With the digits that a 32-bit float needs, and no rounding noise.
std::string number_text(double value);
/// Cut at commas, keeping empty items.
std::vector<std::string_view> items_of(std::string_view list);

}  // namespace trowel::vcm
