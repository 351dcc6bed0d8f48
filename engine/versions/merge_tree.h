#pragma once

// The first half of a merge: which nodes are the same in the three maps, which survive, and where they go.

#include "engine/versions/conflicts.h"
#include "engine/versions/values.h"

namespace trowel::versions {

/// One node in all its versions.
struct Lineage {
    BySide<NodeRef> refs{};  ///< `root` where it is absent.
    BySide<bool> edited{};   ///< Whether its content there is not the base's.
    bool lives = false;
    bool restored = false;  ///< One side deleted it, but the other has worked on it or on what it is part of.
    bool pinned = false;    ///< It stays where we have it, since following their move would make a loop.
    uint32_t parent = 0;
};

/// A conflict, in indices of lineages.
struct TreeConflict {
    Conflict::Kind kind;
    uint32_t node;
    std::vector<uint32_t> others;
};

class MergeTree {
public:
    explicit MergeTree(const BySide<const Map*>& versions);

    bool has(uint32_t index, MergeSide side) const { return index == 0 || lineages[index].refs[side] != root; }
    const Node& node(uint32_t index, MergeSide side) const { return maps[side]->node(lineages[index].refs[side]); }
    /// The lineage with this id on that side, or 0.
    uint32_t find(NodeId id, MergeSide side) const { return lineage_of[side][ids_[side].find(id)]; }
    /// Those that survive, in their order.
    std::vector<uint32_t> children(uint32_t parent) const;
    /// Whether the two sides gave it different new content.
    bool both_edited(uint32_t index) const;

    const BySide<const Map*> maps;
    std::vector<Lineage> lineages;  ///< The first stands for the root.
    BySide<std::vector<uint32_t>> lineage_of;
    std::vector<TreeConflict> conflicts;
    /// Cutting a shape leaves its id to one piece and adds the others beside it. These are those, for each shape that
    /// one side has cut and the other has changed, moved or deleted.
    std::map<uint32_t, BySide<std::vector<uint32_t>>> pieces;

private:
    uint32_t parent_in(uint32_t index, MergeSide side) const;
    bool was_moved(uint32_t index, MergeSide side) const;
    bool is_twin(NodeRef mine, NodeRef other) const;
    void match();
    void keep_what_was_worked_on();
    void restore(uint32_t index, MergeSide keeper);
    /// Returns false if that has changed what survives or what is pinned, and has to be done again.
    bool choose_parents();
    void find_pieces();
    void move_pieces_along();
    void note_conflicts();
    void drop_emptied();

    BySide<IdIndex> ids_;
    std::map<uint32_t, std::vector<uint32_t>> moved_along_;  ///< Pieces by their new parent, where no side has them.
};

}  // namespace trowel::versions
