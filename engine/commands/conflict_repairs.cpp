#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "engine/commands/repairs.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/versions/values.h"

namespace trowel {
namespace {

/// The map may have been edited since the merge, so nothing that a conflict names is taken to be there.
class Settlement {
public:
    Settlement(const Document& document, Keeping keep) : document_(document), keep_(keep) {}

    Status settle(const Conflict& conflict) {
        Status status = settle_node(conflict);
        if (status) settle_pieces(conflict);
        return status;
    }

    /// Drops the containers that were kept only for the sake of the other choice.
    Edit finish(std::span<const Conflict> open) {
        std::set<NodeId> needed;
        for (const Conflict& conflict : open) {
            needed.insert(conflict.node);
            needed.insert(conflict.others.begin(), conflict.others.end());
        }
        for (const NodeRef layer : children_of(map(), root))
            if (is_conflict_layer(map().node(layer))) left_.push_back(layer);
        for (NodeRef ref : left_) {
            while (map().contains(ref) && !map().has_children(ref) && !needed.contains(map().node(ref).id) &&
                   (map().kind(ref) == NodeKind::group || map().kind(ref) == NodeKind::entity ||
                    is_conflict_layer(map().node(ref))))
                remove(std::exchange(ref, map().parent(ref)));
        }
        if (map().node_count() == 0)
            draft_.apply({.changes = {{map().next_ref(), seal({map().next_id(), Layer{.name = "Default"}}), root}}});
        set_conflicts(header_.properties, open);
        draft_.edit.header = std::make_shared<MapHeader>(std::move(header_));
        return std::move(draft_.edit);
    }

private:
    const Map& map() const { return draft_.map; }

    NodeRef find(NodeId id) const {
        const NodeRef ref = document_.find(id);
        return map().contains(ref) ? ref : root;
    }

    void remove(NodeRef top) {
        Edit edit;
        map().for_each_within(top, [&](NodeRef ref) { edit.changes.push_back({.ref = ref}); });
        std::ranges::reverse(edit.changes);
        draft_.apply(std::move(edit));
    }

    Status move(NodeRef ref, NodeRef parent) {
        if (ref == root || map().parent(ref) == parent) return {};
        const bool can_hold =
            parent != root && (map().kind(parent) == NodeKind::entity ? map().node(ref).polygons() != nullptr
                                                                      : map().kind(parent) <= NodeKind::group);
        if (!can_hold || map().kind(ref) == NodeKind::layer) return Error{"What they moved it into is gone."};
        if (map().is_within(parent, ref)) return Error{"What they moved it into is inside it. Move that out first."};
        if (Status fits = check_depth(map(), {&ref, 1}, depth_of(map(), parent) + 1); !fits) return fits;
        left_.push_back(map().parent(ref));
        draft_.apply({.changes = {{.ref = ref, .node = map().shared(ref), .parent = parent}}});
        return {};
    }

    Status settle_node(const Conflict& conflict) {
        switch (conflict.kind) {
            case Conflict::Kind::changed: return settle_change(conflict);
            case Conflict::Kind::moved:
                left_.push_back(find(conflict.others[0]));
                return keep_ == Keeping::theirs ? move(find(conflict.node), find(conflict.others[0])) : Status();
            case Conflict::Kind::we_deleted: return settle_deletion(conflict, keep_ == Keeping::mine);
            case Conflict::Kind::they_deleted: return settle_deletion(conflict, keep_ == Keeping::theirs);
            case Conflict::Kind::key:
            case Conflict::Kind::setting: break;
        }
        return keep_ == Keeping::theirs ? take_their_value(header_, conflict) : Status();
    }

    /// In the layer of their versions.
    bool is_waiting(NodeRef ref) const {
        return map().parent(ref) != root && is_conflict_layer(map().node(map().parent(ref)));
    }

    NodeRef first_layer() const {
        NodeRef layer = map().first_child(root);
        while (layer != root && is_conflict_layer(map().node(layer))) layer = map().next_sibling(layer);
        return layer;
    }

