#include "engine/document/link_follower.h"

#include <algorithm>
#include <unordered_set>

#include "engine/core/parallel.h"
#include "engine/map/links.h"
#include "engine/map/node_parts.h"

namespace trowel {
namespace {

using Refs = std::vector<NodeRef>;

bool reshapes(const Change& change) {
    return !change.node || change.parent != Change::stays;
}

std::optional<uint64_t> link_of(const Map& map, NodeRef ref) {
    if (!map.contains(ref) || map.kind(ref) != NodeKind::group) return {};
    return map.node(ref).as<Group>()->link_id;
}

bool touches_links(const Map& map, const Edit& edit) {
    const auto is_in_link = [&](NodeRef ref) {
        return map.contains(ref) && (!map.linked_copies(ref).empty() || linked_group_around(map, ref) != root);
    };
    return std::ranges::any_of(edit.changes, [&](const Change& change) {
        if (is_in_link(change.ref) || is_in_link(change.parent)) return true;
        const Group* added = change.node && !map.contains(change.ref) ? change.node->as<Group>() : nullptr;
        return added && added->link_id;
    });
}

std::string name_in(const Map& map, NodeRef ref) {
    const bool is_entity = map.contains(ref) && map.kind(ref) == NodeKind::entity;
    return is_entity ? std::string(name_of(*map.node(ref).as<Entity>())) : "";
}

std::optional<std::string_view> value_of(const Entity& entity, const std::string& key) {
    return entity.properties.contains(key) ? std::optional(property(entity.properties, key)) : std::nullopt;
}

/// A direction that was turned in two steps is rounded differently from one turned at once.
bool has_same_value(const Entity& a, const Entity& b, const std::string& key) {
    return value_of(a, key) == value_of(b, key) ||
           welded(key_vector(a.properties, key, Vec3(infinity)), key_vector(b.properties, key, Vec3(-infinity)));
}

/// Gives `next` whatever the copy `own` had differently from `base`, which is what `next` was before the edit.
void keep_overrides(Entity& next, const Entity& base, const Entity& own) {
    for (const auto& [key, value] : own.properties)
        if (!has_same_value(base, own, key)) next.properties[key] = value;
    for (const auto& [key, value] : base.properties)
        if (!own.properties.contains(key)) next.properties.erase(key);
    if (own.outputs != base.outputs) next.outputs = own.outputs;
}

bool look_alike(const Face& a, const Face& b) {
    return a.material == b.material && a.uv == b.uv && a.extras == b.extras;
}

/// Whether both are brushes or meshes that differ at most in how their faces look.
bool same_corners(const Node& a, const Node& b) {
    const Polygons *own = a.polygons(), *other = b.polygons();
    return own && other && own->vertices == other->vertices && own->indices == other->indices &&
           own->faces.size() == other->faces.size();
}

}  // namespace

/// The work on one step.
class LinkFollower::Follow {
public:
    Follow(LinkFollower& links, Step& step) : links_(links), step_(step), before_(links.map_) {}

    void run() {
        for (const Change& change : step_.edit.changes) {
            next_ref_ = std::max(next_ref_, change.ref + 1);
            if (change.node) next_id_ = std::max(next_id_, change.node->id + 1);
        }
        try_edit();
        settle_arrivals();
        find_sources();
        if (drop_rivals()) {
            try_edit();
            find_sources();
        }
        pool_faces();
        after_ = result_;
        std::map<uint64_t, int> reshapers;
        for (const Source& source : sources_) reshapers[*link_of(before_, source.group)] += source.reshapes;
        for (const Source& source : sources_) spread(source, reshapers[*link_of(before_, source.group)] > 1);
    }

private:
    /// A linked group in which the step does something.
    struct Source {
        NodeRef group;
        Refs nodes;
        bool reshapes = false;
    };
    /// One thing to do in each copy, in terms of the source's nodes.
    struct Task {
        enum Kind { add, change, remove } kind;
        NodeRef node;
        NodeRef parent = Change::stays, before = root;
    };

    void try_edit() {
        result_ = before_;
        result_.apply(step_.edit);
    }

    void append(std::vector<Change> changes) {
        std::ranges::copy(changes, std::back_inserter(step_.edit.changes));
        result_.apply({std::move(changes)});
    }

    void remark(const char* text) {
        if (step_.remark.find(text) == std::string::npos)
            step_.remark += (step_.remark.empty() ? "" : " ") + std::string(text);
    }

    void relink(NodeRef group, std::optional<uint64_t> link) {
        append({{.ref = group, .node = seal(relinked(result_.node(group), link))}});
    }

