#pragma once

#include <set>

#include "engine/map/problem.h"
#include "engine/project/project.h"

namespace trowel {

/// Finds the broken links, unknown classes and missing models among the entities that the game gets.
class EntityCheck {
public:
    EntityCheck(const Map& map, const Project& project) : map_(map), project_(project) {}

    /// Call for each entity and scatter set of the map.
    void note(NodeRef ref, std::vector<Problem>& problems);
    /// Call for each instance, with what it brings in.
    void note(NodeRef instance, const Map& content, std::vector<Problem>& problems);
    void report(std::vector<Problem>& problems) const;

private:
    /// `node` is `source`, or one that the instance `source` brings in.
    void note_content(NodeRef source, const Node& node, std::vector<Problem>& problems);

    const Map& map_;
    const Project& project_;
    std::vector<NodeRef> entities_;
    std::set<std::string, std::less<>> names_, models_, prefab_models_;
};

}  // namespace trowel