    void settle_pieces(const Conflict& conflict) {
        const auto drop = [&](NodeRef piece) {
            left_.push_back(map().parent(piece));
            remove(piece);
        };
        for (const NodeId id : conflict.their_pieces) {
            const NodeRef piece = find(id), whole = find(conflict.node);
            if (piece == root || !map().node(piece).polygons()) continue;
            if (keep_ == Keeping::mine) {
                if (conflict.kind != Conflict::Kind::changed || is_waiting(piece)) drop(piece);
            } else if (is_waiting(piece) && (whole != root || first_layer() != root)) {
                draft_.apply(
                    {.changes = {{piece, map().shared(piece), whole != root ? map().parent(whole) : first_layer()}}});
            }
        }
        for (const NodeId id : conflict.my_pieces)
            if (const NodeRef piece = find(id);
                keep_ == Keeping::theirs && piece != root && map().node(piece).polygons())
                drop(piece);
    }

    Status settle_change(const Conflict& conflict) {
        const NodeRef mine = find(conflict.node), copy = find(conflict.others[0]);
        // A copy that was moved out of its layer is wanted beside ours.
        const bool has_copy = copy != root && copy != mine && !map().has_children(copy) &&
                              (mine == root || versions::same_sort(map().kind(mine), map().kind(copy))) &&
                              (map().parent(copy) == root || is_waiting(copy));
        if (!has_copy)
            return keep_ == Keeping::mine ? Status() : Error{"Their version is no longer in its layer. Keep mine."};
        if (keep_ == Keeping::theirs && mine == root && !map().node(copy).hidden) return move(copy, first_layer());
        if (keep_ == Keeping::theirs && mine != root) {
            const Node &old = map().node(mine), &other = map().node(copy);
            Node node{old.id, other.content, old.hidden, old.locked, other.extras};
            if (auto* group = std::get_if<Group>(&node.content); group && conflict.value)
                std::from_chars(conflict.value->data(), conflict.value->data() + conflict.value->size(),
                                group->link_id.emplace());
            draft_.apply({.changes = {{.ref = mine, .node = seal(std::move(node))}}});
        }
        remove(copy);
        return {};
    }

    Status settle_deletion(const Conflict& conflict, bool deletes) {
        const NodeRef ref = find(conflict.node);
        for (size_t k = 0; k + 1 < conflict.others.size(); k += 2) {
            const NodeRef spared = find(conflict.others[k]), parent = find(conflict.others[k + 1]);
            left_.push_back(parent);
            if (!deletes || ref == root || !map().is_within(spared, ref)) continue;
            if ((map().is_within(parent, ref) || !move(spared, parent)) && !move(spared, map().parent(ref)))
                return Error{"It holds objects that both sides kept. Move those out first."};
        }
        if (!deletes || ref == root) return {};
        left_.push_back(map().parent(ref));
        remove(ref);
        return {};
    }

    const Document& document_;
    const Keeping keep_;
    Draft draft_{document_.map()};
    MapHeader header_ = document_.map().header();
    std::vector<NodeRef> left_;  ///< Containers that may be empty now.
};

}  // namespace

Result<Step> settle_step(const Document& document, std::span<const Problem> problems, Keeping keep) {
    const std::vector<Conflict> all = conflicts_in(document.map().header().properties);
    std::vector<size_t> waiting;
    for (const Problem& problem : problems) waiting.push_back(std::stoul(problem.word));
    // In the order of the kinds, so that what moves out of a group does so before the group goes.
    std::ranges::stable_sort(waiting, {}, [&](size_t k) { return all.at(k).kind; });
    Settlement settlement(document, keep);
    std::vector<bool> settled(all.size());
    Status failure;
    const auto settles = [&](size_t k) {
        const Status status = settlement.settle(all[k]);
        if (!status) failure = status;
        return settled[k] = static_cast<bool>(status);
    };
    // One move may have to wait for another.
    while (std::erase_if(waiting, settles) > 0) {
    }
    if (waiting.size() == problems.size()) return failure ? Error{"The map has no merge conflicts."} : failure.error();

    std::vector<Conflict> open;
    for (size_t k = 0; k < all.size(); ++k)
        if (!settled[k]) open.push_back(all[k]);
    // Each linked copy has conflicts of its own.
    return Step{.label = keep == Keeping::mine ? "Keep Mine" : "Keep Theirs",
                .edit = settlement.finish(open),
                .remark = open.empty() ? "No conflicts are left. Save the map, and tell git with git add."
                                       : fmt::format("{} left.", counted(open.size(), "conflict")),
                .follows_links = false};
}

}  // namespace trowel
