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

TEST_CASE("each way for a brush to be poor is told apart") {
    const Polygons box = box_brush({Vec3(0), Vec3(64)}, {});
    Polygons open = box, bent = box, inside_out = box, flat = box, few = box;
    open.faces.pop_back();
    bent.vertices[7].y += 0.01;
    for (Vec3& vertex : inside_out.vertices) vertex.x = -vertex.x;
    for (Vec3& vertex : flat.vertices) vertex.y = 0;
    few.faces.resize(3);
    CHECK(find_flaw(open) == BrushFlaw::open);
    CHECK(find_flaw(bent) == BrushFlaw::bent_face);
    CHECK(find_flaw(inside_out) == BrushFlaw::concave);
    CHECK(find_flaw(flat) == BrushFlaw::face_without_area);
    CHECK(find_flaw(few) == BrushFlaw::too_few_parts);
}

TEST_CASE("the reset projection goes by the normal's longest axis, with ties to X and then Y") {
    const Vec3 down(0, -1, 0);
    CHECK(Projection::reset({1, 1, 1}) == Projection{{0, 0, -1}, down});
    CHECK(Projection::reset({-1, 0, 1}) == Projection{{0, 0, 1}, down});
    CHECK(Projection::reset({0, -1, 1}) == Projection{{1, 0, 0}, {0, 0, 1}});
    CHECK(Projection::reset({0, 0, 1}) == Projection{{1, 0, 0}, down});
    CHECK(Projection::reset({0, 0, -1}) == Projection{{-1, 0, 0}, down});
}

TEST_CASE("with alignment locked every corner keeps its texel under any move, turn, stretch or flip") {
    Rng rng(6);
    const auto vector = [&](double reach) {
        return Vec3(rng.uniform(-reach, reach), rng.uniform(-reach, reach), rng.uniform(-reach, reach));
    };
    for (int round = 0; round < 100; ++round) {
        Polygons before = box_brush({Vec3(-8), Vec3(24)}, {});
        for (Face& face : before.faces) face.uv = {vector(1), vector(1), Vec2(vector(64)), {-0.5, 3}};
        const Mat3 stretch(round % 2 ? -2 : 1, 0, 0, 0, 1, 0, 0, 0, 1);
        Polygons after = before;
        transform_polygons(after, {round % 3 ? rotation_from_angles(vector(180)) * stretch : Mat3(1), vector(999)},
                           Alignment::locked);
        CHECK(find_flaw(after) == BrushFlaw::none);
        for (size_t k = 0; k < 6; ++k)
            CHECK(near(after.faces[k].uv.texel(after.vertices[k]), before.faces[k].uv.texel(before.vertices[k]), 1e-4));
    }
}

TEST_CASE("turning a texture keeps the texel at the pivot") {
    const Vec3 pivot(40, 0, 8);
    const Projection floor{.offset = {3, 5}}, turned = floor.turned_to(90, pivot);
    CHECK(turned.u_axis == Vec3(0, 0, -1));
    CHECK(turned.v_axis == Vec3(1, 0, 0));
    CHECK(turned.texel(pivot) == Vec2(43, 13));
}

TEST_CASE("angles apply roll, then pitch, then yaw, and come back from their rotation") {
    CHECK(rotation_from_angles({90, 90, 0}) * Vec3(0, 1, 0) == Vec3(1, 0, 0));
    CHECK(rotation_from_angles({90, 0, 90}) * Vec3(1, 0, 0) == Vec3(0, 0, 1));
    CHECK(angles_from_rotation(rotation_from_angles({-30, 135, 10})) == Vec3(-30, 135, 10));
    CHECK(angles_from_rotation(rotation_from_angles({90, 50, 20})) == Vec3(90, 30, 0));
}

}  // namespace trowel::test
