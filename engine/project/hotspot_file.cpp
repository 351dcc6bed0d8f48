#include "engine/project/hotspot_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/byte_order_mark.h"
#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/project/image.h"

namespace trowel {
namespace {

constexpr double source2_span = 32768;
constexpr std::string_view blanks = " \t\r\n";

struct Flag {
    bool Hotspot::* member;
    std::string_view key, source2_key;
};
constexpr std::array<Flag, 4> flags{{{&Hotspot::rotate, "rotate", "allowRotation"},
                                     {&Hotspot::reflect, "reflect", "reflect"},
                                     {&Hotspot::alternate, "alt", "alt"},
                                     {&Hotspot::tile, "tile", "allowTiling"}}};

/// A key with a word, a block or a list, and where it lies in the text.
struct Entry {
    std::string_view key, word;
    std::vector<Entry> children;
    bool is_nested = false;
    size_t begin = 0, value_begin = 0, end = 0;
    int depth = 0;

    bool is(std::string_view name) const { return key.size() == name.size() && fold_case(key) == fold_case(name); }
    const Entry* find(std::string_view name) const {
        const auto found = std::ranges::find_if(children, [&](const Entry& child) { return child.is(name); });
        return found == children.end() ? nullptr : &*found;
    }
};

/// Both dialects read alike once `=` and `,` count as space.
class Outline {
public:
    Outline(const Path& path, std::string_view text) : path_(path), text_(text) {
        at_ = byte_order_mark_size(text);
        is_source2 = skip() && text_[at_] == '{';
        read_children(top_, 0, is_source2);
        if (problem || top_.children.empty()) return;
        if (!is_source2) {
            for (const Entry& block : top_.children)
                if (block.is("Rectangles")) take(&block);
        } else if (const Entry* sets = top_.children[0].find("RectangleSets"); sets && !sets->children.empty()) {
            take(sets->children[0].find("rectangles"));
        }
        if (!list)
            fail(top_.children[0].begin, is_source2 ? "there is no \"rectangles\" list in \"RectangleSets\""
                                                    : "there is no \"Rectangles\" block");
    }
    Outline(const Outline&) = delete;

    void fail(size_t place, std::string_view cause) {
        const auto line = std::ranges::count(text_.substr(0, place), text_.find('\n') == text_.npos ? '\r' : '\n') + 1;
        if (!problem) problem = Error{fmt::format("{}: line {}: {}", path_.string(), line, cause)};
    }
    /// Where a rectangle's flags are, if anywhere.
    const Entry* flags_of(const Entry& rectangle) const {
        return is_source2 ? rectangle.find("properties") : &rectangle;
    }

    bool is_source2 = false;
    const Entry* list = nullptr;  ///< Where new ones go. Null in a file with nothing but comments.
    std::vector<const Entry*> rectangles;
    std::optional<Error> problem;

private:
    void take(const Entry* block) {
        if (!block || !block->is_nested) return;
        list = block;
        for (const Entry& child : block->children)
            if (is_source2 || child.is("rectangle")) rectangles.push_back(&child);
    }

    bool looking_at(std::string_view start) const { return text_.substr(at_).starts_with(start); }

    /// Passes space and comments, and returns whether anything follows.
    bool skip() {
        while ((at_ = std::min(text_.find_first_not_of(" \t\r\n=,", at_), text_.size())) < text_.size()) {
            if (looking_at("//")) {
                at_ = text_.find_first_of("\r\n", at_);
            } else if (const std::string_view closer = looking_at("/*")     ? "*/"
                                                       : looking_at("<!--") ? "-->"
                                                                            : "";
                       !closer.empty()) {
                const size_t end = text_.find(closer, at_ + 2);
                if (end == text_.npos) return fail(at_, "this comment never ends"), false;
                at_ = end + closer.size();
            } else {
                return true;
            }
        }
        return false;
    }

    std::string_view read_word() {
        const size_t start = at_;
        if (text_[at_] != '"') {
            while (at_ < text_.size() && !looking_at("//") &&
                   text_.substr(at_, 1).find_first_of(" \t\r\n=,\"{}[]") != 0)
                ++at_;
            if (at_ == start) fail(at_, fmt::format("\"{}\" is out of place", text_[at_]));
            return text_.substr(start, at_ - start);
        }
        for (++at_; at_ < text_.size() && text_[at_] != '\n'; at_ += is_source2 && text_[at_] == '\\' ? 2 : 1)
            if (text_[at_] == '"') return text_.substr(start + 1, at_++ - start - 1);
        fail(start, "a closing quote is missing");
        return {};
    }

