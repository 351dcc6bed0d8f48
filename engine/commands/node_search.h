#pragma once

#include <unordered_map>

#include "engine/map/node.h"

namespace trowel {

/// Finds nodes in which every word of a query is part of the name, class, type or a material, in any letter case.
/// A word such as `speed=2` or `target=` looks at an entity's keys.
class NodeSearch {
public:
    explicit NodeSearch(std::string_view query);

    bool matches(const Node& node);

private:
    struct Word {
        std::string text;
        std::unordered_map<Name, bool> known;  ///< A large map has few distinct names.

        bool is_in(Name name);
        bool matches(const Node& node);
    };

    std::vector<Word> words_;
};

}  // namespace trowel
