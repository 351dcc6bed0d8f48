#include "engine/map/problem.h"

#include <fmt/format.h>

#include <algorithm>

namespace trowel {

Problem problem_at(const Map& map, NodeRef ref, std::string_view what, bool is_error) {
    const Node& node = map.node(ref);
    return {is_error, ref, fmt::format("node {} ({}): {}", node.id, type_name(node), what)};
}

bool has_error(std::span<const Problem> problems) {
    return std::ranges::any_of(problems, &Problem::is_error);
}

}  // namespace trowel
