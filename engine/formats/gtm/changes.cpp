#include "engine/formats/gtm/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/core/limits.h"
#include "engine/formats/gtm/codec.h"
#include "engine/formats/gtm/fields.h"
#include "engine/map/model_value.h"

namespace trowel::gtm {
namespace {

enum ChangeStep { links_step = 1, node_step = 2, splice_step = 3 };
/// The parts of `root`.
enum HeaderPart { header_part, light_map_part, leftovers_part, model_part, most_parts };

/// A larger node is patched, not written again.
constexpr size_t largest_whole_node = 16384;
constexpr size_t usual_piece_size = largest_piece_of_changes / 4;
/// The type and the count that an array or a string starts with.
constexpr size_t counted_head_size = 8;

/// Empty for what the format cannot hold, such as a number that is not finite.
template <class Write>
std::string_view encoding_by(VariantWriter& out, const Write& write) {
    out.clear();
    try {
        write(out);
    } catch (const FormatError&) {
        out.clear();
    }
    return out.view();
}

bool has_tiled_arrays(const Node& node) {
    return node.kind() == NodeKind::terrain || node.kind() == NodeKind::scatter;
}

/// The start of a terrain's or scatter set's encoding: all but its large arrays, whose keys are to follow.
void encode_before_arrays(VariantWriter& out, Node node) {
    auto* terrain = std::get_if<Terrain>(&node.content);
    if (terrain) {
        terrain->heights = {};
        terrain->splat = {};
        terrain->holes = {};
    } else {
        std::get<Scatter>(node.content).placements = {};
    }
    VariantWriter whole;
    encode_node(whole, node, Encoding::text);
    VariantReader in(whole.view());
    out.begin(Type::dictionary, VariantReader(in).begin_dictionary() + (terrain ? 2 : 0));
    in.members([&](std::string_view key) {
        const std::string_view value = in.skip_leniently();
        if (key == (terrain ? "heights" : "instances")) return;
        out.string(key);
        out.raw(value);
    });
}

/// A mesh grows in two places, at the ends of its vertices and of its faces. Cutting it between them keeps both cheap.
std::array<std::string_view, 2> cut_before_faces(std::string_view encoded, const Node& node) {
    if (encoded.empty() || !node.polygons()) return {encoded};
    VariantReader in(encoded);
    in.begin_dictionary();
    while (in.key() != "vertices") in.skip_leniently();
    const std::string_view vertices = in.skip_leniently();
    const size_t cut = vertices.data() + vertices.size() - encoded.data();
    return {encoded.substr(0, cut), encoded.substr(cut)};
}

void encode_bake(VariantWriter& out, const Attachments& attachments) {
    DictionaryWriter keys(out);
    for (const UnknownKey& entry : attachments.light_map) keys[entry.key].raw(entry.value);
}

void encode_leftovers(VariantWriter& out, const Attachments& attachments) {
    DictionaryWriter keys(out);
    keys["chunks"].begin(Type::array, attachments.chunks.size());
    for (const UnknownChunk& chunk : attachments.chunks) {
        DictionaryWriter own(out);
        own["tag"].string(chunk.tag);
        own["flags"].integer(chunk.flags);
        own["raw_size"].integer(chunk.raw_size);
        own["stored"].bytes(chunk.stored);
    }
    keys["cuts"].begin(Type::array, attachments.cuts.size());
    for (const auto& [id, cut] : attachments.cuts) {
        DictionaryWriter own(out);
        own["id"].integer(id);
        own["basis"].integer(static_cast<int64_t>(cut.basis));
        own["cut"].raw(cut.value);
    }
}

void decode_leftovers(VariantReader in, Attachments& attachments) {
    UnknownKeys ignored;
    const auto read_chunk = [&](uint32_t) {
        UnknownChunk& chunk = attachments.chunks.emplace_back();
        read_fields(in, ignored, required("tag", chunk.tag), required("flags", chunk.flags),
                    required("raw_size", chunk.raw_size), required("stored", [&] { chunk.stored = in.blob(); }));
        if (chunk.tag.size() != 4) throw FormatError{"a chunk's tag has four letters"};
    };
    const auto read_cut = [&](uint32_t) {
        NodeId id = 0;
        int64_t basis = 0;
        std::string value;
        read_fields(in, ignored, required("id", id), required("basis", basis),
                    required("cut", [&] { value = in.skip(); }));
        attachments.cuts[id] = {static_cast<uint64_t>(basis), std::move(value)};
    };
    read_fields(in, ignored, required("chunks", [&] { in.elements(read_chunk); }),
                required("cuts", [&] { in.elements(read_cut); }));
}

/// Its extension, and from the next line its text.
std::string encoded_model(const MapHeader& header) {
    if (!header.model) return {};
    const std::string extension = header.model->extensions().front();
    return extension + "\n" + *header.model->bytes("model" + extension);
}

/// The bytes of elements that all lie in one tile.
template <class T, size_t TileSize>
std::string_view elements_of(const TiledArray<T, TileSize>& array, size_t begin, size_t end, VariantWriter& buffer) {
    if constexpr (std::is_same_v<T, Placement>) {
        buffer.clear();
        for (size_t k = begin; k < end; ++k)
            buffer.packed<double>(Type::float64_array, std::bit_cast<std::array<double, 8>>(array[k]));
        return buffer.view();
    } else {
        return {reinterpret_cast<const char*>(&array[begin]), (end - begin) * sizeof(T)};
    }
}

class ChangeWriter {
public:
    explicit ChangeWriter(const std::function<void(std::string_view)>& take) : take_(take) {}

