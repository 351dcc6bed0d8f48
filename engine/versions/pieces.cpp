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

std::map<uint32_t, BySide<std::vector<uint32_t>>> MergeTree::find_pieces() const {
    std::map<uint32_t, BySide<std::vector<uint32_t>>> pieces;
    for (const MergeSide side : {ours, theirs}) {
        const MergeSide other = opposite(side);
        BoxTree wholes;
        for (uint32_t index = 1; index < lineages.size(); ++index) {
            if (!lineages[index].edited[side] || !has(index, base) || !node(index, base).polygons()) continue;
            if (has(index, other) &&
                (!lineages[index].edited[other] || same_content(node(index, side), node(index, other))))
                continue;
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
    return pieces;
}

}  // namespace trowel::versions
