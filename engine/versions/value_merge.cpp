#include "engine/versions/value_merge.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/formats/gtm/variant.h"

namespace trowel::versions {
namespace {

enum class Rule {
    by_key,    ///< For a dictionary. Anything else is taken whole.
    whole,     ///< Its parts mean nothing apart.
    quiet,     ///< Whole, and too slight for a conflict.
    by_index,  ///< A list whose length stays.
    as_set,    ///< A list that is added to and taken from.
    grid,      ///< Bytes, in cells of `blank`'s size.
};

struct KeyRule {
    std::string_view pattern;  ///< A path without its indices.
    Rule rule;
    std::string_view blank;  ///< What each element is when the key is absent.
};

using namespace std::string_view_literals;

constexpr std::string_view encoded_zero = "\3\0\1\0\0\0\0\0\0\0\0\0"sv;

constexpr KeyRule key_rules[] = {
    {"faces", Rule::by_index},
    {"faces.disp.heights", Rule::by_index},
    {"faces.disp.alphas", Rule::by_index, encoded_zero},
    {"layers", Rule::by_index},
    {"items", Rule::by_index},
    {"heights", Rule::grid, "\0\0\0\0"sv},
    {"splat", Rule::grid, "\xff\0\0\0"sv},
    {"holes", Rule::grid, "\0"sv},
    {"outputs", Rule::as_set},
    {"targets", Rule::as_set},
    {"instances", Rule::as_set},
    {"graph", Rule::quiet},
    {"format", Rule::quiet},
    {"editor.graph_frames", Rule::as_set},
    {"editor.cordon", Rule::quiet},
    {"editor.bake", Rule::quiet},
};

/// The side whose value stands, unless both changed it.
std::optional<MergeSide> plain_winner(const BySide<Encoded>& values) {
    if (values[ours] == values[theirs] || values[base] == values[theirs]) return ours;
    return values[base] == values[ours] ? std::optional(theirs) : std::nullopt;
}

/// The lists with what either side added, and without what either removed. Nothing if both removed the same element and
/// something may have taken its place, since that is two edits of one thing.
std::optional<std::vector<Encoded>> merged_elements(const BySide<std::vector<Encoded>>& lists) {
    // Each element gets a number, and so does each repeat of it.
    struct Repeats {
        std::vector<uint32_t> numbers;
        BySide<size_t> seen{};
    };
    std::unordered_map<Encoded, Repeats> repeats;
    std::vector<std::pair<Encoded, BySide<bool>>> numbered;
    BySide<std::vector<uint32_t>> numbers;
    for (const MergeSide side : {base, ours, theirs}) {
        for (const Encoded element : lists[side]) {
            Repeats& own = repeats[element];
            if (own.seen[side] == own.numbers.size()) {
                own.numbers.push_back(static_cast<uint32_t>(numbered.size()));
                numbered.emplace_back(element, BySide<bool>{});
            }
            numbers[side].push_back(own.numbers[own.seen[side]++]);
            numbered[numbers[side].back()].second[side] = true;
        }
    }
    bool both_removed = false, one_added = false;
    for (const auto& [element, is_in] : numbered) {
        both_removed |= !is_in[ours] && !is_in[theirs];
        one_added |= !is_in[base] && is_in[ours] != is_in[theirs];
    }
    if (both_removed && one_added) return {};
    std::vector<Encoded> merged;
    for (const uint32_t number : merged_order(numbers))
        if (const auto& [element, is_in] = numbered[number]; !is_in[base] || (is_in[ours] && is_in[theirs]))
            merged.push_back(element);
    return merged;
}

/// Whether both sides still have a displacement, and all that have it have as many points, which then correspond.
bool are_aligned_displacements(const BySide<Encoded>& values) {
    const std::vector<Member> members = members_of(values);
    const auto power = std::ranges::find(members, "power", &Member::key);
    return power != members.end() && power->values[ours] == power->values[theirs] &&
           (values[base].empty() || power->values[base] == power->values[ours]);
}

struct ValueMerger {
    MergeSide winner;
    std::vector<Clash>& clashes;
    std::vector<std::string> keys;

    std::string merge(const BySide<Encoded>& values, const std::string& path, const std::string& pattern,
                      bool is_element = false) {
        if (const std::optional<MergeSide> side = plain_winner(values)) return std::string(values[*side]);
        const KeyRule* listed = std::ranges::find(key_rules, pattern, &KeyRule::pattern);
        KeyRule rule = is_element || listed == std::end(key_rules) ? KeyRule{} : *listed;
        if (pattern.starts_with("editor.cameras.")) rule.rule = Rule::quiet;
        if (pattern == "faces.disp" && !are_aligned_displacements(values)) rule.rule = Rule::whole;

        std::optional<std::string> merged;
        switch (rule.rule) {
            case Rule::by_key: merged = by_key(values, path, pattern); break;
            case Rule::quiet: merged = values[winner]; break;
            case Rule::by_index:
            case Rule::as_set: merged = as_list(values, path, rule); break;
            case Rule::grid: merged = as_grid(values, path, rule.blank); break;
            case Rule::whole: break;
        }
        if (merged) return *merged;
        clashes.push_back({path, keys, std::string(values[ours]), std::string(values[theirs])});
        return std::string(values[winner]);
    }