    void links(NodeRef ref, NodeRef first_child, NodeRef next) { step({links_step, ref, first_child, next}); }

    /// `old` and `now` may be null.
    void node(NodeRef ref, const Node* old, const Node* now) {
        const std::string_view encoded = encode(new_, now);
        if (encoded.empty() || is_whole(*now, encoded)) return step({node_step, ref}, encoded);
        std::string_view earlier = encode(old_, old);
        if (earlier.empty() || is_whole(*old, earlier) || old->kind() != now->kind()) {
            step({node_step, ref}, "");
            old = nullptr;
            earlier = {};
        }
        const auto from = cut_before_faces(earlier, *now), to = cut_before_faces(encoded, *now);
        for (int part = 0; part < 2; ++part) patch(ref, part, from[part], to[part]);
        if (const auto* terrain = now->as<Terrain>()) {
            const Terrain* was = old ? old->as<Terrain>() : nullptr;
            array<float, Heights::tile_size>(ref, 1, "heights", was ? &was->heights : nullptr, terrain->heights);
            array(ref, 2, "splat", was ? &was->splat : nullptr, terrain->splat);
            array(ref, 3, "holes", was ? &was->holes : nullptr, terrain->holes);
        } else if (const auto* scatter = now->as<Scatter>()) {
            array(ref, 1, "instances", old ? &old->as<Scatter>()->placements : nullptr, scatter->placements);
        }
    }

    /// `old` is null at the start.
    void header(const MapHeader* old, const MapHeader& now) {
        const auto part = [&](HeaderPart index, const auto* from, const auto& to, const auto& write) {
            if (from == &to) return;
            const auto earlier = from ? encoding_by(old_, [&](VariantWriter& out) { write(out, *from); }) : "";
            patch(root, index, earlier, encoding_by(new_, [&](VariantWriter& out) { write(out, to); }));
        };
        part(header_part, old, now, [](VariantWriter& out, const MapHeader& own) { encode_header(out, own, 1); });
        const Attachments* attached = old ? old->attachments.get() : nullptr;
        part(light_map_part, attached, *now.attachments, encode_bake);
        part(leftovers_part, attached, *now.attachments, encode_leftovers);
        if (old != &now) patch(root, model_part, old ? encoded_model(*old) : "", encoded_model(now));
    }

    void flush() {
        if (steps_ == 0) return;
        piece_.set_count(count_mark_, std::exchange(steps_, 0));
        take_(piece_.view());
        piece_.clear();
    }

private:
    static std::string_view encode(VariantWriter& buffer, const Node* node) {
        if (!node) return {};
        return encoding_by(buffer, [&](VariantWriter& out) {
            has_tiled_arrays(*node) ? encode_before_arrays(out, *node) : encode_node(out, *node, Encoding::binary);
        });
    }

    static bool is_whole(const Node& node, std::string_view encoded) {
        return !has_tiled_arrays(node) && encoded.size() <= largest_whole_node;
    }

    void step(std::initializer_list<size_t> numbers, std::optional<std::string_view> bytes = {}) {
        if (steps_++ == 0) count_mark_ = piece_.begin(Type::array);
        piece_.begin(Type::array, numbers.size() + bytes.has_value());
        for (const size_t number : numbers) piece_.integer(static_cast<int64_t>(number));
        if (bytes) piece_.bytes(*bytes);
        if (piece_.size() >= usual_piece_size) flush();
    }

    void splice(NodeRef ref, size_t part, size_t offset, size_t removed, std::string_view inserted) {
        while (removed > 0 || !inserted.empty()) {
            const std::string_view some = inserted.substr(0, usual_piece_size);
            inserted.remove_prefix(some.size());
            const size_t replaced = inserted.empty() ? removed : std::min(removed, some.size());
            step({splice_step, ref, part, offset, replaced}, some);
            offset += some.size();
            removed -= replaced;
        }
    }

