#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "engine/core/parallel.h"
#include "engine/formats/gtm/codec.h"
#include "engine/formats/gtm/derived.h"

// The layout is that of the format's own editor, byte for byte, so that a save by either changes only what was edited.

namespace trowel::gtm {
namespace {

constexpr size_t compact_limit = 100;
constexpr size_t no_limit = std::string::npos;

template <class Real>
void append_real(std::string& text, Real value, int smallest_plain) {
    char digits[48];
    const Real size = std::abs(value);
    if (size < 1e6 && value == static_cast<Real>(static_cast<int>(value)) && !std::signbit(value)) {
        text.append(digits, std::to_chars(digits, std::end(digits), static_cast<int>(value)).ptr).append(".0");
        return;
    }
    const std::string_view scientific(
        digits, std::to_chars(digits, std::end(digits), value, std::chars_format::scientific).ptr);
    const size_t e = scientific.find('e');
    int exponent = 0;
    std::from_chars(&scientific[e + 1 + (scientific[e + 1] == '+')], scientific.end(), exponent);
    if (exponent < smallest_plain || exponent >= 16) {
        text.append(scientific.substr(0, e + 1)).append(std::to_string(exponent));
        return;
    }
    const std::string_view plain(digits, std::to_chars(digits, std::end(digits), value, std::chars_format::fixed).ptr);
    text.append(plain).append(plain.find('.') == std::string_view::npos ? ".0" : "");
}

void append_string(std::string& text, std::string_view value) {
    constexpr std::string_view escaped = "\"\\\b\f\n\r\t", letters = "\"\\bfnrt";
    text += '"';
    for (const char c : value) {
        if (static_cast<uint8_t>(c) >= ' ' && c != '"' && c != '\\') {
            text += c;
        } else if (const size_t found = escaped.find(c); found != std::string_view::npos) {
            text += {'\\', letters[found]};
        } else {
            text += fmt::format("\\u{:04x}", int{c});
        }
    }
    text += '"';
}

bool is_array(Type type) {
    return type == Type::array || type >= Type::int32_array;
}

class Printer {
public:
    std::string text;

    /// Compact if that is short enough, else expanded.
    void value(VariantReader& in, int depth) {
        if (in.type() != Type::dictionary && !is_array(in.type())) return compact(in, no_limit);
        if (try_compact(in)) return;
        if (is_array(in.type())) return expanded_array(in, depth, false);
        members(in, depth);
        close('}', depth);
    }

    /// Opens an expanded object and leaves it open.
    void members(VariantReader& in, int depth) {
        text += '{';
        in.members([&](std::string_view name) {
            key(name, depth + 1);
            const bool is_list = is_array(in.type());
            if (is_list && name == "faces") {
                expanded_array(in, depth + 1, true);
            } else if (is_list && name == "vertices" && in.array_size() <= 64) {
                compact(in, no_limit);
            } else {
                value(in, depth + 1);
            }
        });
    }

    void key(std::string_view name, int depth) {
        next_line(depth);
        append_string(text, name);
        text += ": ";
    }

    /// Starts a member or element, ending the one before it with a comma.
    void next_line(int depth) {
        if (text.empty() || (text.back() != '{' && text.back() != '[')) text += ',';
        text.append("\n").append(2 * depth, ' ');
    }

    void close(char bracket, int depth) { text.append("\n").append(2 * depth, ' ') += bracket; }

    /// Prints nothing and reads nothing if the value is too long.
    bool try_compact(VariantReader& in) {
        const size_t start = text.size();
        VariantReader attempt = in;
        compact(attempt, start + compact_limit);
        if (text.size() > start + compact_limit) {
            text.resize(start);
            return false;
        }
        in = attempt;
        return true;
    }

