#include "engine/versions/values.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/hash.h"
#include "engine/core/text.h"
#include "engine/formats/gtm/codec.h"

namespace trowel::versions {
namespace {

using gtm::Type, gtm::VariantReader, gtm::VariantWriter;

Type type_of(Encoded value) {
    return value.empty() ? Type::null : VariantReader(value).type();
}

std::optional<std::string_view> content_of(Encoded value, Type type) {
    if (type_of(value) != type) return {};
    uint32_t size = 0;
    std::memcpy(&size, &value[4], sizeof size);
    return value.substr(8, size & 0x7fffffff);
}

/// Bit for bit, as the file would have them.
template <class T>
bool same_bits(std::span<const T> a, std::span<const T> b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size_bytes()) == 0);
}

}  // namespace

std::string encoded(const Node& node) {
    thread_local VariantWriter out;
    out.clear();
    try {
        gtm::encode_node(out, node, Encoding::text);
    } catch (const gtm::FormatError&) {
        out.clear();
    }
    return std::string(out.view());
}

std::string encoded(const MapHeader& header) {
    VariantWriter out;
    try {
        gtm::encode_header(out, header, 1);
    } catch (const gtm::FormatError&) {
        out.clear();
    }
    return std::string(out.view());
}

Result<NodePtr> decoded_node(Encoded value) {
    VariantReader in(value);
    gtm::Record record;
    return gtm::decode_node(in, record) ? Result<NodePtr>(record.node) : Error{record.error};
}

Result<MapHeader> decoded_header(Encoded value) {
    try {
        return gtm::decode_header(VariantReader(value), gtm::map_formats);
    } catch (const gtm::FormatError& error) {
        return Error{error.message()};
    }
}

bool is_dictionary(Encoded value) {
    return type_of(value) == Type::dictionary;
}

bool is_list(Encoded value) {
    return type_of(value) == Type::array;
}

std::optional<std::string_view> bytes_in(Encoded value) {
    return content_of(value, Type::bytes);
}

std::optional<std::string_view> text_in(Encoded value) {
    return content_of(value, Type::string);
}

std::string encoded_text(std::string_view text) {
    VariantWriter out;
    out.string(text);
    return std::string(out.view());
}

std::string unpacked(Encoded value) {
    if (type_of(value) < Type::int32_array) return std::string(value);
    VariantReader in(value);
    VariantWriter out;
    out.begin(Type::array, in.array_size());
    in.elements([&](uint32_t) { in.type() == Type::integer ? out.integer(in.integer()) : out.number(in.number()); });
    return std::string(out.view());
}

std::vector<Encoded> elements_of(Encoded list) {
    std::vector<Encoded> elements;
    if (VariantReader in(list); is_list(list)) in.elements([&](uint32_t) { elements.push_back(in.skip()); });
    return elements;
}

std::string list_of(std::span<const Encoded> elements) {
    VariantWriter out;
    out.begin(Type::array, elements.size());
    for (const Encoded element : elements) out.raw(element);
    return std::string(out.view());
}

std::vector<Member> members_of(const BySide<Encoded>& dictionaries) {
    constexpr size_t most_searched = 16;
    std::vector<Member> members;
    std::unordered_map<std::string_view, size_t> places;  // Of those past the first few.
    for (const MergeSide side : {ours, theirs, base}) {
        if (!is_dictionary(dictionaries[side])) continue;
        VariantReader in(dictionaries[side]);
        in.members([&](std::string_view key) {
            const std::span<const Member> first(members.data(), std::min(members.size(), most_searched));
            size_t place = std::ranges::find(first, key, &Member::key) - first.begin();
            if (place == most_searched) place = places.try_emplace(key, members.size()).first->second;
            if (place == members.size()) members.push_back({key});
            members[place].values[side] = in.skip();
        });
    }
    return members;
}

std::string with_value(Encoded dictionary, std::span<const std::string_view> keys, Encoded value) {
    if (keys.empty()) return std::string(value);
    std::vector<Member> members = members_of({{{}, dictionary, {}}});
    if (std::ranges::count(members, keys[0], &Member::key) == 0) members.push_back({keys[0]});
    VariantWriter out;
    {
        gtm::DictionaryWriter written(out);
        for (const auto& [key, values] : members) {
            const std::string own =
                key == keys[0] ? with_value(values[ours], keys.subspan(1), value) : std::string(values[ours]);
            if (!own.empty()) written[key].raw(own);
        }
    }
    return std::string(out.view());
}

std::string shown(Encoded value, size_t longest) {
    if (value.empty()) return "none";
    if (const std::optional<std::string_view> bytes = bytes_in(value)) {
        Fnv1a hash;
        hash.add(*bytes);
        return fmt::format("{} with the hash {:016x}", counted(bytes->size(), "byte"), hash.value());
    }
    std::string text = gtm::json_of(value);
    if (text.size() <= longest) return text;
    if (type_of(value) >= Type::array) return counted(VariantReader(value).array_size(), "entry", "entries");
    while (longest > 0 && (text[longest] & 0xC0) == 0x80) --longest;
    return text.substr(0, longest) + "...";
}

std::string path_to(std::string_view path, std::string_view key) {
    const bool is_plain = !key.empty() && std::ranges::none_of(key, [](unsigned char c) { return c <= ' '; });
    return std::string(path).append(path.empty() ? "" : ".").append(is_plain ? key : shown(encoded_text(key)));
}