    /// Writes the runs that differ between two stretches of one length, which start at `offset`.
    void overwrite(NodeRef ref, size_t part, size_t offset, std::string_view from, std::string_view to) {
        constexpr size_t block = 64;
        for (size_t at = 0; at < to.size(); at += block) {
            const size_t start = at;
            while (at < to.size() && from.substr(at, block) != to.substr(at, block)) at += block;
            const std::string_view run = to.substr(start, at - start);
            splice(ref, part, offset + start, run.size(), run);
        }
    }

    /// Small for changes in place together with one insertion or removal.
    void patch(NodeRef ref, size_t part, std::string_view from, std::string_view to) {
        if (from.size() != to.size()) {
            const size_t alike =
                std::mismatch(from.rbegin(), from.rend(), to.rbegin(), to.rend()).first - from.rbegin();
            from.remove_suffix(alike);
            to.remove_suffix(alike);
        }
        const size_t common = std::min(from.size(), to.size());
        overwrite(ref, part, 0, from.substr(0, common), to.substr(0, common));
        splice(ref, part, common, from.size() - common, to.substr(common));
    }

    /// Keeps a part that is one key and its array, looking only at the tiles that the two versions do not share.
    template <class T, size_t TileSize>
    void array(NodeRef ref, size_t part, std::string_view key, const TiledArray<T, TileSize>* old,
               const TiledArray<T, TileSize>& now) {
        constexpr bool is_rows = std::is_same_v<T, Placement>;
        constexpr size_t stride = sizeof(T) + (is_rows ? counted_head_size : 0);
        const auto head = [&](VariantWriter& out, size_t count) {
            out.clear();
            out.string(key);
            out.begin(is_rows ? Type::array : Type::bytes, is_rows ? count : count * stride);
            return out.view();
        };
        const auto padding = [](size_t count) { return (4 - count * stride % 4) % 4; };
        const size_t had = old ? old->size() : 0, common = std::min(had, now.size());
        patch(ref, part, old ? head(old_, had) : "", head(new_, now.size()));
        const size_t start = new_.size();
        for (size_t begin = 0; begin < common; begin += TileSize) {
            if (now.shares_tile(*old, begin / TileSize)) continue;
            const size_t end = std::min(begin + TileSize, common);
            overwrite(ref, part, start + begin * stride, elements_of(*old, begin, end, old_),
                      elements_of(now, begin, end, new_));
        }
        if (had == now.size()) return;
        splice(ref, part, start + common * stride, (had - common) * stride + padding(had), {});
        for (size_t begin = common, end = 0; begin < now.size(); begin = end) {
            end = std::min((begin / TileSize + 1) * TileSize, now.size());
            splice(ref, part, start + begin * stride, 0, elements_of(now, begin, end, new_));
        }
        splice(ref, part, start + now.size() * stride, 0, std::string(padding(now.size()), '\0'));
    }

