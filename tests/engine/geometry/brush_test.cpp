#include "engine/geometry/brush.h"

#include "tests/support/support.h"

namespace trowel::test {

TEST_CASE("a box brush is sound, and its faces look outward along +X, -X, +Y, -Y, +Z and -Z") {
    const Polygons box = box_brush({{-16, 0, 8}, {32, 64, 24}}, Name("wall"));
    CHECK(find_flaw(box) == BrushFlaw::none);
    CHECK(volume(box) == 48 * 64 * 16);
    const Plane expected[] = {{{1, 0, 0}, 32}, {{-1, 0, 0}, 16}, {{0, 1, 0}, 64},
                              {{0, -1, 0}, 0}, {{0, 0, 1}, 24},  {{0, 0, -1}, -8}};
    for (size_t side = 0; side < 6; ++side) {
        CHECK(box.plane(box.faces[side])->normal == expected[side].normal);
        CHECK(box.plane(box.faces[side])->offset == expected[side].offset);
    }
}

}  // namespace trowel::test
