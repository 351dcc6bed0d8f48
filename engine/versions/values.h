#pragma once

// Nodes and headers as the keys that the file has. Comparing and merging those needs no second copy of the format's
// schema, and covers the keys that Trowel does not know.

#include <array>

#include "engine/core/result.h"
#include "engine/map/map.h"

namespace trowel::versions {

enum MergeSide : uint8_t { base, ours, theirs };

inline MergeSide opposite(MergeSide side) {
    return side == ours ? theirs : ours;
}

template <class T>
using BySide = std::array<T, 3>;

/// One value in the container's encoding. Empty stands for a key that is absent.
using Encoded = std::string_view;

/// Empty if the node could not be saved.
std::string encoded(const Node& node);
std::string encoded(const MapHeader& header);
Result<NodePtr> decoded_node(Encoded value);
/// Without attachments.
Result<MapHeader> decoded_header(Encoded value);

bool is_dictionary(Encoded value);
/// Not one of packed numbers.
bool is_list(Encoded value);
/// The content of a byte array, or of a text.
std::optional<std::string_view> bytes_in(Encoded value);
std::optional<std::string_view> text_in(Encoded value);
std::string encoded_text(std::string_view text);
/// Packed numbers as a list, and anything else as it is.
std::string unpacked(Encoded value);
std::vector<Encoded> elements_of(Encoded list);
std::string list_of(std::span<const Encoded> elements);

struct Member {
    std::string_view key;
    BySide<Encoded> values;
};
/// The keys of up to three dictionaries side by side: ours in their order, then the rest.
std::vector<Member> members_of(const BySide<Encoded>& dictionaries);

/// `dictionary` with `value` at the end of this path of keys.
std::string with_value(Encoded dictionary, std::span<const std::string_view> keys, Encoded value);

/// For people: JSON on one line, with bytes and whatever is longer than `longest` summed up.
std::string shown(Encoded value, size_t longest = std::string::npos);
/// Such as `faces[2].uv` and `properties.speed`.
std::string path_to(std::string_view path, std::string_view key);

/// Whether the two would be saved alike, apart from their ids and from being hidden or locked.
bool same_content(const Node& a, const Node& b);
/// Whether the faces have the same corners by number.
bool same_topology(const Polygons& a, const Polygons& b);
inline bool same_geometry(const Polygons& a, const Polygons& b) {
    return a.vertices == b.vertices && same_topology(a, b);
}
/// Whether an edit can turn the one into the other. If not, an id that was freed has been used again.
bool same_sort(NodeKind a, NodeKind b);

/// Finds nodes by id, in a map that outlives it.
class IdIndex {
public:
    explicit IdIndex(const Map& map);

    /// `root` if there is none.
    NodeRef find(NodeId id) const;

private:
    std::vector<NodeRef> dense_;
    std::unordered_map<NodeId, NodeRef> sparse_;
};

/// Marks a longest run of `ranks` that rises, not necessarily without gaps: those that have kept their order.
std::vector<bool> longest_rising(std::span<const uint32_t> ranks);

/// All that `ours` or `theirs` lists, in our order but for what only they have moved or added, which follows what it
/// follows there. No list repeats a number.
std::vector<uint32_t> merged_order(const BySide<std::vector<uint32_t>>& lists);

}  // namespace trowel::versions