    /// Gives up once the text is longer than `limit`, leaving `in` in no useful place.
    void compact(VariantReader& in, size_t limit) {
        switch (in.type()) {
            case Type::null: in.skip(), text += "null"; return;
            case Type::boolean: text += in.boolean() ? "true" : "false"; return;
            case Type::integer: text += fmt::format_int(in.integer()).c_str(); return;
            case Type::real: {
                const double number = in.any_number();  // Only a node that is set aside can have a NaN.
                return std::isfinite(number) ? append_number(text, number) : void(text += "null");
            }
            case Type::string: return append_string(text, in.key());
            case Type::bytes:
                append_base64(text += '"', in.blob());
                text += '"';
                return;
            case Type::dictionary: {
                text += '{';
                const uint32_t count = in.begin_dictionary();
                for (uint32_t k = 0; k < count && text.size() <= limit; ++k) {
                    append_string(k > 0 ? text += ',' : text, in.key());
                    text += ':';
                    compact(in, limit);
                }
                text += '}';
                return;
            }
            default:
                text += '[';
                in.elements([&](uint32_t k) {
                    if (text.size() > limit) return;
                    if (k > 0) text += ',';
                    compact(in, limit);
                });
                text += ']';
        }
    }

private:
    void expanded_array(VariantReader& in, int depth, bool compact_elements) {
        text += '[';
        in.elements([&](uint32_t) {
            next_line(depth + 1);
            compact_elements ? compact(in, no_limit) : value(in, depth + 1);
        });
        close(']', depth);
    }
};

struct TreePrinter {
    const Map& map;
    const std::unordered_map<NodeId, Cut>& cuts;

    void encode(VariantWriter& out, NodeRef ref) const {
        encode_node(out, map.node(ref), Encoding::text, cut_of(cuts, map.node(ref)));
    }

    void node(Printer& printer, VariantWriter& scratch, NodeRef ref, int depth) const {
        scratch.clear();
        encode(scratch, ref);
        VariantReader in(scratch.view());
        if (!map.has_children(ref)) return printer.value(in, depth);
        printer.members(in, depth);
        printer.key("children", depth + 1);
        std::vector<NodeRef> children;
        for (NodeRef child = map.first_child(ref); child != root; child = map.next_sibling(child))
            children.push_back(child);
        list(printer, children, depth + 1);
        printer.close('}', depth);
    }

    bool try_compact_list(Printer& printer, std::span<const NodeRef> refs) const {
        constexpr size_t most_that_fit = 5;
        if (refs.size() > most_that_fit) return false;
        VariantWriter out;
        out.begin(Type::array, refs.size());
        for (const NodeRef ref : refs) {
            if (map.has_children(ref)) return false;
            encode(out, ref);
        }
        VariantReader in(out.view());
        return printer.try_compact(in);
    }

    void list(Printer& printer, std::span<const NodeRef> refs, int depth) const {
        if (try_compact_list(printer, refs)) return;
        const auto print_run = [&](Printer& into, std::span<const NodeRef> run) {
            VariantWriter scratch;
            for (const NodeRef ref : run) {
                into.next_line(depth + 1);
                node(into, scratch, ref, depth + 1);
            }
        };
        // The first run goes straight into the text; the others are printed beside it and joined on.
        constexpr size_t run_size = 256;
        printer.text += '[';
        std::vector<Printer> later((refs.size() - 1) / run_size);
        parallel_for(later.size() + 1, 1, [&](size_t run) {
            const std::span<const NodeRef> rest = refs.subspan(run * run_size);
            print_run(run == 0 ? printer : later[run - 1], rest.first(std::min(run_size, rest.size())));
        });
        size_t total = printer.text.size() + 4096;
        for (const Printer& part : later) total += part.text.size();
        if (!later.empty()) printer.text.reserve(total);
        for (Printer& part : later) printer.text += std::exchange(part.text, {});
        printer.close(']', depth);
    }
};

}  // namespace

void append_number(std::string& text, double value, int smallest_plain) {
    append_real(text, value, smallest_plain);
}

void append_number(std::string& text, float value, int smallest_plain) {
    append_real(text, value, smallest_plain);
}

std::string json_of(std::string_view value) {
    Printer printer;
    VariantReader in(value);
    printer.compact(in, no_limit);
    return std::move(printer.text);
}

std::string write_json(const Map& map, std::string_view head, std::string_view list_key, std::span<const NodeRef> nodes,
                       const std::unordered_map<NodeId, Cut>& cuts, std::string_view light_map) {
    Printer printer;
    VariantReader head_reader(head), light_map_reader(light_map);
    printer.members(head_reader, 0);
    printer.key(list_key, 1);
    TreePrinter{map, cuts}.list(printer, nodes, 1);
    if (!light_map.empty()) {
        printer.key("lightmap", 1);
        printer.value(light_map_reader, 1);
    }
    printer.close('}', 0);
    printer.text += '\n';
    return std::move(printer.text);
}

}  // namespace trowel::gtm