bool same_topology(const Polygons& a, const Polygons& b) {
    return a.vertices.size() == b.vertices.size() &&
           std::ranges::equal(a.faces, b.faces, [&](const Face& own, const Face& other) {
               return same_bits(a.indices_of(own), b.indices_of(other));
           });
}

bool same_content(const Node& a, const Node& b) {
    if (&a == &b) return true;
    if (a.kind() != b.kind()) return false;
    if (const Polygons *own = a.polygons(), *other = b.polygons(); own) {
        if (!same_bits<Vec3>(own->vertices, other->vertices) || !same_topology(*own, *other)) return false;
        bool is_plain = a.kind() == NodeKind::brush && a.extras == b.extras;
        for (size_t k = 0; k < own->faces.size(); ++k) {
            const Face &x = own->faces[k], &y = other->faces[k];
            if (x.material != y.material || !same_bits<Projection>({&x.uv, 1}, {&y.uv, 1})) return false;
            is_plain &= x.extras == y.extras;
        }
        if (is_plain) return true;
    }
    if (a.id == b.id && a.hidden == b.hidden && a.locked == b.locked) return encoded(a) == encoded(b);
    return encoded(a) == encoded({a.id, b.content, a.hidden, a.locked, b.extras});
}

bool same_sort(NodeKind a, NodeKind b) {
    const auto sort_of = [](NodeKind kind) { return kind == NodeKind::mesh ? NodeKind::brush : kind; };
    return sort_of(a) == sort_of(b);
}

IdIndex::IdIndex(const Map& map) : dense_(std::min<size_t>(map.next_id(), 8 * map.node_count() + 1024)) {
    map.for_each_below(root, [&](NodeRef ref) {
        const NodeId id = map.node(ref).id;
        (static_cast<size_t>(id) < dense_.size() ? dense_[id] : sparse_[id]) = ref;
    });
}

NodeRef IdIndex::find(NodeId id) const {
    if (static_cast<size_t>(id) < dense_.size()) return dense_[id];
    const auto found = sparse_.find(id);
    return found == sparse_.end() ? root : found->second;
}

std::vector<bool> longest_rising(std::span<const uint32_t> ranks) {
    std::vector<bool> marks(ranks.size(), std::ranges::is_sorted(ranks));
    if (marks.empty() || marks[0]) return marks;
    // Patience sorting: ends[n] is where the best run of n + 1 so far ends.
    constexpr uint32_t none = ~0u;
    std::vector<uint32_t> ends, previous(ranks.size());
    for (uint32_t k = 0; k < ranks.size(); ++k) {
        const auto end = std::ranges::lower_bound(ends, ranks[k], {}, [&](uint32_t at) { return ranks[at]; });
        previous[k] = end == ends.begin() ? none : end[-1];
        end == ends.end() ? ends.push_back(k) : void(*end = k);
    }
    for (uint32_t at = ends.back(); at != none; at = previous[at]) marks[at] = true;
    return marks;
}

std::vector<uint32_t> merged_order(const BySide<std::vector<uint32_t>>& lists) {
    if (lists[ours] == lists[theirs]) return lists[ours];
    constexpr uint32_t absent = ~0u;
    struct Item {
        BySide<uint32_t> rank = {absent, absent, absent};
        BySide<bool> stayed{};
    };
    std::unordered_map<uint32_t, Item> items(lists[ours].size() + lists[theirs].size());
    BySide<std::vector<Item*>> listed;
    for (const MergeSide side : {base, ours, theirs}) {
        for (const uint32_t number : lists[side]) {
            items[number].rank[side] = static_cast<uint32_t>(listed[side].size());
            listed[side].push_back(&items[number]);
        }
    }
    for (const MergeSide side : {ours, theirs}) {
        std::vector<uint32_t> ranks;
        for (const Item* item : listed[side])
            if (std::ranges::count(item->rank, absent) == 0) ranks.push_back(item->rank[base]);
        const std::vector<bool> stayed = longest_rising(ranks);
        for (size_t k = 0; k < ranks.size(); ++k) listed[base][ranks[k]]->stayed[side] = stayed[k];
    }
    const auto is_theirs_to_place = [](const Item* item) {
        return item->rank[ours] == absent || (item->stayed[ours] && !item->stayed[theirs]);
    };
    // Each gets the place in our list that it goes before, which is after what we added there.
    std::vector<std::pair<size_t, uint32_t>> placed;
    size_t place = 0;
    for (const Item* item : listed[theirs]) {
        if (is_theirs_to_place(item)) {
            while (place < listed[ours].size() && listed[ours][place]->rank[theirs] == absent) ++place;
            placed.emplace_back(place, lists[theirs][item->rank[theirs]]);
        } else if (item->stayed[ours] || !item->stayed[theirs]) {
            place = item->rank[ours] + 1;
        }
    }
    for (size_t k = 0; k < listed[ours].size(); ++k)
        if (!is_theirs_to_place(listed[ours][k])) placed.emplace_back(k, lists[ours][k]);
    std::ranges::stable_sort(placed, {}, &std::pair<size_t, uint32_t>::first);
    std::vector<uint32_t> order(placed.size());
    std::ranges::transform(placed, order.begin(), &std::pair<size_t, uint32_t>::second);
    return order;
}

}  // namespace trowel::versions