    /// A group can come from the clipboard or another file with a link that means something else here, and can be put
    /// inside one of its own copies. Neither may stay linked.
    void settle_arrivals() {
        Refs placed;
        for (const Change& change : step_.edit.changes)
            if (change.parent != Change::stays && result_.contains(change.ref) &&
                result_.kind(change.ref) == NodeKind::group)
                placed.push_back(change.ref);
        std::map<uint64_t, Refs> models;  // By the link that they came with: one group of each form.
        for (const NodeRef group : placed) {
            const std::optional<uint64_t> link = link_of(result_, group);
            if (!link || before_.contains(group)) continue;
            Refs& known = models[*link];
            if (known.empty()) known = {result_.links().at(*link).front()};
            const auto like = std::ranges::find_if(
                known, [&](NodeRef model) { return model == group || are_alike(result_, model, group); });
            if (like == known.end()) {
                relink(group, unused_link(result_));
                known.push_back(group);
            } else if (link_of(result_, *like) != link) {
                relink(group, link_of(result_, *like));
            }
        }
        for (const NodeRef top : placed) unlink_loops(top);
    }

    void unlink_loops(NodeRef top) {
        std::unordered_set<uint64_t> around;
        for (NodeRef ref = result_.parent(top); ref != root; ref = result_.parent(ref))
            if (const auto link = link_of(result_, ref)) around.insert(*link);
        if (around.empty()) return;
        Refs inside_themselves;
        result_.for_each_within(top, [&](NodeRef ref) {
            if (const auto link = link_of(result_, ref); link && around.contains(*link))
                inside_themselves.push_back(ref);
        });
        for (NodeRef ref : inside_themselves) {
            for (; ref != result_.parent(top); ref = result_.parent(ref))
                if (link_of(result_, ref)) relink(ref, std::nullopt);
            remark("A linked group cannot hold a copy of itself, so that copy was unlinked.");
        }
    }

    /// The innermost linked group around `ref` in `map` that the step leaves where it is. What happens inside one that
    /// is moved, made or dissolved as a whole is the business of the group around that.
    NodeRef owner(const Map& map, NodeRef ref) const {
        if (!map.contains(ref)) return root;
        while ((ref = map.parent(ref)) != root) {
            const std::optional<uint64_t> link = link_of(before_, ref);
            if (link && link == link_of(result_, ref) && !before_.linked_copies(ref).empty() &&
                before_.node(ref).as<Group>()->transform == result_.node(ref).as<Group>()->transform)
                break;
        }
        return ref;
    }

    void find_sources() {
        sources_.clear();
        moved_.clear();
        std::unordered_map<NodeRef, size_t> index;
        std::unordered_set<NodeRef> seen;
        for (const Change& change : step_.edit.changes) {
            const NodeRef from = owner(before_, change.ref), to = owner(result_, change.ref);
            if (from == root && to == root) continue;
            const bool is_first = seen.insert(change.ref).second;
            if (reshapes(change)) moved_.insert(change.ref);
            for (const NodeRef group : {from, to == from ? root : to}) {
                if (group == root) continue;
                const auto [entry, is_new] = index.try_emplace(group, sources_.size());
                if (is_new) sources_.push_back({group});
                if (is_first) sources_[entry->second].nodes.push_back(change.ref);
                sources_[entry->second].reshapes |= reshapes(change);
            }
        }
    }

    /// Where a step takes the same node apart in several copies, as a cut across them does, only the first counts.
    /// Returns whether changes were dropped.
    bool drop_rivals() {
        if (std::ranges::none_of(sources_, &Source::reshapes) || sources_.size() < 2) return false;
        std::unordered_map<NodeRef, bool> claims;  // By `in_first_copy`: whether it is taken apart.
        std::unordered_set<NodeRef> dropped;
        for (const Source& source : sources_) {
            std::vector<std::pair<NodeRef, bool>> wanted;
            bool clashes = false, adds = false, self_contained = true;
            for (const NodeRef ref : source.nodes) {
                adds |= !before_.contains(ref);
                if (!before_.contains(ref)) continue;
                self_contained &= !result_.contains(ref) || owner(before_, ref) == owner(result_, ref);
                const NodeRef first = in_first_copy(ref, source.group);
                if (first == root) continue;
                // A cut may keep the node for one piece, and add the others.
                const bool taken_apart = moved_.contains(ref) || (source.reshapes && before_.node(ref).polygons() &&
                                                                  !same_corners(before_.node(ref), result_.node(ref)));
                wanted.emplace_back(first, taken_apart);
                clashes |= claims.contains(first) && (claims[first] || taken_apart);
            }
            if (clashes && self_contained) {
                dropped.insert(source.nodes.begin(), source.nodes.end());
                if (adds) remark(rivalry);
            } else {
                claims.insert(wanted.begin(), wanted.end());
            }
        }
        return std::erase_if(step_.edit.changes, [&](const Change& change) { return dropped.contains(change.ref); }) >
               0;
    }