    void read_children(Entry& parent, char closer, bool is_list) {
        if (parent.depth > limits::hotspot_depth)
            return fail(at_, fmt::format("blocks lie more than {} deep", limits::hotspot_depth));
        while (!problem && skip()) {
            if (closer != 0 && text_[at_] == closer) return void(++at_);
            Entry& entry = parent.children.emplace_back(Entry{.begin = at_, .depth = parent.depth + 1});
            if (!is_list) entry.key = read_word();
            if (problem || !skip() || (!is_list && text_[at_] == '}'))
                return fail(entry.begin, fmt::format("\"{:.40}\" has no value", entry.key));
            entry.value_begin = at_;
            entry.is_nested = text_[at_] == '{' || text_[at_] == '[';
            if (!entry.is_nested) {
                entry.word = read_word();
            } else if (text_[at_++] == '{') {
                read_children(entry, '}', false);
            } else {
                read_children(entry, ']', true);
            }
            entry.end = at_;
        }
        if (closer != 0) fail(parent.value_begin, fmt::format("the closing \"{}\" is missing", closer));
    }

    const Path& path_;
    std::string_view text_;
    size_t at_ = 0;
    Entry top_;
};

Vec2 corner_of(Outline& outline, const Entry& rectangle, std::string_view key) {
    const Entry* entry = rectangle.find(key);
    if (!entry) return outline.fail(rectangle.begin, fmt::format("this rectangle has no \"{}\"", key)), Vec2(0);
    std::vector<std::string_view> words = split(entry->word, " \t");
    for (const Entry& item : entry->children) words.push_back(item.word);
    if (words.size() == 2) {
        if (words[0].ends_with(',')) words[0].remove_suffix(1);
        const Vec2 corner(parse_number(words[0]).value_or(infinity), parse_number(words[1]).value_or(infinity));
        if (std::abs(corner.x) <= 1e6 && std::abs(corner.y) <= 1e6) return corner;
    }
    outline.fail(entry->begin, fmt::format("\"{}\" needs two numbers of up to a million, such as {}", key,
                                           outline.is_source2 ? "[ 0, 4096 ]" : "\"0 64\" with its quotes"));
    return Vec2(0);
}

Hotspot hotspot_of(Outline& outline, const Entry& rectangle, const Vec2& span) {
    const Vec2 from = corner_of(outline, rectangle, "min"), to = corner_of(outline, rectangle, "max");
    if (glm::any(glm::lessThan(glm::abs(to - from), Vec2(1e-3))))
        outline.fail(rectangle.begin, "this rectangle has no area");
    Hotspot hotspot{glm::min(from, to) / span, glm::max(from, to) / span};
    const Entry* holder = outline.flags_of(rectangle);
    for (const Flag& flag : flags) {
        const Entry* entry = holder ? holder->find(outline.is_source2 ? flag.source2_key : flag.key) : nullptr;
        if (!entry) continue;
        const std::string word = fold_case(trim(entry->word));
        hotspot.*flag.member = word == "true" || parse_number(word) == 1;
        if (!(hotspot.*flag.member) && word != "false" && parse_number(word) != 0)
            outline.fail(entry->begin, fmt::format("\"{}\" needs 1 or 0", entry->key));
    }
    return hotspot;
}

/// Changes the text a piece at a time, reading it again after each. Throws an Error if that then fails.
class Rewriter {
public:
    Rewriter(const Path& path, std::string start)
        : text(std::move(start)), path_(path), newline_(text.find("\r\n") == text.npos ? "\n" : "\r\n") {
        splice(0, 0, {});
        if (!outline_->list)
            splice(text.size(), text.size(),
                   fmt::format("{1}Rectangles{0}{{{0}}}{0}", newline_, text.empty() ? "" : newline_));
    }

    bool is_source2() const { return outline_->is_source2; }

    void add_rectangle() {
        const Entry& list = *outline_->list;
        const int depth = list.depth;
        if (!is_source2()) return append(list, "rectangle" + line(depth) + "{" + line(depth) + "}");
        if (const size_t end = list.children.empty() ? 0 : list.children.back().end;
            end != 0 && text[text.find_first_not_of(blanks, end)] != ',')
            splice(end, end, ",");
        append(*outline_->list, "{" + line(depth) + "},");
    }

    void remove_rectangle(size_t index) {
        const Entry& rectangle = rectangle_at(index);
        const size_t begin = text.find_last_not_of(" \t", rectangle.begin - 1) + 1;
        const size_t after = text.find_first_not_of(" \t,", rectangle.end);
        // Its lines go whole, unless something else is on them.
        if (text[begin - 1] != '\n' || !text.substr(after, 2).starts_with(newline_))
            return splice(rectangle.begin, after, {});
        splice(begin, after + newline_.size(), {});
    }

    void set_corner(size_t index, std::string_view key, const Vec2& corner) {
        set(rectangle_at(index), key,
            is_source2() ? fmt::format("[ {}, {} ]", short_number(corner.x, 0), short_number(corner.y, 0))
                         : fmt::format("\"{} {}\"", short_number(corner.x), short_number(corner.y)));
    }

    void set_flag(size_t index, const Flag& flag, bool on) {
        const Entry& rectangle = rectangle_at(index);
        if (!is_source2()) return set(rectangle, flag.key, on ? "1" : "0");
        if (const Entry* holder = outline_->flags_of(rectangle); !holder || !holder->is_nested)
            set(rectangle, "properties", "{" + line(rectangle.depth) + "}");
        if (const Entry* holder = outline_->flags_of(rectangle_at(index)))
            set(*holder, flag.source2_key, on ? "true" : "false");
    }

