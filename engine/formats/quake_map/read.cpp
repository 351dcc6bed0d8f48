#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "engine/core/limits.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/formats/import/linked_copies.h"
#include "engine/formats/import/quake_space.h"
#include "engine/formats/quake_map/keys.h"
#include "engine/formats/quake_map/primitive.h"
#include "engine/formats/quake_map/quake_map.h"
#include "engine/formats/quake_map/scanner.h"

namespace trowel {
namespace {

using namespace quake;
using Slot = MapDraft::Slot;

/// An entity's keys, read while its brushes are only skipped.
struct Block {
    const char* where = nullptr;
    Properties keys;
    bool has_primitives = false;
    Slot slot = MapDraft::default_layer;  ///< Where its brushes go.
    Vec3 origin{0};

    std::string take(std::string_view key) {
        const auto found = keys.find(key);
        return found == keys.end() ? "" : std::move(keys.extract(found).mapped());
    }
};

struct Primitive {
    std::string_view text;
    size_t block;
};

uint32_t color_from(std::string_view text) {
    std::array<double, 4> parts = {0, 0, 0, 1};
    if (!read_numbers(text, parts) && !read_numbers(text, std::span(parts).first(3))) return Layer().color;
    return layer_color(Vec3(parts[0], parts[1], parts[2]) * (std::ranges::max(parts) > 1 ? 1.0 : 255.0));
}

Node layer_from(Block& block, std::string name) {
    block.take("_tb_layer_sort_index");
    return {.content = Layer{std::move(name), color_from(block.take("_tb_layer_color")),
                             block.take("_tb_layer_omit_from_export") == "1"},
            .hidden = block.take("_tb_layer_hidden") == "1",
            .locked = block.take("_tb_layer_locked") == "1"};
}

Node group_from(Block& block) {
    Group group{.name = block.keys.contains("_tb_name") ? block.take("_tb_name") : "func_group"};
    if (const std::string link = block.take("_tb_linked_group_id"); !link.empty()) group.link_id = link_id_for(link);
    std::array<double, 16> rows{};
    if (!read_numbers(block.take("_tb_transformation"), rows) || !group.link_id) return {.content = std::move(group)};
    constexpr int z_up_axis[] = {1, 2, 0, 3};
    bool is_identity = true;
    for (int at = 0; at < 16; ++at) {
        group.transform.push_back(rows[4 * z_up_axis[at % 4] + z_up_axis[at / 4]] + 0.0);
        is_identity &= group.transform.back() == (at % 5 == 0);
    }
    if (is_identity) group.transform.clear();
    return {.content = std::move(group)};
}

/// `stated` is the format that the heading names, if any.
std::string dialect_of(unsigned forms, std::string_view stated) {
    if (forms & brush_def3) return "Doom 3";
    if (forms & brush_def) return "Quake 3 brushDef";
    std::string family = forms & surface_flags ? "Quake 2 or 3" : "";
    if (stated.starts_with("Quake2")) family = "Quake 2";
    if (stated.starts_with("Quake3") || forms & patch_def) family = "Quake 3";
    if (forms & valve) return family.empty() ? "Valve 220" : family + ", Valve 220";
    return family.empty() ? "Standard" : family;
}

class MapReader {
public:
    MapReader(std::string_view text, const TextureSizes& sizes)
        : in_{text.data(), text.data() + text.size()}, findings_(text), sizes_(sizes) {}

