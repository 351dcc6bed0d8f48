#include "engine/map/edit_builder.h"

#include <algorithm>

#include "engine/core/long_work.h"
#include "engine/core/parallel.h"
#include "engine/map/turning.h"

namespace trowel {
namespace {

constexpr size_t nodes_per_task = 256;

bool has_link(const Map& map, NodeRef ref) {
    return map.kind(ref) == NodeKind::group && map.node(ref).as<Group>()->link_id;
}

void replace_all(Edit& edit, std::span<const NodeRef> refs, const auto& make) {
    const size_t start = edit.changes.size();
    edit.changes.resize(start + refs.size());
    parallel_for(refs.size(), nodes_per_task,
                 [&](size_t k) { edit.changes[start + k] = {.ref = refs[k], .node = seal(make(refs[k]))}; });
}

}  // namespace

bool has_place(const Map& map, NodeRef ref) {
    return map.kind(ref) != NodeKind::entity || !map.has_children(ref);
}

NodeRef EditBuilder::add(Node node, NodeRef parent) {
    checkpoint();
    node.id = next_id_++;
    edit_.changes.push_back({.ref = next_ref_, .node = seal(std::move(node)), .parent = parent});
    return next_ref_++;
}

void EditBuilder::replace(NodeRef ref, Node node) {
    checkpoint();
    edit_.changes.push_back({.ref = ref, .node = seal(std::move(node))});
}

void EditBuilder::reparent(NodeRef ref, NodeRef parent, NodeRef before) {
    edit_.changes.push_back({.ref = ref, .node = map_.shared(ref), .parent = parent, .before = before});
}

void EditBuilder::remove(std::span<const NodeRef> refs) {
    std::unordered_map<NodeRef, size_t> children_left;
    for (NodeRef ref : refs) {
        const size_t start = edit_.changes.size();
        map_.for_each_within(ref, [&](NodeRef inner) { remove_emptied(inner); });
        std::reverse(edit_.changes.begin() + static_cast<ptrdiff_t>(start), edit_.changes.end());
        while ((ref = map_.parent(ref)) != root && map_.kind(ref) != NodeKind::layer) {
            const auto [left, is_new] = children_left.try_emplace(ref, 0);
            if (is_new)
                for (NodeRef child = map_.first_child(ref); child != root; child = map_.next_sibling(child))
                    ++left->second;
            if (--left->second > 0) break;
            remove_emptied(ref);
        }
    }
}

void EditBuilder::replace_each(std::span<const NodeRef> refs, const std::function<Node(const Node&)>& change) {
    replace_all(edit_, refs, [&](NodeRef ref) { return change(map_.node(ref)); });
}

void EditBuilder::transform(std::span<const NodeRef> tops, const Transform& transform, Alignment alignment) {
    std::vector<NodeRef> refs, linked;
    for (const NodeRef top : tops) {
        map_.for_each_within(top, [&](NodeRef ref) {
            const bool goes_locked = alignment != Alignment::locked && !map_.linked_copies(ref).empty();
            if (has_place(map_, ref) || !transform.only_moves()) (goes_locked ? linked : refs).push_back(ref);
            return !goes_locked;
        });
    }
    if (!linked.empty()) this->transform(linked, transform, Alignment::locked);
    replace_all(edit_, refs, [&](NodeRef ref) { return transformed_whole(map_, ref, transform, alignment); });
}

std::vector<NodeRef> EditBuilder::copy(const Map& source, std::span<const NodeRef> tops, const Transform& transform,
                                       Alignment alignment, const std::function<NodeRef(NodeRef)>& parent_for) {
    struct Job {
        NodeRef original;
        size_t change;
        NodeId id;
        Alignment alignment;
    };
    std::vector<Job> jobs;
    std::vector<NodeRef> copies;
    bool has_scatter = false;
    const auto plan = [&](const auto& self, NodeRef original, NodeRef parent, Alignment own) -> NodeRef {
        if (has_link(source, original)) own = Alignment::locked;
        const NodeRef ref = next_ref_++;
        jobs.push_back({original, edit_.changes.size(), next_id_++, own});
        edit_.changes.push_back({.ref = ref, .parent = parent});
        has_scatter |= source.kind(original) == NodeKind::scatter;
        for (NodeRef child = source.first_child(original); child != root; child = source.next_sibling(child))
            self(self, child, ref, own);
        return ref;
    };
    copies.reserve(tops.size());
    for (const NodeRef top : tops) copies.push_back(plan(plan, top, parent_for(top), alignment));

    std::unordered_map<NodeId, NodeId> new_ids;
    if (has_scatter)
        for (const Job& job : jobs) new_ids[source.node(job.original).id] = job.id;
    const bool stays = transform.only_moves() && transform.translation == Vec3(0);
    parallel_for(jobs.size(), nodes_per_task, [&](size_t k) {
        // Not even by zero, which would turn -0 into 0.
        Node node = stays ? source.node(jobs[k].original)
                          : transformed_whole(source, jobs[k].original, transform, jobs[k].alignment);
        // The last of its copies counts as a plain group, whose duplicate is not linked to it.
        if (&source == &map_ && has_link(source, jobs[k].original) && source.linked_copies(jobs[k].original).empty())
            std::get<Group>(node.content).link_id.reset();
        node.id = jobs[k].id;
        if (node.extras && node.extras->graph) {
            auto extras = std::make_shared<NodeExtras>(*node.extras);
            *extras->graph += 40.0f;
            node.extras = std::move(extras);
        }
        if (auto* scatter = std::get_if<Scatter>(&node.content))
            for (NodeId& target : scatter->targets)
                if (const auto found = new_ids.find(target); found != new_ids.end()) target = found->second;
        edit_.changes[jobs[k].change].node = seal(std::move(node));
    });
    return copies;
}

}  // namespace trowel
