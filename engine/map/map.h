#pragma once

#include "engine/map/header.h"

namespace trowel {

/// A node's handle in one open map: small, dense and never reused, so it can index arrays. It is not saved.
using NodeRef = uint32_t;

/// The parent of the layers. As a child or sibling it means "none".
constexpr NodeRef root = 0;

/// Nodes may lie this many levels below their layer, which is as deep as the format's other readers go.
constexpr int max_node_depth = 60;

/// What one node becomes.
struct Change {
    static constexpr NodeRef stays = ~0u;

    NodeRef ref = root;
    NodePtr node;            ///< Null removes it. Its children must be gone by then.
    NodeRef parent = stays;  ///< Otherwise it is put, with its children, into this parent...
    NodeRef before = root;   ///< ...before this sibling, or last.
};

/// A change set. The changes apply in order.
struct Edit {
    std::vector<Change> changes;
    std::shared_ptr<const MapHeader> header;  ///< Null keeps it.

    bool empty() const { return changes.empty() && !header; }
};

struct EntityRules;

/// A tree of immutable nodes. A copy is a cheap snapshot that another thread can read while this one is edited.
class Map {
public:
    /// Without even a layer; see new_map.
    Map();

    const MapHeader& header() const { return *header_; }
    size_t node_count() const { return node_count_; }
    /// Above every handle and id that this map has had.
    NodeRef next_ref() const { return static_cast<NodeRef>(slots_.size()); }
    NodeId next_id() const { return next_id_; }

    bool contains(NodeRef ref) const { return ref < slots_.size() && slots_[ref].node; }
    const Node& node(NodeRef ref) const { return *slots_[ref].node; }
    const NodePtr& shared(NodeRef ref) const { return slots_[ref].node; }
    // These spare a walk over the whole map from touching every node's memory.
    NodeKind kind(NodeRef ref) const { return slots_[ref].kind; }
    /// By its own flag, or by the cordon.
    bool hidden(NodeRef ref) const { return slots_[ref].hidden || slots_[ref].cordoned_off; }
    bool cordoned_off(NodeRef ref) const { return slots_[ref].cordoned_off; }
    bool locked(NodeRef ref) const { return slots_[ref].locked; }

    NodeRef parent(NodeRef ref) const { return slots_[ref].parent; }
    NodeRef first_child(NodeRef ref) const { return slots_[ref].first_child; }
    NodeRef next_sibling(NodeRef ref) const { return slots_[ref].next; }
    bool has_children(NodeRef ref) const { return first_child(ref) != root; }
    /// Whether `ref` is `ancestor` or somewhere below it.
    bool is_within(NodeRef ref, NodeRef ancestor) const;

    /// The groups that have each `link_id`, sorted.
    using Links = std::map<uint64_t, std::vector<NodeRef>>;
    const Links& links() const { return *links_; }
    /// The group `ref` and its linked copies. Empty if it has none, or is no group.
    std::span<const NodeRef> linked_copies(NodeRef ref) const;

    /// Sorted.
    std::span<const NodeRef> scatter_sets() const { return scatter_sets_; }

    /// Visits everything below `top`, parents first and siblings in order. `visit` may return false to skip children.
    template <class Visit>
    void for_each_below(NodeRef top, const Visit& visit) const {
        for (NodeRef ref = first_child(top); ref != root; ref = next_sibling(ref)) for_each_within(ref, visit);
    }
    /// The same, starting with `top` itself.
    template <class Visit>
    void for_each_within(NodeRef top, const Visit& visit) const {
        if constexpr (std::is_void_v<decltype(visit(top))>) {
            visit(top);
        } else if (!visit(top)) {
            return;
        }
        if (has_children(top)) for_each_below(top, visit);
    }

    /// The handles whose nodes are not those that they are in `other`. Cheap if one is a recent snapshot of the other.
    std::vector<NodeRef> differences(const Map& other) const;
    /// The same, and those with another first child or next sibling, which `root` can be among.
    std::vector<NodeRef> differences_with_places(const Map& other) const;

    /// The only way to change a map. Returns the edit that takes it back.
    Edit apply(Edit edit);
    /// For the Scene, which knows how large things are. It is not saved.
    void set_cordoned_off(NodeRef ref, bool value);

    /// What its entities' keys mean. Null until a Scene has given it those of its project.
    std::shared_ptr<const EntityRules> rules;

private:
    struct Slot {
        NodePtr node;
        NodeRef parent = root, previous = root, next = root, first_child = root, last_child = root;
        NodeKind kind = NodeKind::foreign;
        bool hidden = false, locked = false, cordoned_off = false;
    };

    std::vector<NodeRef> differing(const Map& other, bool places) const;
    void unlink(NodeRef ref);
    void link(NodeRef ref, NodeRef parent, NodeRef before);
    void note_link(NodeRef ref, const Node* old, const Node* now);

    TiledArray<Slot, 256> slots_;
    std::shared_ptr<const MapHeader> header_;
    std::shared_ptr<Links> links_ = std::make_shared<Links>();  ///< Copied on write.
    std::vector<NodeRef> scatter_sets_;
    size_t node_count_ = 0;
    NodeId next_id_ = 1;
};

/// An empty worldspawn and one layer.
Map new_map();

/// 0 for a layer.
int depth_of(const Map& map, NodeRef ref);

/// Visits what the game gets: every node outside the layers that are omitted from export.
void for_each_exported(const Map& map, const std::function<void(NodeRef)>& visit);

}  // namespace trowel