    Result<Imported> read() {
        read_heading();
        if (in_.peek() == '\0') return Error{"it holds no entities"};
        const char* first = in_.at;
        if (*first == '{') skim();
        const auto has_class = [](const Block& block) { return block.keys.contains("classname"); };
        if (primitives_.empty() && std::ranges::none_of(blocks_, has_class))
            return Error{findings_.placed(first, "this is not a .map: it has no entity with a class name")};

        check_patches();
        place_entities();
        const Slot first_slot = draft_.reserve(primitives_.size());
        context_.texture_size = [this](Name material) { return texture_size(material); };
        parallel_for(primitives_.size(), 64, [&](size_t at) {
            const Block& block = blocks_[primitives_[at].block];
            if (std::optional<Node> node = read_primitive(primitives_[at].text, block.origin, context_))
                draft_.fill(first_slot + at, std::move(*node), block.slot);
        });
        Map map = draft_.finish(std::move(header_), findings_);
        settle_linked_copies(map, findings_);
        std::string dialect = dialect_of(context_.forms, property(map.header().properties, format_key));
        return Imported{std::move(map), std::move(dialect), findings_.finish()};
    }

private:
    void read_heading() {
        const char* start = in_.at;
        in_.peek();
        for (const std::string_view line : split({start, in_.at}, "\r\n")) {
            for (const auto& [label, key] :
                 {std::pair<std::string_view, std::string_view>("// Game:", game_key), {"// Format:", format_key}})
                if (line.starts_with(label)) header_.properties.emplace(key, as_utf8(trim(line.substr(label.size()))));
            padded_ |= line == escapes_comment;
        }
        context_.keeps_zero_flags = property(header_.properties, format_key).starts_with("Quake2");
        Scanner ahead = in_;
        if (double version = 0; is_word(ahead.keyword(), "version") && ahead.number(version)) {
            context_.is_doom3 = true;
            in_ = ahead;
        }
    }

    /// Finds the entities and their keys, and where each brush starts and ends.
    void skim() {
        blocks_.emplace_back();  // Stands for no entity, and takes bare brushes.
        size_t open = 0;
        bool after_junk = false;
        while (in_.peek() != '\0') {
            const char* where = in_.at;
            bool understood = true;
            if (in_.take('{')) {
                check_imported_nodes(blocks_.size() + primitives_.size());
                const char next = in_.peek();
                const bool starts_entity = next == '"' || (!open && (next == '{' || next == '}'));
                if (starts_entity && open)
                    findings_.add(Note::Kind::converted, where, "a closing brace is missing before this entity");
                if (starts_entity) {
                    open = blocks_.size();
                    blocks_.push_back({.where = where});
                } else if (!in_.skip_primitive()) {
                    findings_.add(Note::Kind::unreadable, where, "the file is cut short within this brush");
                    return;
                } else {
                    primitives_.push_back({{where, in_.at}, open});
                    blocks_[open].has_primitives = true;
                }
            } else if (open && in_.take('}')) {
                open = 0;
            } else if (!open || *where != '"' || !read_key(blocks_[open])) {
                in_.at = where;
                const std::string_view line = in_.rest_of_line();
                if (!after_junk) findings_.add(Note::Kind::unreadable, where, excerpt(line) + " makes no sense here");
                understood = false;
            }
            after_junk = !understood;
        }
        if (open)
            findings_.add(Note::Kind::unreadable, blocks_[open].where, "the file is cut short within this entity");
    }

    bool read_key(Block& block) {
        const char* where = in_.at;
        // Were a quote missing, reading on past the line would turn all later keys inside out.
        std::optional<std::string> key = in_.string(padded_);
        // Nor may a comment that never ends be searched again from every line.
        constexpr ptrdiff_t widest_gap = 1024;
        Scanner gap{in_.at, in_.at + std::min(in_.end - in_.at, widest_gap)};
        if (!key || gap.peek() != '"' || std::any_of(where, gap.at, is_line_end)) return false;
        in_.at = gap.at;
        std::optional<std::string> value = in_.string(padded_);
        if (!value || (in_.at < in_.end && !is_blank(*in_.at) && !std::strchr("{}\"/;", *in_.at))) return false;
        set_key(block.keys, std::move(*key), std::move(*value), where, findings_);
        return true;
    }

    /// A few control points can ask for thousands of faces, so those are counted before any is made.
    void check_patches() const {
        Findings repeated_later;
        PrimitiveContext context{repeated_later};
        size_t cells = 0;
        for (const Primitive& primitive : primitives_)
            if (cells += patch_cells(primitive.text, context); cells > limits::patch_faces)
                throw PastLimit{counted(limits::patch_faces, "face") + " from patches"};
    }