    /// Where a step changes the same node in several copies, the first leads. It takes over the faces that only the
    /// others have retextured, so that a selection of faces across copies loses none.
    void pool_faces() {
        if (sources_.size() < 2) return;
        std::unordered_map<NodeRef, std::pair<NodeRef, NodeRef>> leaders;  // By `in_first_copy`, with their groups.
        for (const Source& source : sources_) {
            for (const NodeRef ref : source.nodes) {
                if (moved_.contains(ref)) continue;
                const NodeRef first = in_first_copy(ref, source.group);
                const auto [leader, group] = leaders.try_emplace(first, ref, source.group).first->second;
                const std::optional<Transform> carry = carrying(result_.node(source.group), result_.node(group));
                if (first == root || leader == ref || !carry) continue;
                if (!is_counterpart(result_.node(ref), *carry, result_.node(leader))) {
                    remark(rivalry);
                } else if (same_corners(before_.node(ref), result_.node(ref)) &&
                           same_corners(before_.node(leader), result_.node(leader))) {
                    take_faces(leader, ref, *carry);
                }
            }
        }
    }

    void take_faces(NodeRef leader, NodeRef from, const Transform& carry) {
        const auto face = [](const Map& map, NodeRef ref, size_t k) -> const Face& {
            return map.node(ref).polygons()->faces[k];
        };
        std::vector<size_t> taken;
        for (size_t k = 0; k < result_.node(from).polygons()->faces.size(); ++k) {
            if (look_alike(face(before_, from, k), face(result_, from, k))) continue;
            if (look_alike(face(before_, leader, k), face(result_, leader, k))) {
                taken.push_back(k);
            } else if (face(result_, leader, k).material != face(result_, from, k).material) {
                remark(rivalry);
            }
        }
        if (taken.empty()) return;
        Node node = result_.node(leader);
        const Node carried = carried_over(result_, from, carry);
        if (carried.polygons()->indices != node.polygons()->indices) return remark(rivalry);
        for (const size_t k : taken) node.polygons()->faces[k] = carried.polygons()->faces[k];
        append({{.ref = leader, .node = seal(std::move(node))}});
    }

    /// The same for all of a node's counterparts.
    NodeRef in_first_copy(NodeRef ref, NodeRef group) const {
        if (owner(before_, ref) != group) return root;
        return links_.counterpart(ref, group, before_.linked_copies(group).front());
    }

    /// Parents come before their children, and removals last. `appends` puts new nodes last rather than in place.
    std::vector<Task> plan(const Source& source, bool appends) const {
        std::vector<Task> tasks;
        std::unordered_set<NodeRef> placed;
        const auto was_in = [&](NodeRef ref) { return owner(before_, ref) == source.group; };
        const auto waits = [&](NodeRef ref) { return moved_.contains(ref) && !placed.contains(ref); };
        const auto put = [&](const auto& self, NodeRef ref, NodeRef before) -> void {
            placed.insert(ref);
            tasks.push_back({was_in(ref) ? Task::change : Task::add, ref, after_.parent(ref), before});
            if (was_in(ref)) return;
            for (NodeRef child = after_.first_child(ref); child != root; child = after_.next_sibling(child))
                self(self, child, root);
        };
        const auto place = [&](const auto& self, NodeRef ref) -> void {
            if (ref == source.group) return;
            self(self, after_.parent(ref));
            NodeRef anchor = ref;
            while (anchor != root && waits(anchor)) anchor = after_.next_sibling(anchor);
            for (; ref != anchor; ref = after_.next_sibling(ref)) put(put, ref, appends ? root : anchor);
        };
        for (const NodeRef ref : source.nodes)
            if (source.reshapes && owner(after_, ref) == source.group) place(place, ref);
        for (const NodeRef ref : source.nodes)
            if (was_in(ref) && owner(after_, ref) == source.group && !placed.contains(ref) && !written_.contains(ref))
                tasks.push_back({Task::change, ref});
        for (const NodeRef ref : source.nodes)
            if (was_in(ref) && owner(after_, ref) != source.group) tasks.push_back({Task::remove, ref});
        return tasks;
    }