    std::optional<std::string> by_key(const BySide<Encoded>& values, const std::string& path,
                                      const std::string& pattern) {
        if (!std::ranges::all_of(values, [](Encoded value) { return value.empty() || is_dictionary(value); }))
            return {};
        gtm::VariantWriter out;
        bool is_there = !values[ours].empty() && !values[theirs].empty();
        {
            gtm::DictionaryWriter written(out);
            for (const auto& [key, own] : members_of(values)) {
                keys.emplace_back(key);
                const std::string value = merge(own, path_to(path, key), path_to(pattern, key));
                keys.pop_back();
                if (!value.empty()) written[key].raw(value);
                is_there |= !value.empty();
            }
        }
        return std::string(is_there ? out.view() : "");
    }

    std::optional<std::string> as_list(const BySide<Encoded>& values, const std::string& path, const KeyRule& rule) {
        const BySide<std::string> plain = {unpacked(values[base]), unpacked(values[ours]), unpacked(values[theirs])};
        BySide<std::vector<Encoded>> lists;
        for (const MergeSide side : {base, ours, theirs}) {
            if (!plain[side].empty() && !is_list(plain[side])) return {};
            lists[side] = elements_of(plain[side]);
        }
        if (rule.rule == Rule::as_set) {
            const std::optional<std::vector<Encoded>> elements = merged_elements(lists);
            return elements ? std::optional(list_of(*elements)) : std::nullopt;
        }
        const size_t size = std::max(lists[ours].size(), lists[theirs].size());
        for (std::vector<Encoded>& list : lists) {
            if (list.empty() && !rule.blank.empty()) list.assign(size, rule.blank);
            // One side may have added to the end.
            if (list.size() < lists[base].size() || list.empty()) return {};
        }
        std::vector<std::string> elements(size);
        const size_t known = clashes.size();
        for (size_t k = 0; k < size; ++k) {
            BySide<Encoded> own;
            for (const MergeSide side : {base, ours, theirs}) own[side] = k < lists[side].size() ? lists[side][k] : "";
            elements[k] = merge(own, fmt::format("{}[{}]", path, k), std::string(rule.pattern), true);
        }
        if (clashes.size() > known && !is_dictionary(elements[0])) {
            clashes.resize(known);
            clashes.push_back({path, keys});
        }
        return list_of(std::vector<Encoded>(elements.begin(), elements.end()));
    }

    std::optional<std::string> as_grid(const BySide<Encoded>& values, const std::string& path, std::string_view blank) {
        BySide<std::string_view> grids;
        for (const MergeSide side : {base, ours, theirs}) {
            if (!values[side].empty() && !bytes_in(values[side])) return {};
            grids[side] = bytes_in(values[side]).value_or("");
        }
        std::string merged(std::max(grids[ours].size(), grids[theirs].size()), 0);
        for (const std::string_view grid : grids)
            if ((!grid.empty() && grid.size() != merged.size()) || merged.size() % blank.size() != 0) return {};
        bool has_clash = false;
        for (size_t at = 0; at < merged.size(); at += blank.size()) {
            BySide<Encoded> cells;
            for (const MergeSide side : {base, ours, theirs})
                cells[side] = grids[side].empty() ? blank : grids[side].substr(at, blank.size());
            const std::optional<MergeSide> side = plain_winner(cells);
            has_clash |= !side;
            cells[side.value_or(winner)].copy(&merged[at], blank.size());
        }
        if (has_clash) clashes.push_back({path, keys});
        gtm::VariantWriter out;
        out.bytes(merged);
        return std::string(out.view());
    }
};

}  // namespace

std::string Clash::description() const {
    constexpr size_t longest = 60;
    if (mine == theirs) return path;
    constexpr std::string_view usual = "properties.";
    return fmt::format("{} (mine {}, theirs {})", path.substr(path.starts_with(usual) ? usual.size() : 0),
                       shown(mine, longest), shown(theirs, longest));
}

std::string merged_value(const BySide<Encoded>& values, MergeSide winner, std::vector<Clash>& clashes) {
    return ValueMerger{winner, clashes}.merge(values, "", "");
}

}  // namespace trowel::versions