    static bool is_container(const Block& block) {
        if (property(block.keys, "classname") != "func_group") return false;
        // Radiant's have keys for the compiler, which an entity keeps best.
        const auto is_own = [](const auto& key) { return key.first == "classname" || key.first.starts_with("_tb_"); };
        return block.keys.contains("_tb_type") || (block.has_primitives && std::ranges::all_of(block.keys, is_own));
    }

    void place_entities() {
        std::vector<Block*> layers, others;
        for (Block& block : std::span(blocks_).subspan(1)) {
            const std::string_view classname = property(block.keys, "classname");
            if (is_word(classname, "worldspawn") ||
                (classname.empty() && &block == &blocks_[1] && block.has_primitives)) {
                header_.properties.merge(block.keys);
            } else {
                (is_container(block) && property(block.keys, "_tb_type") == "_tb_layer" ? layers : others)
                    .push_back(&block);
            }
        }
        Block world{.keys = std::move(header_.properties)};
        const std::string name = world.take(first_layer_key);
        draft_.fill(MapDraft::default_layer, layer_from(world, name.empty() ? "Default" : name));
        world.keys["classname"] = "worldspawn";
        header_.properties = std::move(world.keys);

        std::ranges::stable_sort(layers, {}, [](const Block* layer) {
            return parse_number(property(layer->keys, "_tb_layer_sort_index")).value_or(infinity);
        });
        for (const auto* blocks : {&layers, &others}) {
            for (Block* block : *blocks) {
                block->slot = draft_.reserve();
                if (is_container(*block)) containers_.emplace(property(block->keys, "_tb_id"), block->slot);
            }
        }
        for (Block* layer : layers) add_container(*layer, layer_from(*layer, layer->take("_tb_name")));
        for (Block* block : others)
            is_container(*block) ? add_container(*block, group_from(*block)) : add_entity(*block);
    }

    Slot parent_of(Block& block) {
        const std::string layer = block.take("_tb_layer"), group = block.take("_tb_group");
        const std::string& id = group.empty() ? layer : group;
        if (id.empty()) return MapDraft::default_layer;
        if (const auto found = containers_.find(id); found != containers_.end()) return found->second;
        findings_.add(Note::Kind::converted, block.where,
                      fmt::format("there is no layer or group {}, so this went into the default layer", excerpt(id)));
        return MapDraft::default_layer;
    }

    void add_container(Block& block, Node node) {
        draft_.fill(block.slot, std::move(node), parent_of(block));
        for (const char* key : {"classname", "_tb_type", "_tb_id"}) block.take(key);
        for (auto& [key, value] : block.keys)
            header_.properties[fmt::format("{}{}_{}", container_key_prefix, MapDraft::id_of(block.slot), key)] = value;
    }

    void add_entity(Block& block) {
        const Slot parent = parent_of(block);
        block.origin = from_z_up(vector_of(block.keys, "origin").value_or(Vec3(0)));
        draft_.fill(block.slot,
                    {.content = entity_from_keys(std::move(block.keys), block.has_primitives, block.where, findings_)},
                    parent);
    }

    Vec2 texture_size(Name material) {
        const std::lock_guard lock(mutex_);
        const auto [entry, is_new] = known_sizes_.try_emplace(material);
        if (!is_new) return entry->second;
        const TextureSize found = sizes_ ? sizes_(material, header_.properties) : TextureSize();
        // With the size fixed in the map, the repeats stay right whatever image turns up later.
        if (!found.is_known) header_.textures[material].size = found.size;
        return entry->second = found.size;
    }

    Scanner in_;
    Findings findings_;
    const TextureSizes& sizes_;
    PrimitiveContext context_{findings_};
    bool padded_ = false;
    std::vector<Block> blocks_;
    std::vector<Primitive> primitives_;
    std::map<std::string, Slot, std::less<>> containers_;  ///< By `_tb_id`.
    MapHeader header_;
    MapDraft draft_;
    std::mutex mutex_;
    std::unordered_map<Name, Vec2> known_sizes_;
};

}  // namespace

Result<Imported> read_quake_map(std::string_view text, const TextureSizes& sizes) {
    try {
        return MapReader(text, sizes).read();
    } catch (const PastLimit& limit) {
        return limit.error();
    }
}

}  // namespace trowel