    /// With `shared`, other copies are reshaped too, and all end up in one order only if each adds at the end.
    void spread(const Source& source, bool shared) {
        if (!link_of(result_, source.group)) return;  // It has gone with the change to a group around it.
        const std::vector<Task> tasks = plan(source, shared);
        if (tasks.empty()) return;
        for (const NodeRef copy : before_.linked_copies(source.group)) {
            if (copy == source.group || link_of(result_, copy) != link_of(before_, copy)) continue;
            if (!carry_out(tasks, source.group, copy))
                remark("A linked copy differs from the one that was edited, and was left as it is.");
        }
        for (const Task& task : tasks)
            if (shared && task.parent != Change::stays && result_.contains(task.node))
                append({{.ref = task.node, .node = result_.shared(task.node), .parent = result_.parent(task.node)}});
    }

    /// Whether what is put into `group` would be nested too deeply in `copy` for the map to be opened again.
    bool goes_too_deep(std::span<const Task> tasks, NodeRef group, NodeRef copy) const {
        const int deeper = depth_of(result_, copy) - depth_of(after_, group);
        bool too_deep = false;
        for (const Task& task : tasks)
            if (deeper > 0 && task.parent != Change::stays)
                after_.for_each_within(
                    task.node, [&](NodeRef ref) { too_deep |= depth_of(after_, ref) + deeper > max_node_depth; });
        return too_deep;
    }

    /// Does all of `tasks` in `copy`, or none if that is not like `group`.
    bool carry_out(std::span<const Task> tasks, NodeRef group, NodeRef copy) {
        const std::optional<Transform> carry = carrying(result_.node(group), result_.node(copy)),
                                       carried = carrying(before_.node(group), before_.node(copy));
        if (!carry || !carried || result_.is_within(copy, group) || result_.is_within(group, copy) ||
            goes_too_deep(tasks, group, copy))
            return false;

        std::unordered_map<NodeRef, NodeRef> added;
        bool alike = true;
        const auto in_copy = [&](NodeRef ref) {
            if (ref == root || ref == Change::stays) return ref;
            if (const auto found = added.find(ref); found != added.end()) return found->second;
            const NodeRef other =
                before_.contains(ref) && before_.is_within(ref, group) ? links_.counterpart(ref, group, copy) : root;
            alike &= other != root && is_counterpart(before_.node(ref), *carried, before_.node(other));
            return other;
        };
        const auto is_there = [&](NodeRef ref) {
            return ref >= next_ref_ || (result_.contains(ref) && result_.is_within(ref, copy));
        };
        std::vector<Change> changes;
        Refs removed;
        for (const Task& task : tasks) {
            if (task.kind == Task::add) added.emplace(task.node, next_ref_ + static_cast<NodeRef>(added.size()));
            if (task.kind == Task::remove) {
                removed.push_back(in_copy(task.node));
                continue;
            }
            const Change& change =
                changes.emplace_back(in_copy(task.node), nullptr, in_copy(task.parent), in_copy(task.before));
            alike &=
                is_there(change.ref) && is_there(change.parent) && (change.before == root || is_there(change.before));
        }
        if (!alike) return false;

        match_names(tasks, group, copy);
        parallel_for(changes.size(), 256, [&](size_t k) {
            const NodeRef own = tasks[k].node, other = changes[k].ref;
            if (tasks[k].kind == Task::change) return void(changes[k].node = changed(own, *carry, *carried, other));
            Node node = carried_as(after_, own, *carry, new_names_);
            node.id = next_id_ + (other - next_ref_);
            changes[k].node = seal(std::move(node));
        });
        for (const Change& change : changes) written_.insert(change.ref);
        next_ref_ += static_cast<NodeRef>(added.size());
        next_id_ += std::ssize(added);
        append(std::move(changes));
        for (const NodeRef top : removed) {
            if (!result_.contains(top) || !result_.is_within(top, copy)) continue;
            std::vector<Change> removals;
            result_.for_each_within(top, [&](NodeRef ref) { removals.push_back({.ref = ref}); });
            std::ranges::reverse(removals);
            append(std::move(removals));
        }
        return true;
    }

