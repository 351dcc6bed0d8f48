#include "engine/versions/merge.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/parallel.h"
#include "engine/formats/gtm/light_map.h"
#include "engine/map/links.h"
#include "engine/versions/header_merge.h"
#include "engine/versions/merge_tree.h"
#include "engine/versions/value_merge.h"

namespace trowel {
namespace {

using namespace versions;

/// Gives the nodes of a merged tree their ids and content, and puts them in a map. A node's handle there is the index
/// of its lineage.
class MapMerge {
public:
    explicit MapMerge(const BySide<const Map*>& maps) : tree_(maps), nodes_(tree_.lineages.size()) {}

    Result<Merged> run() {
        choose_ids();
        choose_links();
        parallel_for(nodes_.size() - 1, 512, [&](size_t k) {
            if (tree_.lineages[k + 1].lives) nodes_[k + 1] = merged_node(static_cast<uint32_t>(k + 1));
        });
        for (const auto& [index, pieces] : tree_.pieces) merge_cut(index, pieces);
        Edit edit;
        edit.changes.reserve(nodes_.size());
        if (!place_children(edit, 0, 0))
            return Error{fmt::format("together, the two sides nest groups more than {} levels deep", max_node_depth)};
        result_.map.apply(std::move(edit));
        if (result_.map.node_count() == 0) add({.content = Layer{.name = "Default"}}, root);
        std::vector<Conflict> conflicts = record_conflicts();
        note_unlike_copies();
        note_shared_names();
        if (const Status done = merge_headers(tree_.maps, new_ids_, result_.map, conflicts, result_.notes); !done)
            return done.error();
        result_.conflicts = conflicts.size();
        return std::move(result_);
    }

private:
    const Map& map(MergeSide side) const { return *tree_.maps[side]; }

    void choose_ids() {
        next_id_ = std::max({map(base).next_id(), map(ours).next_id(), map(theirs).next_id()});
        for (uint32_t index = 1; index < nodes_.size(); ++index) {
            if (!tree_.lineages[index].lives || tree_.has(index, ours)) continue;
            const NodeId id = tree_.node(index, theirs).id;
            if (const uint32_t holder = tree_.find(id, ours); holder != 0 && tree_.lineages[holder].lives)
                new_ids_[id] = 0;
        }
        if (new_ids_.empty()) return;
        // Their bake may list nodes that are gone, and must not come to list one id twice.
        if (const LightMapPtr bake = gtm::light_map_of(map(theirs).header()); bake && !bake->nodes.empty())
            next_id_ = std::max(next_id_, std::min(bake->nodes.back().id, NodeId{1} << 61) + 1);
        // In their order, since of two faces in one plane that with the lower id is drawn.
        std::vector<NodeId> taken;
        for (const auto& [id, unused] : new_ids_) taken.push_back(id);
        std::ranges::sort(taken);
        for (const NodeId id : taken) new_ids_[id] = next_id_++;
    }

    /// A new link of theirs joins ours if both sides linked copies to one group, and must otherwise differ from it.
    void choose_links() {
        auto fresh = static_cast<uint64_t>(next_id_);
        const auto is_used = [&](const Map* own) { return own->links().contains(fresh); };
        for (const auto& [link, groups] : map(theirs).links()) {
            if (map(base).links().contains(link)) continue;
            for (const NodeRef group : groups) {
                const uint32_t index = tree_.lineage_of[theirs][group];
                if (!tree_.has(index, ours)) continue;
                const std::optional<uint64_t> mine = tree_.node(index, ours).as<Group>()->link_id;
                if (mine && !map(base).links().contains(*mine)) new_links_.emplace(link, *mine);
            }
            if (new_links_.contains(link) || !map(ours).links().contains(link)) continue;
            while (std::ranges::any_of(tree_.maps, is_used)) ++fresh;
            new_links_[link] = fresh++;
        }
    }

