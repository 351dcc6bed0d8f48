#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/geometry/brush.h"
#include "tests/engine/export/workshop.h"

namespace trowel::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

constexpr double side = 32 * 32;

Polygons cube(const Vec3& min, double size = 32) {
    return box_brush({min, min + size}, Name("wall"));
}

/// A closed mesh shaped like an L from above: 96 x 96, without the square from 32 to 96, and 96 high.
Polygons ell() {
    Polygons shape;
    for (const double y : {0, 96})
        for (const Vec2 at : {Vec2(0, 0), {96, 0}, {96, 32}, {32, 32}, {32, 96}, {0, 96}})
            shape.vertices.emplace_back(at.x, y, at.y);
    const Face look{.material = Name("wall")};
    shape.add_face(look, std::array<uint32_t, 6>{0, 1, 2, 3, 4, 5});
    shape.add_face(look, std::array<uint32_t, 6>{11, 10, 9, 8, 7, 6});
    for (uint32_t k = 0; k < 6; ++k) shape.add_face(look, std::array{k, k + 6, (k + 1) % 6 + 6, (k + 1) % 6});
    return shape;
}

double removed_area(const Workshop& shop) {
    return drawn_area(shop.level({.keep_hidden_faces = true})) - drawn_area(shop.level());
}

/// How far the ray goes before it meets the front of a triangle.
double first_hit(const Level& level, const Ray& ray, const std::vector<PlainObject>& objects) {
    double nearest = infinity;
    for (const GameBatch& batch : objects.at(0).batches) {
        for (size_t at = 0; at < batch.indices.size(); at += 3) {
            const auto corner = [&](size_t k) {
                return Vec3(batch.vertices[batch.indices[at + k]].position) * level.project.settings.units_per_meter;
            };
            const Vec3 u = corner(1) - corner(0), v = corner(2) - corner(0), from = ray.origin - corner(0);
            const double facing = -glm::dot(glm::cross(u, v), ray.direction);
            if (facing <= 0) continue;
            const Vec3 across = glm::cross(from, ray.direction) / facing;
            const double s = glm::dot(v, across), t = -glm::dot(u, across);
            if (s >= 0 && t >= 0 && s + t <= 1) nearest = std::min(nearest, glm::dot(from, glm::cross(u, v)) / facing);
        }
    }
    return nearest;
}

}  // namespace

TEST_CASE("faces that are wholly covered or buried are removed", "[export]") {
    Workshop shop;
    shop.box({0, 0, 0}, {32, 32, 32});
    double expected = 0;
    SECTION("back to back") {
        shop.box({32, 0, 0}, {64, 32, 32});
        expected = 2 * side;
    }
    SECTION("the larger of two faces stays whole") {
        shop.box({32, 0, 0}, {64, 16, 32});
        expected = side / 2;
    }
    SECTION("covered by two together") {
        shop.box({32, 0, 0}, {64, 16, 32});
        shop.box({32, 16, 0}, {64, 32, 32});
        expected = 4 * side;
    }
    SECTION("not with a slit between the two") {
        shop.box({32, 0, 0}, {64, 15, 32});
        shop.box({32, 15.125, 0}, {64, 40, 32});
        expected = 15 * 32;
    }
    SECTION("one of two copies stays") {
        shop.box({0, 0, 0}, {32, 32, 32}, "floor");
        expected = 6 * side;
        CHECK(plain_objects(shop.level()).at(0).batches.at(0).look.material == Name("wall"));
    }
    SECTION("buried") {
        shop.box({8, 8, 8}, {24, 48, 24});
        expected = 16 * 16;
    }
    SECTION("across entities that stay") {
        shop.box({32, 0, 0}, {64, 32, 32}, "wall", shop.entity("func_detail"));
        expected = 2 * side;
    }
    SECTION("in a concave mesh, and not in its notch") {
        Polygons shape = ell();
        transform_polygons(shape, Transform::move({128, 0, 0}), Alignment::locked);
        add(shop.document, Mesh{shape});
        add(shop.document, Brush{cube({136, 8, 8}, 16)});
        add(shop.document, Brush{cube({180, 8, 50}, 16)});
        expected = 6 * 16 * 16;
    }
    CHECK_THAT(removed_area(shop), WithinAbs(expected, 0.01));
}

TEST_CASE("nothing is removed behind what can be seen through, entered or moved", "[export]") {
    Workshop shop;
    shop.box({0, 0, 0}, {32, 32, 32});
    SECTION("materials") {
        shop.box({32, 0, 0}, {64, 32, 32}, GENERATE("glass", "water", "special/clip"));
    }
    SECTION("entities") {
        const char* classname = GENERATE("func_door", "func_illusionary", "trigger_once", "func_breakable");
        shop.box({32, 0, 0}, {64, 32, 32}, "wall", shop.entity(classname));
    }
    SECTION("a named detail") {
        shop.box({32, 0, 0}, {64, 32, 32}, "wall", shop.entity("func_detail", {{"targetname", "crate"}}));
    }
    SECTION("a brush with a window in its far side") {
        Polygons shape = box_brush({{32, -8, -8}, {64, 40, 40}}, Name("wall"));
        shape.faces[0].material = Name("glass");
        add(shop.document, Brush{shape});
    }
    SECTION("a room made of one mesh that faces inward") {
        Polygons room = cube(Vec3(-64), 256);
        for (const Face& face : room.faces) std::ranges::reverse(std::span(&room.indices[face.first], face.count));
        add(shop.document, Mesh{room});
    }
    CHECK(removed_area(shop) == 0);
}

