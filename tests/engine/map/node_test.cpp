#include "tests/support/support.h"

namespace trowel::test {

TEST_CASE("Quake-style angle properties override an entity's own angles") {
    const auto angles = [](const char* classname, Properties keys) {
        return effective_angles({Name(classname), {}, {1, 2, 3}, std::move(keys)});
    };
    CHECK(angles("prop", {}) == Vec3(1, 2, 3));
    CHECK(angles("light", {{"angles", "10 20 30"}, {"mangle", "0 0 0"}}) == Vec3(-10, 200, -30));
    CHECK(angles("light_spot", {{"mangle", "10 20 30"}, {"angle", "5"}}) == Vec3(20, 190, -30));
    CHECK(angles("info_intermission", {{"mangle", "10 20 30"}}) == Vec3(10, 200, -30));
    CHECK(angles("prop", {{"mangle", "10 20"}}) == Vec3(0, 180, 0));
    CHECK(angles("prop", {{"angle", "-1"}}) == Vec3(90, 180, 0));
    CHECK(angles("prop", {{"angle", "-2"}}) == Vec3(-90, 180, 0));
    CHECK(angles("prop", {{"angle", "45"}}) == Vec3(0, 225, 0));
}

TEST_CASE("moving a linked group keeps its transform in step, and moving it back clears it") {
    const Node moved = transformed({.content = Group{"g", 7}}, Transform::move({1, 2, 3}), Alignment::locked);
    CHECK(moved.as<Group>()->transform == std::vector<double>{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1});
    CHECK(transformed(moved, Transform::move({-1, -2, -3}), Alignment::locked).as<Group>()->transform.empty());
}

TEST_CASE("a click selects the outermost closed group, and only the open group's content is editable") {
    Document document;
    const NodeRef outer = add(document, Group{"outer"}), inner = add(document, Group{"inner"}, outer);
    const NodeRef brush = add_box(document, {Vec3(0), Vec3(8)}, "m", inner), loose = add(document, Entity{});
    const Map& map = document.map();
    CHECK(object_of(map, brush, root) == outer);
    CHECK(object_of(map, brush, outer) == inner);
    CHECK(object_of(map, brush, inner) == brush);
    CHECK(selectable_objects(map, root) == std::vector{outer, loose});
    CHECK(is_editable(map, brush, outer));
    CHECK_FALSE(is_editable(map, loose, outer));
}

}  // namespace trowel::test
