#include "engine/formats/gtm/gtm.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/gtm/codec.h"
#include "engine/formats/gtm/derived.h"
#include "engine/formats/import/source_text.h"

namespace trowel {
namespace {

using namespace gtm;

/// Gives a fresh id to each node whose id is 0 or taken, and returns the first id that is still free.
NodeId make_ids_unique(std::deque<Record>& records, std::vector<std::string>& notes) {
    NodeId largest = 0;
    bool rising = true;
    for (const Record& record : records) {
        const NodeId id = record.node->id > largest_id ? 0 : record.node->id;
        rising &= id > largest;
        largest = std::max(largest, id);
    }
    if (rising) return largest + 1;
    NodeId next = largest + 1;
    std::unordered_set<NodeId> taken = {0};
    for (Record& record : records) {
        if (record.node->id <= largest_id && taken.insert(record.node->id).second) continue;
        Node renumbered = *record.node;
        renumbered.id = next++;
        record.node = seal(std::move(renumbered));
    }
    if (next > largest + 1)
        notes.push_back(
            fmt::format("{} with a missing or repeated id got a new one", counted(next - largest - 1, "node")));
    return next;
}

/// The reasons of the first `most` refused records. `text` is the file, if it is a text file, to find line numbers in.
std::vector<std::string> refusals(const std::deque<Record>& records, std::string_view text, size_t most) {
    std::vector<std::string> reasons;
    size_t line = 1, reached = 0;
    for (const Record& record : records) {
        if (record.node || reasons.size() == most) continue;
        line += std::ranges::count(text.substr(reached, record.offset - reached), '\n');
        reached = record.offset;
        reasons.push_back(text.empty() ? record.error : fmt::format("line {}: {}", line, record.error));
    }
    return reasons;
}

LoadedMap assemble(Contents contents, std::string_view text, Damage damage) {
    LoadedMap loaded{.encoding = text.empty() ? Encoding::binary : Encoding::text,
                     .losses = std::move(contents.losses),
                     .set_aside = refusals(contents.records, text, limits::nodes_set_aside + 1)};
    if (damage == Damage::refuse && !loaded.losses.empty())
        throw FormatError{loaded.losses[0] + ". Opening or converting it recovers the rest"};
    if (!loaded.set_aside.empty()) {
        if (damage == Damage::refuse) throw FormatError{loaded.set_aside[0]};
        if (loaded.set_aside.size() > limits::nodes_set_aside)
            throw FormatError{fmt::format("more than {} are refused, starting with {}",
                                          counted(limits::nodes_set_aside, "node"), loaded.set_aside[0])};
        set_aside(contents.records, contents.header.format);
    }
    const NodeId spare_id = make_ids_unique(contents.records, loaded.notes);
    const auto spare_ref = static_cast<NodeRef>(contents.records.size() + 1);

    Edit edit;
    edit.changes.reserve(contents.records.size() + 1);
    edit.changes.push_back({.ref = spare_ref, .parent = root});
    std::vector<uint8_t> depths(contents.records.size() + 2);
    size_t strays = 0;
    for (Record& record : contents.records) {
        Change change{.ref = static_cast<NodeRef>(edit.changes.size()), .parent = root};
        if (record.parent != Record::top_level) change.parent = static_cast<NodeRef>(record.parent + 1);
        if (change.parent == root ? record.node->kind() != NodeKind::layer : depths[change.parent] == max_node_depth) {
            change.parent = spare_ref;
            ++strays;
        }
        depths[change.ref] = change.parent == root ? 0 : depths[change.parent] + 1;
        if (!record.cut.empty()) contents.attachments.cuts[record.node->id].value = std::move(record.cut);
        change.node = std::move(record.node);
        edit.changes.push_back(std::move(change));
    }
    // The spare layer takes in nodes that have none, or stands in where there is no layer to work in.
    const bool has_layer = std::count_if(edit.changes.begin() + 1, edit.changes.end(), [](const Change& change) {
                               return change.parent == root;
                           }) > (loaded.set_aside.empty() ? 0 : 1);
    if (strays > 0 || !has_layer) {
        const Layer spare = strays > 0 ? Layer{.name = "Recovered", .color = 0xe0a030ff} : Layer{.name = "Default"};
        edit.changes[0].node = seal({.id = spare_id, .content = spare});
        edit.changes.push_back(edit.changes[0]);  // Again, which moves it to the end.
    } else {
        edit.changes.erase(edit.changes.begin());
    }
    if (!loaded.set_aside.empty()) {
        const Change aside = *std::ranges::find(edit.changes, NodeRef{1}, &Change::ref);
        edit.changes.push_back(aside);  // Last of all, so that new work does not go into it.
    }
    if (strays > 0)
        loaded.notes.push_back(counted(strays, "node") +
                               " without a layer, or nested too deeply, went into the layer \"Recovered\"");
    loaded.map.apply(std::move(edit));

    record_cut_bases(loaded.map, contents.attachments.cuts);
    contents.header.attachments = std::make_shared<Attachments>(std::move(contents.attachments));
    loaded.map.apply({.header = std::make_shared<MapHeader>(std::move(contents.header))});
    return loaded;
}

}  // namespace

Result<LoadedMap> read_map(std::string bytes, std::string_view name, Damage damage) {
    try {
        if (bytes.empty()) throw FormatError{"the file is empty"};
        if (is_container(bytes)) return assemble(read_container(bytes), {}, damage);
        bytes = without_byte_order_mark(std::move(bytes));
        bytes.reserve(bytes.size() + text_padding);
        return assemble(read_json(bytes, "layers", map_formats), bytes, damage);
    } catch (const FormatError& error) {
        return Error{fmt::format("{}: {}", name, error.message())};
    } catch (const std::bad_alloc&) {
        return out_of_memory(name);
    }
}

Result<LoadedMap> load_map(const Path& path, Damage damage) {
    Result<std::string> bytes = read_file_up_to(path, limits::map_mebibytes, text_padding);
    if (!bytes) return bytes.error();
    return read_map(std::move(*bytes), path.string(), damage);
}

Result<std::string> write_map(const Map& map, Encoding encoding) {
    try {
        check_node_count(map.node_count());
        if (encoding == Encoding::binary) return write_container(map);
        VariantWriter head;
        encode_header(head, map.header(), version_for(map));
        std::vector<NodeRef> layers;
        for (NodeRef layer = map.first_child(root); layer != root; layer = map.next_sibling(layer))
            layers.push_back(layer);
        std::string text = write_json(map, head.view(), "layers", layers, current_cuts(map), current_light_map(map));
        if (text.size() > limits::map_mebibytes << 20)
            return Error{"the map is past the limit of " + mebibytes(limits::map_mebibytes) +
                         ", and could not be opened again"};
        return text;
    } catch (const FormatError& error) {
        return Error{error.message()};
    }
}

Status save_map(const Map& map, const Path& path, Encoding encoding, Backup backup) {
    const Result<std::string> bytes = write_map(map, encoding);
    if (!bytes) return Error{fmt::format("{}: cannot be written: {}", path.string(), bytes.error().message)};
    return write_file(path, *bytes, backup);
}

Edit match_format_to(const Map& map, const Path& path) {
    // The editor of .tdm files keeps either name under .gtm, so only .tdm asks for a change.
    if (extension_of(path) != ".tdm" || map.header().format == trenchdot_format) return {};
    auto header = std::make_shared<MapHeader>(map.header());
    header->format = trenchdot_format;
    return {.header = std::move(header)};
}

std::string write_clipboard(const Map& map, std::span<const NodeRef> nodes) {
    VariantWriter head;
    encode_header(head, {.format = std::string(clipboard_formats[map.header().format == trenchdot_format])}, 1);
    return write_json(map, head.view(), "nodes", nodes, {}, {});
}

Result<Map> read_clipboard(std::string text) {
    try {
        if (text.find("-clipboard\"") == std::string::npos) return Error{"The clipboard holds no map objects."};
        text = without_byte_order_mark(std::move(text));
        text.reserve(text.size() + text_padding);
        return assemble(read_json(text, "nodes", clipboard_formats), text, Damage::refuse).map;
    } catch (const FormatError& error) {
        return Error{"The clipboard cannot be pasted: " + error.message()};
    }
}

}  // namespace trowel
