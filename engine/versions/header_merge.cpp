#include "engine/versions/header_merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "engine/formats/gtm/derived.h"
#include "engine/formats/gtm/light_map.h"
#include "engine/formats/gtm/variant.h"
#include "engine/formats/quake_map/keys.h"
#include "engine/versions/value_merge.h"

namespace trowel::versions {
namespace {

std::string renumbered_key(const std::string& key, const NewIds& new_ids) {
    constexpr std::string_view prefix = quake::container_key_prefix;
    if (!key.starts_with(prefix)) return key;
    NodeId id = 0;
    const char* end = key.data() + key.size();
    const char* rest = std::from_chars(&key[prefix.size()], end, id).ptr;
    if (*rest != '_' || !new_ids.contains(id)) return key;
    return fmt::format("{}{}{}", prefix, new_ids(id), std::string_view(rest, end));
}

Conflict conflict_over(const Clash& clash) {
    if (clash.keys.size() == 2 && clash.keys[0] == "properties")
        return {.kind = Conflict::Kind::key,
                .what = clash.keys[1],
                .value = std::optional<std::string>(text_in(clash.theirs))};
    std::vector<std::string> keys(clash.keys.size());
    std::ranges::transform(clash.keys, keys.begin(), encoded_text);
    const std::string path = list_of(std::vector<Encoded>(keys.begin(), keys.end()));
    std::vector<Encoded> parts = {path};
    if (!clash.theirs.empty()) parts.push_back(clash.theirs);
    Conflict conflict{.kind = Conflict::Kind::setting, .what = clash.description(), .value = ""};
    gtm::append_base64(*conflict.value, list_of(parts));
    return conflict;
}

/// What both still have, and what either has added.
template <class T>
std::vector<T> joined(const BySide<std::vector<T>>& items, const BySide<std::vector<std::string>>& identities) {
    BySide<std::set<std::string_view>> known;
    for (const MergeSide side : {base, ours, theirs}) known[side] = {identities[side].begin(), identities[side].end()};
    std::vector<T> all;
    for (const MergeSide side : {ours, theirs}) {
        for (size_t k = 0; k < items[side].size(); ++k) {
            const std::string& own = identities[side][k];
            const bool is_new = !known[base].contains(own);
            if (side == ours ? is_new || known[theirs].contains(own) : is_new && !known[ours].contains(own))
                all.push_back(items[side][k]);
        }
    }
    return all;
}

std::vector<Conflict> unsettled_conflicts(const BySide<const Map*>& maps, const NewIds& new_ids) {
    BySide<std::vector<Conflict>> conflicts;
    BySide<std::vector<std::string>> identities;
    for (const MergeSide side : {base, ours, theirs}) {
        conflicts[side] = conflicts_in(maps[side]->header().properties);
        for (Conflict& conflict : conflicts[side]) {
            if (side == theirs) {
                conflict.node = new_ids(conflict.node);
                for (auto* ids : {&conflict.others, &conflict.my_pieces, &conflict.their_pieces})
                    for (NodeId& id : *ids) id = new_ids(id);
            }
            Properties alone;
            set_conflicts(alone, {&conflict, 1});
            identities[side].push_back(alone.begin()->second);
        }
    }
    return joined(conflicts, identities);
}

UnknownKeys merged_bake(const BySide<const Map*>& maps, const NewIds& new_ids, const Map& merged,
                        std::vector<std::string>& notes) {
    const MapHeader &old = maps[base]->header(), &mine = maps[ours]->header(), &other = maps[theirs]->header();
    if (same_bake(mine, other) || same_bake(old, other)) return mine.attachments->light_map;
    const bool both_changed = !same_bake(old, mine);
    const bool keeps_mine = both_changed && !mine.attachments->light_map.empty();
    const MapHeader& kept = keeps_mine ? mine : other;
    const LightMapPtr decoded = both_changed || !new_ids.empty() ? gtm::light_map_of(kept) : nullptr;
    if (!decoded) return kept.attachments->light_map;

    LightMap bake = *decoded;
    if (!keeps_mine) {
        for (Chart& chart : bake.charts) chart.node = new_ids(chart.node);
        for (BakedNode& node : bake.nodes) node.id = new_ids(node.id);
        std::ranges::stable_sort(bake.charts, {}, &Chart::node);
        std::ranges::stable_sort(bake.nodes, {}, &BakedNode::id);
    }
    if (both_changed) {
        bake.scene = 0;  // Which no scene has.
        notes.push_back(fmt::format("both sides changed the bake; {} is kept and marked stale, so bake again",
                                    keeps_mine ? "mine" : "theirs"));
    }
    return gtm::store_bake(merged, bake, {}).header->attachments->light_map;
}

/// Each side's cuts that still hold among the merged brushes.
std::unordered_map<NodeId, Cut> merged_cuts(const BySide<const Map*>& maps, const NewIds& new_ids, Map merged) {
    std::unordered_map<NodeId, Cut> cuts;
    for (const MergeSide side : {ours, theirs}) {
        auto own = std::make_shared<Attachments>();
        for (const auto& [id, cut] : maps[side]->header().attachments->cuts)
            own->cuts[side == theirs ? new_ids(id) : id] = cut;
        merged.apply({.header = std::make_shared<MapHeader>(MapHeader{.attachments = std::move(own)})});
        cuts.merge(gtm::current_cuts(merged));
    }
    return cuts;
}

}  // namespace

bool same_bake(const MapHeader& a, const MapHeader& b) {
    const auto keys_of = [](const MapHeader& header) {
        std::map<std::string_view, Encoded> keys;
        for (const UnknownKey& entry : header.attachments->light_map)
            if (entry.key != "stale") keys[entry.key] = entry.value;
        return keys;
    };
    return a.attachments == b.attachments || keys_of(a) == keys_of(b);
}

std::vector<std::string> unknown_chunks_of(const MapHeader& header) {
    std::vector<std::string> chunks;
    for (const UnknownChunk& chunk : header.attachments->chunks) chunks.push_back(chunk.tag + chunk.stored);
    return chunks;
}

Status merge_headers(const BySide<const Map*>& maps, const NewIds& new_ids, Map& merged,
                     std::vector<Conflict>& conflicts, std::vector<std::string>& notes) {
    BySide<std::string> values;
    BySide<std::vector<UnknownChunk>> chunks;
    BySide<std::vector<std::string>> chunk_bytes;
    for (const MergeSide side : {base, ours, theirs}) {
        MapHeader header = maps[side]->header();
        set_conflicts(header.properties, {});
        if (side == theirs)
            for (auto& [key, value] : std::exchange(header.properties, {}))
                header.properties[renumbered_key(key, new_ids)] = std::move(value);
        if (maps[side]->node_count() > 0) values[side] = encoded(header);
        chunks[side] = header.attachments->chunks;
        chunk_bytes[side] = unknown_chunks_of(header);
    }
    std::vector<Clash> clashes;
    Result<MapHeader> header =
        decoded_header(merged_value({values[base], values[ours], values[theirs]}, ours, clashes));
    if (!header) return header.error();
    for (const Clash& clash : clashes) conflicts.push_back(conflict_over(clash));

    std::vector<Conflict> recorded = unsettled_conflicts(maps, new_ids);
    recorded.insert(recorded.end(), conflicts.begin(), conflicts.end());
    set_conflicts(header->properties, recorded);
    header->attachments = std::make_shared<Attachments>(Attachments{
        merged_bake(maps, new_ids, merged, notes), joined(chunks, chunk_bytes), merged_cuts(maps, new_ids, merged)});
    merged.apply({.header = std::make_shared<MapHeader>(std::move(*header))});
    return {};
}

}  // namespace trowel::versions
