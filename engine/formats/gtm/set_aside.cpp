#include <fmt/format.h>

#include "engine/formats/gtm/codec.h"
#include "engine/formats/gtm/fields.h"

namespace trowel::gtm {
namespace {

/// The value of one key of a refused node, or `fallback` if that cannot be read either.
template <class T>
T salvaged(const Record& record, std::string_view key, T fallback) {
    VariantReader in(record.encoded);
    T value = fallback;
    try {
        read_fields(in, [&](std::string_view) { in.skip_leniently(); }, optional(key, value));
    } catch (const FormatError&) {
        return fallback;
    }
    return value;
}

/// Its `text` is in the clipboard's format, so that it can be mended and pasted.
NodePtr holder_of(const Record& record, NodeId id, std::string_view format) {
    const std::vector<Vec3> corners = salvaged(record, "vertices", std::vector<Vec3>());
    const std::string text = fmt::format(R"({{"format":"{}","version":1,"nodes":[{}]}})",
                                         clipboard_formats[format == trenchdot_format], json_of(record.encoded));
    return seal({.id = id,
                 .content = Entity{.classname = Name("trowel_set_aside"),
                                   .origin = corners.empty() ? salvaged(record, "origin", Vec3(0)) : corners[0],
                                   .properties = {{"reason", record.error}, {"text", text}}}});
}

}  // namespace

void set_aside(std::deque<Record>& records, std::string_view format) {
    // A new first record is the layer, so that every parent still comes before its children.
    std::vector<uint8_t> has_children(records.size() + 1);
    NodeId largest = 0;
    for (Record& record : records) {
        if (record.parent != Record::top_level) has_children[++record.parent] = true;
        if (const NodeId id = id_in(record); id <= largest_id) largest = std::max(largest, id);
    }
    records.push_front({.node = seal({.id = ++largest, .content = Layer{"Set aside", 0xe05050ff, true}})});
    for (size_t k = 1; k < has_children.size(); ++k) {
        Record& record = records[k];
        if (record.node) continue;
        const NodeId id = id_in(record) != 0 ? id_in(record) : ++largest;
        const std::string type = salvaged(record, "type", std::string());
        const bool is_top = record.parent == Record::top_level;
        if (has_children[k] && (is_top || type == "group")) {
            // What is in a layer or a group does not depend on it, and so stays in the level.
            records.push_back({.node = holder_of(record, ++largest, format), .parent = 0});
            const std::string name = salvaged(record, "name", fmt::format("Node {}", id));
            const bool omitted = salvaged(record, "omit_from_export", false);
            record.node = seal({.id = id,
                                .content = is_top ? Node::Content(Layer{.name = name, .omit_from_export = omitted})
                                                  : Group{.name = name}});
        } else {
            record.node = holder_of(record, id, format);
            record.parent = 0;
        }
        record.cut.clear();
    }
}

}  // namespace trowel::gtm