    std::string text;

private:
    const Entry& rectangle_at(size_t index) const {
        if (index < outline_->rectangles.size() && outline_->rectangles[index]->is_nested)
            return *outline_->rectangles[index];
        throw Error{path_.string() + ": its layout is too unusual to be changed here"};
    }
    std::string line(int tabs) const { return newline_ + std::string(tabs, '\t'); }

    void splice(size_t begin, size_t end, std::string_view piece) {
        text.replace(begin, end - begin, piece);
        outline_.emplace(path_, text);
        if (outline_->problem) throw Error(*outline_->problem);
    }
    void append(const Entry& parent, const std::string& piece) {
        const size_t place = text.find_last_not_of(blanks, parent.end - 2) + 1;
        splice(place, place, line(parent.depth) + piece);
    }
    void set(const Entry& parent, std::string_view key, const std::string& value) {
        if (const Entry* entry = parent.find(key)) {
            // A value in quotes or brackets can touch its neighbours, and a bare one cannot.
            const auto gap = [&](size_t at, std::string_view apart) {
                return std::isalnum(value[0]) && apart.find(text[at]) == apart.npos ? " " : "";
            };
            return splice(entry->value_begin, entry->end,
                          gap(entry->value_begin - 1, " \t\r\n=\"") + value + gap(entry->end, " \t\r\n,\"}"));
        }
        append(parent, fmt::format("{}{}{}", key, is_source2() ? " = " : key.size() < 4 ? "\t\t" : "\t", value));
    }

    const Path& path_;
    const std::string newline_;
    std::optional<Outline> outline_;
};

Error too_large(const Path& path) {
    return {fmt::format("{}: is over the limit of {} MiB for hotspots", path.string(), HotspotFile::max_bytes >> 20)};
}

}  // namespace

std::array<Path, 2> HotspotFile::places(const Material& material) {
    const auto beside = [](Path file) { return file.empty() ? file : file.replace_extension(".rect"); };
    return {beside(material.file), beside(material.albedo_image)};
}

Result<HotspotFile> HotspotFile::of(const Material& material) {
    Vec2 pixels = material.texture_size;
    if (!material.albedo_image.empty()) {
        const Result<glm::ivec2> size = read_image_size(material.albedo_image);
        if (!size) return size.error();
        pixels = *size;
    }
    Path first_choice;
    for (const Path& path : places(material)) {
        if (path.empty()) continue;
        if (first_choice.empty()) first_choice = path;
        std::error_code unknown;
        if (!std::filesystem::exists(path, unknown)) continue;
        if (std::filesystem::file_size(path, unknown) > max_bytes && !unknown) return too_large(path);
        Result<std::string> text = read_file(path);
        return text ? parse(path, std::move(*text), pixels) : text.error();
    }
    return parse(first_choice, {}, pixels);
}

Result<HotspotFile> HotspotFile::parse(Path path, std::string text, const Vec2& pixels) {
    if (text.size() > max_bytes) return too_large(path);
    if (text.find('\0') != text.npos) return Error{path.string() + ": is not UTF-8 text. Save it as UTF-8."};
    HotspotFile file;
    file.path_ = std::move(path);
    file.text_ = std::move(text);
    file.pixels_ = pixels;
    Outline outline(file.path_, file.text_);
    if (outline.rectangles.size() > max_hotspots)
        outline.fail(outline.rectangles[max_hotspots]->begin,
                     "there are more than " + counted(max_hotspots, "rectangle"));
    for (const Entry* rectangle : outline.rectangles)
        if (!outline.problem)
            file.hotspots_.push_back(hotspot_of(outline, *rectangle, outline.is_source2 ? Vec2(source2_span) : pixels));
    if (outline.problem) return *outline.problem;
    return file;
}

Result<HotspotFile> HotspotFile::with(size_t index, const std::optional<Hotspot>& hotspot) const try {
    Rewriter rewriter(path_, text_);
    if (!hotspot) {
        rewriter.remove_rectangle(index);
        return parse(path_, rewriter.text, pixels_);
    }
    const bool is_new = index == hotspots_.size();
    if (is_new) rewriter.add_rectangle();
    const Hotspot old = is_new ? Hotspot() : hotspots_[index];
    if (is_new || hotspot->min != old.min || hotspot->max != old.max) {
        const Vec2 span = rewriter.is_source2() ? Vec2(source2_span) : pixels_;
        rewriter.set_corner(index, "min", hotspot->min * span);
        rewriter.set_corner(index, "max", hotspot->max * span);
    }
    for (const Flag& flag : flags)
        if (*hotspot.*flag.member != old.*flag.member) rewriter.set_flag(index, flag, *hotspot.*flag.member);
    return parse(path_, rewriter.text, pixels_);
} catch (const Error& error) {
    return Error{"That change would leave the file unreadable. " + error.message};
}

}  // namespace trowel