    /// Finds what the names in `group` are in `copy`. An entity that gets its first name gets another in each copy,
    /// unless that name is in use already and so is shared on purpose.
    void match_names(std::span<const Task> tasks, NodeRef group, NodeRef copy) {
        old_names_ = new_names_ = {};
        const auto is_entity = [&](const Task& task) { return after_.kind(task.node) == NodeKind::entity; };
        if (std::ranges::none_of(tasks, is_entity)) return;
        const auto name_in_copy = [&](NodeRef ref) {
            const bool was_in = before_.contains(ref) && before_.is_within(ref, group);
            return was_in ? name_in(before_, links_.counterpart(ref, group, copy)) : "";
        };
        before_.for_each_below(group, [&](NodeRef ref) {
            if (const std::string name = name_in(before_, ref); !name.empty() && !name_in_copy(ref).empty())
                old_names_.names.try_emplace(name, name_in_copy(ref));
        });
        new_names_ = old_names_;
        std::set<std::string> given;
        for (const Task& task : tasks) {
            const std::string name = task.kind == Task::remove ? "" : name_in(after_, task.node);
            if (name.empty() || name == name_in(before_, task.node) || new_names_.names.contains(name)) continue;
            if (const std::string theirs = name_in_copy(task.node); !theirs.empty()) {
                if (theirs != name_in(before_, task.node)) new_names_.names[name] = theirs;
                continue;
            }
            Wiring& wiring = links_.wiring_;
            wiring.follow(result_);
            if (std::ranges::none_of(wiring.holders(name), [&](NodeRef ref) { return name_in(before_, ref) == name; }))
                new_names_.names[name] = *given.insert(wiring.unused_name(name, given)).first;
        }
    }

    static Node carried_as(const Map& map, NodeRef ref, const Transform& carry, const Renames& renames) {
        Node node = carried_over(map, ref, carry);
        if (auto* entity = std::get_if<Entity>(&node.content)) renames.apply(*entity, class_of(map, ref));
        return node;
    }

    /// What `other` becomes now that its counterpart `own` has changed.
    NodePtr changed(NodeRef own, const Transform& carry, const Transform& carried, NodeRef other) const {
        if (after_.shared(own) == before_.shared(own)) return result_.shared(other);
        const Node& old = result_.node(other);
        Node node = carried_as(after_, own, carry, new_names_);
        node.id = old.id;
        node.hidden = old.hidden;
        node.locked = old.locked;
        if (after_.node(own).extras == before_.node(own).extras) node.extras = old.extras;
        if (node.kind() != old.kind() || node.kind() != before_.kind(own)) return seal(std::move(node));
        if (auto* entity = std::get_if<Entity>(&node.content))
            keep_overrides(*entity, *carried_as(before_, own, carried, old_names_).as<Entity>(), *old.as<Entity>());
        if (auto* scatter = std::get_if<Scatter>(&node.content)) scatter->targets = old.as<Scatter>()->targets;
        return seal(std::move(node));
    }

    static constexpr const char* rivalry = "Linked copies were changed in different ways, and all follow the first.";

    LinkFollower& links_;
    Step& step_;
    const Map& before_;
    Map after_;   ///< With the step's own changes.
    Map result_;  ///< And with those that have been added so far.
    std::vector<Source> sources_;
    Renames old_names_, new_names_;        ///< From the source to the copy at hand, before the step and after it.
    std::unordered_set<NodeRef> moved_;    ///< Added, removed or put elsewhere by the step itself.
    std::unordered_set<NodeRef> written_;  ///< Have followed a counterpart, and so do not lead.
    NodeRef next_ref_ = links_.fresh_ref_;
    NodeId next_id_ = links_.fresh_id_;
};

bool LinkFollower::follow(Step& step) {
    if (!step.follows_links || map_.links().empty() || !touches_links(map_, step.edit)) return false;
    Follow(*this, step).run();
    return true;
}

void LinkFollower::forget_order(const Edit& edit) {
    if (children_.empty()) return;
    for (const Change& change : edit.changes) {
        if (!reshapes(change)) continue;
        children_.erase(change.parent);
        if (map_.contains(change.ref)) children_.erase(map_.parent(change.ref));
    }
}

void LinkFollower::note_commit() {
    fresh_ref_ = map_.next_ref();
    fresh_id_ = map_.next_id();
}

const std::vector<NodeRef>& LinkFollower::children_of(NodeRef parent) {
    const auto [entry, is_new] = children_.try_emplace(parent);
    if (!is_new) return entry->second;
    ranks_.resize(map_.next_ref());
    for (NodeRef child = map_.first_child(parent); child != root; child = map_.next_sibling(child)) {
        ranks_[child] = static_cast<uint32_t>(entry->second.size());
        entry->second.push_back(child);
    }
    return entry->second;
}

NodeRef LinkFollower::counterpart(NodeRef ref, NodeRef from, NodeRef to) {
    if (ref == from) return to;
    const NodeRef parent = counterpart(map_.parent(ref), from, to);
    if (parent == root) return root;
    const std::vector<NodeRef>&own = children_of(map_.parent(ref)), &theirs = children_of(parent);
    return own.size() == theirs.size() ? theirs[ranks_[ref]] : root;
}

}  // namespace trowel
