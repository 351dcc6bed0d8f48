#include "editor/ui/tree_rows.h"

#include <catch2/generators/catch_generators.hpp>

#include <set>

#include "tests/support/support.h"

namespace trowel::test {

TEST_CASE("after any edits and folding, the outliner's rows are those of a walk over the tree") {
    const bool filters = GENERATE(false, true);
    Rng rng(7);
    Map map = new_map();
    std::set<NodeRef> expanded = {1};
    const auto is_expanded = [&](NodeRef ref) { return expanded.contains(ref); };
    const auto is_wanted = [&](NodeRef ref) { return !filters || map.node(ref).locked; };
    const auto group = [&] {
        return seal({.id = map.next_id(), .content = Group{}, .locked = rng.between(0, 3) == 0});
    };
    while (map.next_ref() < 600) map.apply({{{map.next_ref(), group(), 1}}});
    const auto any_node = [&] {
        NodeRef ref = root;
        while (!map.contains(ref)) ref = rng.between(2, static_cast<int>(map.next_ref()) - 1);
        return ref;
    };
    TreeRows rows;
    Edit inverse;
    for (int round = 0; round < 600; ++round) {
        const NodeRef ref = any_node(), other = any_node();
        const bool can_move = !map.is_within(other, ref);
        switch (rng.between(0, 7)) {
            case 0: inverse = map.apply({{{map.next_ref(), group(), map.parent(ref), ref}}}); break;
            case 1: inverse = map.has_children(ref) ? Edit() : map.apply({{{ref}}}); break;
            case 2: inverse = map.apply({{{ref, group()}}}); break;
            case 3: inverse = can_move ? map.apply({{{ref, map.shared(ref), other}}}) : Edit(); break;
            case 4:
                inverse = can_move ? map.apply({{{ref, map.shared(ref), map.parent(other), other}}}) : Edit();
                break;
            case 5: inverse = map.apply(std::move(inverse)); break;
            default:
                for (const NodeRef folded : {ref, other, map.parent(ref)}) {
                    if (!expanded.erase(folded)) expanded.insert(folded);
                    rows.forget(folded);
                }
        }
        if (round % 3 == 0) continue;
        rows.follow(map, is_expanded, is_wanted);

        size_t count = 0, wrong = 0;
        const auto has_row = [&](const auto& self, NodeRef top) -> bool {
            for (NodeRef child = map.first_child(top); child != root && is_expanded(top);
                 child = map.next_sibling(child))
                if (self(self, child)) return true;
            return is_wanted(top);
        };
        map.for_each_below(root, [&](NodeRef each) {
            bool is_listed = has_row(has_row, each);
            for (NodeRef up = map.parent(each); up != root; up = map.parent(up)) is_listed &= is_expanded(up);
            const size_t place = rows.place_of(each);
            wrong += is_listed ? place != count++ || rows[place].depth != depth_of(map, each) : place != rows.size();
        });
        CAPTURE(round);
        REQUIRE(rows.size() == count);
        REQUIRE(wrong == 0);
    }
}

}  // namespace trowel::test
