#include "engine/commands/scatter_targets.h"

#include <unordered_set>

namespace trowel {

void pass_on_targets(const Map& map, std::span<const Succession> successions, Edit& edit) {
    if (successions.empty()) return;
    std::optional<Map> after;
    for (const NodeRef set : map.scatter_sets()) {
        const std::vector<NodeId>& old = map.node(set).as<Scatter>()->targets;
        std::unordered_set<NodeId> targeted(old.begin(), old.end()), gone;
        const auto target_around = [&](const Map& version, NodeRef ref) {
            while (ref != root && !targeted.contains(version.node(ref).id)) ref = version.parent(ref);
            return ref;
        };
        std::vector<Succession> passed;
        for (const auto& [from, heir] : successions)
            if (const NodeRef target = target_around(map, from); target != root) passed.push_back({target, heir});
        if (passed.empty()) continue;
        if (!after) after.emplace(map).apply(edit);

        std::vector<NodeId> targets = old;
        for (const auto& [from, heir] : passed) {
            if (!after->contains(from)) gone.insert(map.node(from).id);
            if (target_around(*after, heir) == root) targeted.insert(targets.emplace_back(after->node(heir).id));
        }
        std::erase_if(targets, [&](NodeId id) { return gone.contains(id); });
        if (targets == old) continue;
        Node node = after->node(set);
        std::get<Scatter>(node.content).targets = std::move(targets);
        edit.changes.push_back({.ref = set, .node = seal(std::move(node))});
    }
}

void pass_on_targets(const Map& map, std::span<const NodeRef> merged, Edit& edit) {
    std::vector<Succession> successions;
    for (const NodeRef ref : merged.subspan(1)) successions.push_back({ref, merged[0]});
    pass_on_targets(map, successions, edit);
}

}  // namespace trowel