    NodePtr their_node(uint32_t index) const {
        const NodePtr& shared = map(theirs).shared(tree_.lineages[index].refs[theirs]);
        const auto* group = shared->as<Group>();
        const bool is_relinked = group && group->link_id && new_links_.contains(*group->link_id);
        if (!is_relinked && !new_ids_.contains(shared->id) && shared->kind() != NodeKind::scatter) return shared;
        Node node = *shared;
        node.id = new_ids_(node.id);
        if (is_relinked) std::get<Group>(node.content).link_id = new_links_.at(*group->link_id);
        if (auto* scatter = std::get_if<Scatter>(&node.content))
            for (NodeId& target : scatter->targets) target = new_ids_(target);
        return seal(std::move(node));
    }

    MergedNode merged_node(uint32_t index) const {
        const Lineage& own = tree_.lineages[index];
        if (!tree_.has(index, ours)) return {their_node(index)};
        MergedNode merged{map(ours).shared(own.refs[ours])};
        if (!tree_.has(index, theirs)) return merged;
        if (own.edited[theirs]) {
            const NodePtr other = their_node(index);
            if (!own.edited[ours]) {
                merged = {other};
            } else if (!same_content(*merged.mine, *other)) {
                merged = merge_node(tree_.has(index, base) ? &tree_.node(index, base) : nullptr, *merged.mine, *other);
            }
        }
        for (bool Node::* const flag : {&Node::hidden, &Node::locked}) {
            const bool mine = tree_.node(index, ours).*flag;
            const bool is_theirs = tree_.has(index, base) && tree_.node(index, base).*flag == mine;
            const bool value = is_theirs ? tree_.node(index, theirs).*flag : mine;
            if ((*merged.mine).*flag == value) continue;
            Node flagged = *merged.mine;
            flagged.*flag = value;
            merged.mine = seal(std::move(flagged));
        }
        return merged;
    }

    /// The pieces of a cut shape take on the other side's looks, or else stand and fall together.
    void merge_cut(uint32_t index, const BySide<std::vector<uint32_t>>& pieces) {
        if (!tree_.both_edited(index)) return;
        const Node& flags = *nodes_[index].mine;
        const auto version_on = [&](MergeSide side) {
            const Node& own = tree_.node(index, side);
            return seal({flags.id, own.content, flags.hidden, flags.locked, own.extras});
        };
        const BySide<NodePtr> versions = {nullptr, version_on(ours), version_on(theirs)};
        const MergeSide cutter = pieces[ours].empty() ? theirs : ours;
        std::vector<NodePtr> cut = {versions[cutter]};
        for (const uint32_t piece : pieces[cutter]) cut.push_back(nodes_[piece].mine);
        const std::vector<NodePtr> painted = painted_pieces(tree_.node(index, base), cut, *versions[opposite(cutter)]);
        if (painted.empty()) nodes_[index] = {versions[ours], versions[theirs], "how it is cut"};
        for (size_t k = 0; k < painted.size(); ++k) nodes_[k == 0 ? index : pieces[cutter][k - 1]] = {painted[k]};
    }

    Conflict conflict_at(Conflict::Kind kind, uint32_t index) const {
        Conflict conflict{kind, nodes_[index].mine->id};
        if (const auto pieces = tree_.pieces.find(index);
            pieces != tree_.pieces.end() && kind != Conflict::Kind::moved) {
            for (const uint32_t piece : pieces->second[ours]) conflict.my_pieces.push_back(nodes_[piece].mine->id);
            for (const uint32_t piece : pieces->second[theirs]) conflict.their_pieces.push_back(nodes_[piece].mine->id);
        }
        return conflict;
    }

    bool place_children(Edit& edit, uint32_t parent, int depth) const {
        for (const uint32_t index : tree_.children(parent)) {
            edit.changes.push_back({.ref = index, .node = nodes_[index].mine, .parent = parent});
            if (depth > max_node_depth || !place_children(edit, index, depth + 1)) return false;
        }
        return true;
    }

    NodeRef add(Node node, NodeRef parent) {
        const NodeRef ref = std::max(result_.map.next_ref(), static_cast<NodeRef>(nodes_.size()));
        node.id = next_id_++;
        result_.map.apply({.changes = {{.ref = ref, .node = seal(std::move(node)), .parent = parent}}});
        return ref;
    }

