#pragma once

// What the text and binary forms of a map share. For whole files, use gtm.h.

#include <deque>

#include "engine/formats/gtm/gtm.h"
#include "engine/formats/gtm/variant.h"

namespace trowel::gtm {

constexpr int newest_map_version = 2;
/// A node with a larger id gets a new one, so that counting on cannot overflow.
constexpr NodeId largest_id = NodeId{1} << 62;

/// The values of Scatter's enumerations, and what a packed placement's eight fields are multiplied by.
constexpr std::array<std::string_view, 2> scatter_kinds = {"props", "foliage"};
constexpr std::array<std::string_view, 3> scatter_collisions = {"none", "convex", "trimesh"};
constexpr std::array<double, 8> placement_steps = {1, 100, 100, 100, 10, 10, 10, 1000};

/// One node as read from a file, before the tree is put together.
struct Record {
    static constexpr size_t top_level = ~size_t{0};

    NodePtr node;  ///< Null if it was refused.
    std::string error;
    std::string encoded;  ///< Only if it was refused, and empty if it is no value at all.
    std::string cut;
    size_t parent = top_level;  ///< The index of an earlier record.
    size_t offset = 0;          ///< Where it starts in a text file.
};

/// All of a file, in either form.
struct Contents {
    MapHeader header;
    Attachments attachments;
    std::deque<Record> records;
    std::vector<std::string> losses;
};

/// Reads one node without its children. Returns false, with `record.error` set, if it is refused.
bool decode_node(VariantReader& in, Record& record);
/// Also of a record that was refused. 0 if it has none.
NodeId id_in(const Record& record);
/// Puts in place of each refused record an entity that holds its text, in a layer of their own.
void set_aside(std::deque<Record>& records, std::string_view format);
void check_node_count(size_t count);
void check_map_version(int64_t version);
/// `formats` are the accepted values of the `format` key.
MapHeader decode_header(VariantReader in, std::span<const std::string_view> formats);
UnknownKeys decode_light_map(VariantReader in);

/// `cut` is written with it unless empty.
void encode_node(VariantWriter& out, const Node& node, Encoding encoding, std::string_view cut = {});
void encode_header(VariantWriter& out, const MapHeader& header, int version);
/// The lowest format version that holds these nodes.
int version_for(const Map& map);

/// Also one that has lost its start.
bool is_container(std::string_view bytes);

// These throw FormatError.
Contents read_container(std::string_view bytes);
std::string write_container(const Map& map);
/// `list_key` names the top-level array of nodes. Needs text_padding bytes of spare capacity after `text`.
Contents read_json(const std::string& text, std::string_view list_key, std::span<const std::string_view> formats);
/// `head` is an encoded dictionary, which the nodes join under `list_key`, followed by `light_map` unless it is empty.
std::string write_json(const Map& map, std::string_view head, std::string_view list_key, std::span<const NodeRef> nodes,
                       const std::unordered_map<NodeId, Cut>& cuts, std::string_view light_map);

/// One valid encoded value, as JSON on one line.
std::string json_of(std::string_view value);

constexpr size_t text_padding = 64;
constexpr std::array<std::string_view, 2> map_formats = {godottrench_format, trenchdot_format};
constexpr std::array<std::string_view, 2> clipboard_formats = {"godottrench-clipboard", "trenchdot-clipboard"};

/// The shortest digits that read back exactly, with ".0" when whole. Below 10 to the `smallest_plain` and from 1e16 up,
/// with an exponent.
void append_number(std::string& text, double value, int smallest_plain = -5);
void append_number(std::string& text, float value, int smallest_plain);

}  // namespace trowel::gtm