    const std::function<void(std::string_view)>& take_;
    VariantWriter piece_, old_, new_;
    size_t count_mark_ = 0;
    uint32_t steps_ = 0;
};

NodePtr node_from(std::string_view encoded) {
    VariantReader in(encoded);
    Record record;
    return !encoded.empty() && decode_node(in, record) ? record.node : nullptr;
}

}  // namespace

void write_changes(const Map& before, const Map& after, const std::function<void(std::string_view)>& take) {
    ChangeWriter out(take);
    out.header(before.next_ref() > 1 ? &before.header() : nullptr, after.header());
    for (const NodeRef ref : after.header().model ? std::vector<NodeRef>() : after.differences_with_places(before)) {
        const Node *old = before.contains(ref) ? &before.node(ref) : nullptr,
                   *now = after.contains(ref) ? &after.node(ref) : nullptr;
        if (old != now) out.node(ref, old, now);
        if (now || ref == root) out.links(ref, after.first_child(ref), after.next_sibling(ref));
    }
    out.flush();
}

Replay::Entry& Replay::entry_for(uint64_t ref) {
    if (ref > UINT32_MAX || entries_.size() > 4 * limits::map_nodes) throw FormatError{"it has too many nodes"};
    return entries_[static_cast<NodeRef>(ref)];
}

void Replay::splice(Entry& entry, uint64_t part, uint64_t offset, uint64_t removed, std::string_view inserted) {
    if (part >= most_parts) throw FormatError{"a step names a part that does not exist"};
    entry.parts.resize(most_parts);
    std::string& bytes = entry.parts[part];
    if (offset > bytes.size() || removed > bytes.size() - offset) throw FormatError{"a step is out of range"};
    bytes_in_parts_ += inserted.size() - removed;
    if (bytes_in_parts_ > limits::map_mebibytes << 20)
        throw FormatError{fmt::format("it unpacks to more than {} MiB", limits::map_mebibytes)};
    bytes.replace(offset, removed, inserted);
}

Status Replay::add(std::string_view piece) {
    VariantReader in(piece);
    const auto read_step = [&](uint32_t) {
        std::array<uint64_t, 5> numbers{};
        std::string bytes;
        in.elements([&](uint32_t index) {
            if (index < numbers.size() && in.type() == Type::integer) return read(in, numbers[index]);
            bytes = in.blob();
        });
        Entry& entry = entry_for(numbers[1]);
        if (numbers[0] == links_step) {
            entry.first_child = static_cast<NodeRef>(numbers[2]);
            entry.next = static_cast<NodeRef>(numbers[3]);
        } else if (numbers[0] == node_step) {
            for (const std::string& part : std::exchange(entry.parts, {})) bytes_in_parts_ -= part.size();
            entry.node = node_from(bytes);
        } else if (numbers[0] == splice_step) {
            splice(entry, numbers[2], numbers[3], numbers[4], bytes);
        } else {
            throw FormatError{"a step is of no known kind"};
        }
    };
    try {
        in.elements(read_step);
        return {};
    } catch (const FormatError& error) {
        return Error{error.reason};
    }
}

void Replay::place_children(NodeRef first, NodeRef parent, int depth, Edit& edit, std::vector<std::string>& losses) {
    for (NodeRef stored = first; stored != root;) {
        Entry& entry = entry_for(stored);
        if (std::exchange(entry.placed, true) || depth > 4 * max_node_depth)
            throw FormatError{"its nodes do not form a tree"};
        if (!entry.parts.empty()) {
            std::string whole;
            for (const std::string& part : std::exchange(entry.parts, {})) whole += part;
            entry.node = node_from(whole);
        }
        NodePtr node = std::move(entry.node);
        if (!node || (parent == root && node->kind() != NodeKind::layer)) {
            losses.emplace_back("an object that no map file could hold was left out");
            node = parent == root ? seal({.content = Layer{.name = "Recovered"}}) : nullptr;
        }
        const NodeRef ref = node ? static_cast<NodeRef>(edit.changes.size() + 1) : parent;
        if (node) edit.changes.push_back({ref, std::move(node), parent});
        place_children(entry.first_child, ref, depth + 1, edit, losses);
        stored = entry.next;
    }
}

Result<Replayed> Replay::finish() {
    Replayed result;
    Entry& top = entries_[root];
    top.parts.resize(most_parts);
    if (const std::string& model = top.parts[model_part]; !model.empty()) {
        const size_t line_end = model.find('\n');
        if (line_end == 0 || line_end == std::string::npos) return Error{"its model has no kind"};
        result.model_extension = model.substr(0, line_end);
        result.model_text = model.substr(line_end + 1);
        return result;
    }
    Edit edit;
    try {
        place_children(top.first_child, root, 0, edit, result.losses);
    } catch (const FormatError& error) {
        return Error{error.reason};
    }
    if (edit.changes.empty()) return Error{"it holds no map"};
    NodeId spare_id = 0;
    for (const Change& change : edit.changes)
        if (change.node->id <= largest_id) spare_id = std::max(spare_id, change.node->id);
    for (Change& change : edit.changes) {
        if (change.node->id != 0 && change.node->id <= largest_id) continue;
        Node numbered = *change.node;
        numbered.id = ++spare_id;
        change.node = seal(std::move(numbered));
    }

    MapHeader header;
    Attachments attachments;
    const auto decode = [&](HeaderPart part, std::string_view what, const auto& take) {
        try {
            take(VariantReader(top.parts[part]));
        } catch (const FormatError& error) {
            result.losses.push_back(fmt::format("{} could not be read: {}", what, error.message()));
        }
    };
    decode(header_part, "the map's own keys", [&](VariantReader in) { header = decode_header(in, map_formats); });
    decode(light_map_part, "the bake", [&](VariantReader in) { attachments.light_map = decode_light_map(in); });
    decode(leftovers_part, "other programs' data", [&](VariantReader in) {
        Attachments leftovers;
        decode_leftovers(in, leftovers);
        attachments.chunks = std::move(leftovers.chunks);
        attachments.cuts = std::move(leftovers.cuts);
    });
    header.attachments = std::make_shared<Attachments>(std::move(attachments));
    edit.header = std::make_shared<MapHeader>(std::move(header));
    result.map.apply(std::move(edit));
    return result;
}

}  // namespace trowel::gtm
