#include "engine/versions/conflicts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/gtm/variant.h"
#include "engine/versions/values.h"

// A conflict is stored as `trowel_conflict_3` = `changed 12 57: what`, and its value as `trowel_conflict_3_theirs`.
// Pieces follow the other ids, as in `changed 12 57 mine 13 14 theirs 55: what`.

namespace trowel {
namespace {

using namespace versions;

constexpr std::string_view conflict_prefix = "trowel_conflict_", value_suffix = "_theirs";
constexpr std::array<std::string_view, 6> conflict_kinds = {"changed",      "moved", "we_deleted",
                                                            "they_deleted", "key",   "setting"};

std::optional<Conflict> parse_conflict(std::string_view text) {
    const size_t colon = text.find(": ");
    const std::vector<std::string_view> words = split(text.substr(0, colon), " ");
    if (words.size() < 2 || std::ranges::count(conflict_kinds, words[0]) == 0) return {};
    Conflict conflict{
        static_cast<Conflict::Kind>(std::ranges::find(conflict_kinds, words[0]) - conflict_kinds.begin())};
    if (colon != text.npos) conflict.what = text.substr(colon + 2);
    std::vector<NodeId>* list = &conflict.others;
    for (size_t k = 1; k < words.size(); ++k) {
        if (words[k] == "mine" || words[k] == "theirs") {
            list = words[k] == "mine" ? &conflict.my_pieces : &conflict.their_pieces;
            continue;
        }
        NodeId& id = k == 1 ? conflict.node : list->emplace_back();
        if (std::from_chars(words[k].data(), words[k].data() + words[k].size(), id).ec != std::errc()) return {};
    }
    if (conflict.kind <= Conflict::Kind::moved && conflict.others.size() != 1) return {};
    return conflict;
}

std::string description_of(const Conflict& conflict, const Map& map, const IdIndex& ids) {
    const auto name_of = [&](NodeRef ref) { return ref == root ? "one that is gone" : display_name(map.node(ref)); };
    const auto quoted = [](const std::string* text) { return shown(text ? encoded_text(*text) : "", 60); };
    switch (conflict.kind) {
        case Conflict::Kind::changed:
            return fmt::format("conflict over {}; theirs is node {}", conflict.what, conflict.others[0]);
        case Conflict::Kind::moved:
            return fmt::format(R"(conflict: mine is in "{}", but they moved it into "{}")",
                               name_of(map.parent(ids.find(conflict.node))), name_of(ids.find(conflict.others[0])));
        case Conflict::Kind::we_deleted: return "conflict: I deleted it, but they changed it";
        case Conflict::Kind::they_deleted: return "conflict: I changed it, but they deleted it";
        case Conflict::Kind::setting: return "conflict over " + conflict.what;
        case Conflict::Kind::key: break;
    }
    const Properties& keys = map.header().properties;
    const auto mine = keys.find(conflict.what);
    return fmt::format("conflict over worldspawn's {} (mine {}, theirs {})", path_to("", conflict.what),
                       quoted(mine == keys.end() ? nullptr : &mine->second),
                       quoted(conflict.value ? &*conflict.value : nullptr));
}

}  // namespace

Layer conflict_layer() {
    return {.name = "Merge conflicts", .color = 0xff606eff, .omit_from_export = true};
}

bool is_conflict_layer(const Node& node) {
    const auto* layer = node.as<Layer>();
    return layer && layer->omit_from_export && layer->name == conflict_layer().name;
}

std::vector<Conflict> conflicts_in(const Properties& worldspawn) {
    std::vector<std::string_view> keys;
    for (auto at = worldspawn.lower_bound(conflict_prefix);
         at != worldspawn.end() && at->first.starts_with(conflict_prefix); ++at)
        if (!at->first.ends_with(value_suffix)) keys.push_back(at->first);
    std::ranges::stable_sort(keys, {}, [](std::string_view key) { return key.size(); });
    std::vector<Conflict> conflicts;
    for (const std::string_view key : keys) {
        std::optional<Conflict> conflict = parse_conflict(property(worldspawn, key));
        if (!conflict) continue;
        if (const auto value = worldspawn.find(std::string(key).append(value_suffix)); value != worldspawn.end())
            conflict->value = value->second;
        conflicts.push_back(std::move(*conflict));
    }
    return conflicts;
}

void set_conflicts(Properties& worldspawn, std::span<const Conflict> conflicts) {
    std::erase_if(worldspawn, [](const auto& entry) { return entry.first.starts_with(conflict_prefix); });
    for (size_t k = 0; k < conflicts.size(); ++k) {
        const Conflict& conflict = conflicts[k];
        const std::string key = fmt::format("{}{}", conflict_prefix, k + 1);
        std::string& text = worldspawn[key];
        text = fmt::format("{} {}", conflict_kinds[static_cast<size_t>(conflict.kind)], conflict.node);
        const auto append = [&](const char* word, const std::vector<NodeId>& ids) {
            if (!ids.empty()) text += fmt::format("{} {}", word, fmt::join(ids, " "));
        };
        append("", conflict.others);
        append(" mine", conflict.my_pieces);
        append(" theirs", conflict.their_pieces);
        if (!conflict.what.empty()) text += ": " + conflict.what;
        if (conflict.value) worldspawn[key + std::string(value_suffix)] = *conflict.value;
    }
}

Status take_their_value(MapHeader& header, const Conflict& conflict) {
    if (conflict.kind == Conflict::Kind::key) {
        conflict.value ? void(header.properties[conflict.what] = *conflict.value)
                       : void(header.properties.erase(conflict.what));
        return {};
    }
    const Error unreadable{"Their value cannot be read from the map."};
    try {
        const std::string text = encoded_text(conflict.value.value_or("")), stored = gtm::VariantReader(text).blob();
        const std::vector<Encoded> parts = elements_of(stored);
        if (parts.empty() || parts.size() > 2 || elements_of(parts[0]).size() > limits::json_depth) return unreadable;
        std::vector<std::string_view> keys;
        for (const Encoded key : elements_of(parts[0])) keys.push_back(text_in(key).value_or(""));
        Result<MapHeader> changed = decoded_header(with_value(encoded(header), keys, parts.size() > 1 ? parts[1] : ""));
        if (!changed) return unreadable;
        changed->attachments = header.attachments;
        header = std::move(*changed);
        return {};
    } catch (const gtm::FormatError&) {
        return unreadable;
    }
}

std::vector<Problem> conflict_problems(const Map& map) {
    const std::vector<Conflict> conflicts = conflicts_in(map.header().properties);
    if (conflicts.empty()) return {};
    const IdIndex ids(map);
    std::vector<Problem> problems;
    for (const Conflict& conflict : conflicts) {
        const NodeRef ref = ids.find(conflict.node);
        const std::string what = description_of(conflict, map, ids);
        problems.push_back(ref != root ? problem_at(map, ref, what)
                           : conflict.node == 0
                               ? Problem{.message = what}
                               : Problem{.message = fmt::format("node {} (deleted): {}", conflict.node, what)});
        problems.back().fault = Fault::conflict;
        problems.back().word = std::to_string(problems.size() - 1);
    }
    return problems;
}

}  // namespace trowel