    std::vector<Conflict> record_conflicts() {
        std::vector<Conflict> conflicts;
        const Map& merged = result_.map;
        NodeRef layer = merged.first_child(root);
        while (layer != root && !is_conflict_layer(merged.node(layer))) layer = merged.next_sibling(layer);
        for (uint32_t index = 1; index < nodes_.size(); ++index) {
            if (!nodes_[index].theirs) continue;
            Conflict conflict = conflict_at(Conflict::Kind::changed, index);
            conflict.what = nodes_[index].what;
            Node copy = *nodes_[index].theirs;
            // Without their content, which is with our version, these would only be in the way.
            const bool is_layer = copy.kind() == NodeKind::layer;
            copy.hidden = is_layer || (merged.contains(index) && merged.has_children(index));
            copy.locked = false;
            if (auto* group = std::get_if<Group>(&copy.content); group && group->link_id)
                conflict.value = std::to_string(*std::exchange(group->link_id, std::nullopt));
            if (layer == root && !is_layer) layer = add({.content = conflict_layer()}, root);
            conflict.others = {merged.node(add(std::move(copy), is_layer ? root : layer)).id};
            if (!conflict.their_pieces.empty())
                for (const uint32_t piece : tree_.pieces.at(index)[theirs])
                    result_.map.apply({.changes = {{.ref = piece, .node = nodes_[piece].mine, .parent = layer}}});
            conflicts.push_back(std::move(conflict));
        }
        for (const auto& [kind, index, others] : tree_.conflicts) {
            conflicts.push_back(conflict_at(kind, index));
            for (const uint32_t other : others)
                conflicts.back().others.push_back(other == 0 ? 0 : nodes_[other].mine->id);
        }
        return conflicts;
    }

    /// As when one side edits a linked group and the other makes a new copy of it.
    void note_unlike_copies() {
        const auto is_unlike = [](const Map& own, uint64_t link) {
            const auto copies = own.links().find(link);
            return copies != own.links().end() && std::ranges::any_of(copies->second, [&](NodeRef copy) {
                       return copy != copies->second[0] && !are_alike(own, copies->second[0], copy);
                   });
        };
        for (const auto& [link, copies] : result_.map.links())
            if (is_unlike(result_.map, link) && !is_unlike(map(ours), link) && !is_unlike(map(theirs), link))
                result_.notes.push_back(
                    problem_at(result_.map, copies[0], "its linked copies differ, as each side changed some").message);
    }

    /// Both sides get the same "next free name" for a copied entity, which would wire their work to ours.
    void note_shared_names() {
        std::map<std::string_view, BySide<bool>> sides_with;
        for (uint32_t index = 1; index < nodes_.size(); ++index) {
            const auto name_on = [&](MergeSide side) {
                const NodeRef ref = tree_.lineages[index].refs[side];
                const bool is_entity = ref != root && map(side).kind(ref) == NodeKind::entity;
                return is_entity ? property(map(side).node(ref).as<Entity>()->properties, "targetname") : "";
            };
            for (const MergeSide side : {base, ours, theirs})
                if (const std::string_view name = name_on(side); !name.empty())
                    sides_with[name][name_on(ours) == name_on(theirs) ? base : side] = true;
        }
        for (const auto& [name, has] : sides_with)
            if (has[ours] && has[theirs] && !has[base])
                result_.notes.push_back(fmt::format(
                    "each side named an entity {}, so outputs aimed at one now reach both", shown(encoded_text(name))));
    }

    const MergeTree tree_;
    std::vector<MergedNode> nodes_;  ///< By lineage.
    NewIds new_ids_;
    std::map<uint64_t, uint64_t> new_links_;
    NodeId next_id_ = 1;
    Merged result_;
};

}  // namespace

Result<Merged> merge_maps(const Map& original, const Map& mine, const Map& other) {
    return MapMerge({&original, &mine, &other}).run();
}

}  // namespace trowel
