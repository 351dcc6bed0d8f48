#include "engine/formats/gtm/gtm.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "engine/core/text.h"
#include "engine/formats/gtm/codec.h"
#include "engine/formats/gtm/derived.h"

namespace trowel {
namespace {

using namespace gtm;

constexpr std::array<std::string_view, 2> clipboard_formats = {"godottrench-clipboard", "trenchdot-clipboard"};

/// Gives a fresh id to each node whose id is 0 or taken, and returns the first id that is still free.
NodeId make_ids_unique(std::deque<Record>& records, std::vector<std::string>& notes) {
    NodeId largest = 0;
    bool rising = true;
    for (const Record& record : records) {
        rising &= record.node->id > largest;
        largest = std::max(largest, record.node->id);
    }
    if (rising) return largest + 1;
    NodeId next = largest + 1;
    std::unordered_set<NodeId> taken = {0};
    for (Record& record : records) {
        if (taken.insert(record.node->id).second) continue;
        Node renumbered = *record.node;
        renumbered.id = next++;
        record.node = seal(std::move(renumbered));
    }
    if (next > largest + 1)
        notes.push_back(
            fmt::format("{} with a missing or repeated id got a new one", counted(next - largest - 1, "node")));
    return next;
}

/// `text` is the file, if it is a text file, to find line numbers in.
LoadedMap assemble(Contents contents, std::string_view text) {
    for (const Record& record : contents.records) {
        if (record.node) continue;
        const auto line = 1 + std::ranges::count(text.substr(0, record.offset), '\n');
        throw FormatError{fmt::format("line {}: {}", line, record.error)};
    }
    LoadedMap loaded{.encoding = text.empty() ? Encoding::binary : Encoding::text};
    const NodeId spare_id = make_ids_unique(contents.records, loaded.notes);
    const auto spare_ref = static_cast<NodeRef>(contents.records.size() + 1);

    Edit edit;
    edit.changes.reserve(contents.records.size() + 1);
    edit.changes.push_back({.ref = spare_ref, .parent = root});
    std::vector<uint8_t> depths(contents.records.size() + 2);
    size_t strays = 0;
    for (Record& record : contents.records) {
        Change change{.ref = static_cast<NodeRef>(edit.changes.size()), .parent = root};
        if (record.parent != Record::top_level) {
            change.parent = static_cast<NodeRef>(record.parent + 1);
        } else if (record.node->kind() != NodeKind::layer) {
            change.parent = spare_ref;
            ++strays;
        }
        depths[change.ref] = change.parent == root ? 0 : depths[change.parent] + 1;
        if (depths[change.ref] > max_node_depth)
            throw FormatError{
                fmt::format("node {} is nested more than {} levels deep", record.node->id, max_node_depth)};
        if (!record.cut.empty()) contents.attachments.cuts[record.node->id].value = std::move(record.cut);
        change.node = std::move(record.node);
        edit.changes.push_back(std::move(change));
    }
    // The spare layer takes in nodes that have none, or stands in where there is no layer at all.
    if (strays > 0 || contents.records.empty()) {
        const Layer spare = strays > 0 ? Layer{.name = "Recovered", .color = 0xe0a030ff} : Layer{.name = "Default"};
        edit.changes[0].node = seal({.id = spare_id, .content = spare});
        edit.changes.push_back(edit.changes[0]);  // Again, which moves it to the end.
    } else {
        edit.changes.erase(edit.changes.begin());
    }
    if (strays > 0)
        loaded.notes.push_back(counted(strays, "node") + " without a layer went into the layer \"Recovered\"");
    loaded.map.apply(std::move(edit));

    record_cut_bases(loaded.map, contents.attachments.cuts);
    contents.header.attachments = std::make_shared<Attachments>(std::move(contents.attachments));
    loaded.map.apply({.header = std::make_shared<MapHeader>(std::move(contents.header))});
    return loaded;
}

}  // namespace

Result<LoadedMap> read_map(std::string bytes, std::string_view name) {
    try {
        if (bytes.empty()) throw FormatError{"the file is empty"};
        if (bytes.starts_with("\x89GTM")) return assemble(read_container(bytes), {});
        bytes.reserve(bytes.size() + text_padding);
        return assemble(read_json(bytes, "layers", map_formats), bytes);
    } catch (const FormatError& error) {
        return Error{fmt::format("{}: {}", name, error.message())};
    }
}

Result<LoadedMap> load_map(const Path& path) {
    Result<std::string> bytes = read_file(path, text_padding);
    if (!bytes) return bytes.error();
    return read_map(std::move(*bytes), path.string());
}

Result<std::string> write_map(const Map& map, Encoding encoding) {
    try {
        if (encoding == Encoding::binary) return write_container(map);
        VariantWriter head;
        encode_header(head, map.header(), version_for(map));
        std::vector<NodeRef> layers;
        for (NodeRef layer = map.first_child(root); layer != root; layer = map.next_sibling(layer))
            layers.push_back(layer);
        return write_json(map, head.view(), "layers", layers, current_cuts(map), current_light_map(map));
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
        text.reserve(text.size() + text_padding);
        return assemble(read_json(text, "nodes", clipboard_formats), text).map;
    } catch (const FormatError& error) {
        return Error{"The clipboard cannot be pasted: " + error.message()};
    }
}

}  // namespace trowel