TEST_CASE("a wafer and the face under it do not hide each other", "[export]") {
    Workshop shop;
    shop.box({0, 0, 0}, {32, 32, 32});
    shop.box({0, 32, 0}, {32, 32.01, 32});
    const Level level = shop.level();
    CHECK_THAT(first_hit(level, {{10, 64, 12}, {0, -1, 0}}, plain_objects(level)), WithinAbs(32, 0.02));
}

TEST_CASE("removing hidden faces changes nothing that a ray from outside meets", "[export]") {
    Rng rng(GENERATE(range(0u, 6u)));
    Workshop shop;
    const Transform turn{rotation_from_angles(Vec3(rng.between(0, 1) * 25.0)), Vec3(0)};
    for (int count = 0; count < 40; ++count) {
        const Vec3 min = Vec3(rng.between(0, 4), rng.between(0, 4), rng.between(0, 4)) * 16.0;
        Polygons shape =
            box_brush({min, min + Vec3(rng.between(1, 3), rng.between(1, 3), rng.between(1, 3)) * 16.0}, Name("wall"));
        transform_polygons(shape, turn, Alignment::locked);
        add(shop.document, count % 5 ? Node::Content(Brush{shape}) : Mesh{shape});
    }
    REQUIRE(removed_area(shop) > 0);
    const Level level = shop.level();
    const auto trimmed = plain_objects(level), whole = plain_objects(shop.level({.keep_hidden_faces = true}));
    int hits = 0;
    for (int count = 0; count < 200; ++count) {
        const Vec3 direction = glm::normalize(Vec3(rng.uniform(-1, 1), rng.uniform(-1, 1), rng.uniform(-1, 1)));
        const Vec3 target = turn({rng.uniform(0, 96), rng.uniform(0, 96), rng.uniform(0, 96)});
        const Ray ray{target - direction * 500.0, direction};
        const double expected = first_hit(level, ray, whole);
        if (expected == infinity) continue;
        ++hits;
        REQUIRE_THAT(first_hit(level, ray, trimmed), WithinAbs(expected, 0.01));
    }
    CHECK(hits > 100);
}

TEST_CASE("an export leaves out what the game does not draw", "[export]") {
    Workshop shop;
    shop.box({0, 0, 0}, {32, 32, 32}, "wall", add(shop.document, Group{.name = "Kept"}));
    const NodeRef omitted = shop.layer({.name = "Notes", .omit_from_export = true});
    shop.box({32, 0, 0}, {64, 32, 32}, "floor", add(shop.document, Group{.name = "Inner"}, omitted));
    shop.box({0, 64, 0}, {32, 96, 32}, "special/clip");
    shop.box({0, 128, 0}, {32, 160, 32}, "floor", shop.entity("trigger_once"));
    shop.entity("light");
    Polygons flat = cube(Vec3(256));
    flat.faces.resize(3);
    const NodeRef poor = add(shop.document, Brush{flat});

    const Level level = shop.level();
    CHECK(drawn_area(level) == 6 * side);
    REQUIRE(shop.problems().size() == 1);
    CHECK(shop.problems()[0].node == poor);
}

TEST_CASE("instances are expanded, a missing prefab is a warning and a cycle is an error", "[export]") {
    Workshop shop;
    shop.box({0, 0, 0}, {32, 32, 32});
    std::filesystem::rename(shop.save(), shop.folder / "maps/crate.gtm");
    add(shop.document, Instance{.path = "crate.gtm", .origin = {32, 0, 0}});
    add(shop.document, Instance{.path = "gone.gtm"});
    const Level level = shop.level();
    CHECK(drawn_area(level) == 10 * side);
    REQUIRE(shop.problems().size() == 1);
    CHECK_THAT(shop.problems()[0].message, ContainsSubstring("gone.gtm"));

    add(shop.document, Instance{.path = "level.gtm"});
    CHECK(shop.problems().back().is_error);
    CHECK_THAT(shop.problems().back().message, ContainsSubstring("contains itself"));
}

TEST_CASE("geometry beyond single precision is refused", "[export]") {
    Workshop shop;
    shop.box({0, 0, 0}, {1e40, 32, 32});
    CHECK(shop.problems().at(0).is_error);
    CHECK_THAT(shop.problems().at(0).message, ContainsSubstring("(brush): it is too far"));
}

}  // namespace trowel::test
