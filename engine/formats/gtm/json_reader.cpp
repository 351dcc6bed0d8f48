#include <fmt/format.h>
#include <simdjson.h>
#include <tbb/task_group.h>

#include "engine/core/limits.h"
#include "engine/formats/gtm/codec.h"
#include "engine/formats/import/json_check.h"

namespace trowel::gtm {
namespace {

namespace json = simdjson::ondemand;

static_assert(text_padding >= simdjson::SIMDJSON_PADDING);

void transcode_number(json::value value, VariantWriter& out) {
    json::number number;
    if (value.get_number().get(number) != simdjson::SUCCESS) return out.number(value.get_double());  // Past 64 bits.
    number.is_int64() ? out.integer(number.get_int64()) : out.number(number.as_double());
}

void transcode(json::value value, VariantWriter& out, int depth) {
    if (depth > limits::json_depth)
        throw FormatError{fmt::format("values are nested more than {} levels deep", limits::json_depth)};
    switch (value.type()) {
        case json::json_type::number: return transcode_number(value, out);
        case json::json_type::string: return out.string(value.get_string());
        case json::json_type::boolean: return out.boolean(value.get_bool());
        case json::json_type::array: {
            const size_t mark = out.begin(Type::array);
            uint32_t count = 0;
            for (json::value element : value.get_array()) {
                transcode(element, out, depth + 1);
                ++count;
            }
            return out.set_count(mark, count);
        }
        case json::json_type::object: {
            DictionaryWriter keys(out);
            for (json::field field : value.get_object()) {
                VariantWriter& slot = keys[field.unescaped_key()];
                transcode(field.value(), slot, depth + 1);
            }
            return;
        }
        default:
            if (!value.is_null()) throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
            return out.null();
    }
}

/// Flattens the tree of nodes into records, which other threads decode while the text is still being parsed.
class NodeReader {
public:
    NodeReader(std::deque<Record>& records, const char* text) : records_(records), text_(text) {}
    NodeReader(const NodeReader&) = delete;
    /// The records are not whole before this.
    void finish() {
        decode(batch_);
        decoding_.wait();
    }

    void read_list(json::value list, std::string_view key, size_t parent, int depth) {
        if (list.type() != json::json_type::array) throw FormatError{"should be an array of nodes", std::string(key)};
        for (json::value node : list.get_array()) read_node(node, parent, depth);
    }

private:
    struct Batch {
        VariantWriter encoded;
        std::vector<std::pair<Record*, size_t>> starts;
    };

    void read_node(json::value node, size_t parent, int depth) {
        if (depth > max_node_depth)
            throw FormatError{fmt::format("nodes are nested more than {} levels deep", max_node_depth)};
        const size_t index = records_.size();
        check_node_count(index + 1);
        Record& record = records_.emplace_back();
        record.parent = parent;
        record.offset = node.raw_json_token().data() - text_;
        VariantWriter& out = open_nodes_[depth];
        out.clear();
        if (node.type() == json::json_type::object) {
            DictionaryWriter keys(out);
            for (json::field field : node.get_object()) {
                const std::string_view key = field.unescaped_key();
                key == "children" ? read_list(field.value(), key, index, depth + 1)
                                  : transcode(field.value(), keys[key], 1);
            }
        } else {
            transcode(node, out, 1);
        }
        batch_.starts.emplace_back(&record, batch_.encoded.size());
        batch_.encoded.raw(out.view());
        if (batch_.encoded.size() < batch_size) return;
        // Bounds the memory in waiting, and on a single core gets the work done at all.
        if (++batches_ % 64 == 0) decoding_.wait();
        decoding_.run([batch = std::exchange(batch_, {})] { decode(batch); });
    }

    static void decode(const Batch& batch) {
        for (const auto& [record, start] : batch.starts) {
            VariantReader in(batch.encoded.view().substr(start));
            decode_node(in, *record);
        }
    }

    static constexpr size_t batch_size = 60000;
    std::deque<Record>& records_;
    const char* text_;
    std::array<VariantWriter, max_node_depth + 1> open_nodes_;
    Batch batch_;
    size_t batches_ = 0;
    tbb::task_group decoding_;
};

/// The fast parser only knows that something is wrong. This one says where and what.
FormatError explain_syntax_error(std::string_view text) {
    const Status valid = check_json(text);
    return {valid ? "this is not a map: it should be one JSON object" : valid.error().message};
}

}  // namespace

Contents read_json(const std::string& text, std::string_view list_key, std::span<const std::string_view> formats) {
    Contents contents;
    VariantWriter head, light_map;
    bool has_list = false;
    try {
        json::parser parser;
        json::document document = parser.iterate(text.data(), text.size(), text.size() + text_padding);
        NodeReader nodes(contents.records, text.data());
        DictionaryWriter keys(head);
        for (json::field field : document.get_object()) {
            const std::string_view key = field.unescaped_key();
            if (key == list_key) {
                nodes.read_list(field.value(), key, Record::top_level, 0);
                has_list = true;
            } else {
                transcode(field.value(), key == "lightmap" ? light_map : keys[key], 1);
            }
        }
        nodes.finish();
        // Anything after the map, such as a second copy from a bad merge, would be lost by the next save.
        if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) throw explain_syntax_error(text);
    } catch (const simdjson::simdjson_error& error) {
        if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
        throw explain_syntax_error(text);
    }
    contents.header = decode_header(VariantReader(head.view()), formats);
    if (!has_list) throw FormatError{fmt::format("the key \"{}\" is missing", list_key)};
    try {
        const VariantReader in(light_map.view());
        if (light_map.size() > 0 && in.type() != Type::null) contents.attachments.light_map = decode_light_map(in);
    } catch (FormatError& error) {
        error.path.insert(0, "lightmap");
        contents.losses.push_back(error.message() + ", so the lighting has to be baked again");
    }
    return contents;
}

}  // namespace trowel::gtm
