#pragma once

#include <bitset>

#include "engine/document/document.h"

namespace trowel {

enum class TextField { name, classname, key, value, material };
constexpr std::array<const char*, 5> text_field_names = {"names", "classes", "keys", "values", "materials"};

struct TextQuery {
    std::string text;
    std::bitset<text_field_names.size()> fields = 0b11111;  ///< By TextField. Values include an entity's outputs.
    bool whole = false;                                     ///< It has to be all of the text, not only a part.
    bool match_case = false;
    bool in_selection = false;

    bool operator==(const TextQuery&) const = default;
};

struct TextMatch {
    NodeRef node;
    TextField field;
    std::string text;  ///< For a key or value, as `key = value`.
};

/// In the order of the map's nodes, hidden and locked ones included. A material counts once a node.
std::vector<TextMatch> find_text(const Map& map, const Selection& selection, const TextQuery& query);

/// Passes over locked nodes, and over a replacement that would leave a blank name or take the place of another key.
/// With `only`, it changes that node alone.
Result<Step> replace_text_step(const Map& map, const Selection& selection, const TextQuery& query,
                               const std::string& replacement, NodeRef only = root);

}  // namespace trowel
