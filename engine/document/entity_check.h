#pragma once

#include <set>

#include "engine/map/problem.h"
#include "engine/project/project.h"

namespace trowel {

/// Finds the broken links and unknown classes among the entities that the game gets.
class EntityCheck {
public:
    EntityCheck(const Map& map, const Project& project) : map_(map), project_(project) {}

    /// Call for each entity of the map.
    void note(NodeRef entity);
    /// Call for each instance, with what it brings in.
    void note(NodeRef instance, const Map& content);
    void report(std::vector<Problem>& problems) const;

private:
    const Map& map_;
    const Project& project_;
    std::vector<NodeRef> entities_;
    std::set<std::string, std::less<>> names_;
};

}  // namespace trowel
