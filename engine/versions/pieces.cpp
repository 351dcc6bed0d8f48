#include <algorithm>

#include "engine/geometry/box_tree.h"
#include "engine/geometry/brush.h"
#include "engine/versions/merge_tree.h"

namespace trowel::versions {
namespace {

bool lies_within(const Node& piece, const Node& whole) {
    constexpr double slack = 0.01;
    if (piece.kind() != whole.kind()) return false;
    Box both = whole.bounds.grown(slack);
    both.add(piece.bounds);
    if (both != whole.bounds.grown(slack)) return false;
    if (whole.kind() != NodeKind::brush) return true;
    return std::ranges::all_of(planes_of(*whole.polygons()), [&](const Plane& plane) {
        return std::ranges::all_of(piece.polygons()->vertices,
                                   [&](const Vec3& corner) { return plane.distance(corner) <= slack; });
    });
}

}  // namespace

void MergeTree::find_pieces() {
    for (const MergeSide side : {ours, theirs}) {
        const MergeSide other = opposite(side);
        BoxTree wholes;
        for (uint32_t index = 1; index < lineages.size(); ++index) {
            if (!lineages[index].edited[side] || !has(index, base) || !node(index, base).polygons()) continue;
            if (has(index, other) && !was_moved(index, other) && !both_edited(index)) continue;
            const Node &whole = node(index, base), &rest = node(index, side);
            if (rest.polygons()->vertices != whole.polygons()->vertices && lies_within(rest, whole))
                wholes.set(index, whole.bounds);
        }
        wholes.settle();
        for (uint32_t index = 1; index < lineages.size(); ++index) {
            if (has(index, base) || has(index, other) || !node(index, side).polygons()) continue;
            const Node& piece = node(index, side);
            bool is_placed = false;
            wholes.search([&](const Box& box) { return !is_placed && box.touches(piece.bounds); },
                          [&](uint32_t whole) {
                              is_placed = parent_in(whole, side) == parent_in(index, side) &&
                                          lies_within(piece, node(whole, base));
                              if (is_placed) pieces[whole][side].push_back(index);
                          });
        }
    }
}

/// A wall that one side cut and the other made a door of is all door.
void MergeTree::move_pieces_along() {
    for (const auto& [whole, by_side] : pieces) {
        const uint32_t parent = lineages[whole].parent;
        // Agreeing to a deletion would take them with it.
        uint32_t above = parent;
        while (above != 0 && !lineages[above].restored) above = lineages[above].parent;
        if (above != 0) continue;
        for (const MergeSide side : {ours, theirs}) {
            for (const uint32_t piece : by_side[side]) {
                if (was_moved(whole, side) || lineages[piece].parent == parent) continue;
                lineages[piece].parent = parent;
                moved_along_[parent].push_back(piece);
            }
        }
    }
}

}  // namespace trowel::versions
