#include "engine/commands/node_search.h"

#include <algorithm>

#include "engine/core/text.h"

namespace trowel {

NodeSearch::NodeSearch(std::string_view query) {
    for (const std::string_view word : split(query, " ")) words_.push_back({fold_case(word)});
}

bool NodeSearch::matches(const Node& node) {
    return std::ranges::all_of(words_, [&](Word& word) { return word.matches(node); });
}

bool NodeSearch::Word::is_in(Name name) {
    const auto [entry, is_new] = known.try_emplace(name);
    if (is_new) entry->second = matches_search(name.str(), text);
    return entry->second;
}

bool NodeSearch::Word::matches(const Node& node) {
    const auto* entity = node.as<Entity>();
    if (const size_t equals = text.find('='); entity && equals != std::string::npos) {
        return std::ranges::any_of(entity->properties, [&](const auto& entry) {
            return fold_case(entry.first) == text.substr(0, equals) &&
                   matches_search(entry.second, text.substr(equals + 1));
        });
    }
    bool found =
        is_in(Name(display_name(node))) || is_in(Name(type_name(node))) || (entity && is_in(entity->classname));
    if (!found) for_each_material(node, [&](Name material) { found = found || is_in(material); });
    return found;
}

}  // namespace trowel
