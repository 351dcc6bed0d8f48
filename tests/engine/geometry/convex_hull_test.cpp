#include "engine/geometry/convex_hull.h"

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "engine/geometry/bevel.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/corner_moves.h"
#include "engine/project/any_map.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

const Box cube{Vec3(0), Vec3(64)};

Vec3 jitter(Rng& rng, double reach) {
    return {rng.uniform(-reach, reach), rng.uniform(-reach, reach), rng.uniform(-reach, reach)};
}

/// Points of a small lattice, full of coplanar and collinear ones, or of a ball or a shallow dome. They are stretched
/// into slivers, shaken by about the tolerances, and often turned and far from the origin.
std::vector<Vec3> awkward_cloud(Rng& rng) {
    const auto length = [&] { return std::ldexp(1.0, rng.between(-3, 10)); };
    const Vec3 size{length(), length(), length()};
    const double noise = rng.between(0, 2) == 0 ? 0 : std::pow(10, rng.uniform(-9, -2));
    const Transform place{rng.between(0, 1) ? rotation_from_angles(jitter(rng, 180)) : Mat3(1),
                          glm::round(jitter(rng, rng.between(0, 1) ? 65536 : 64))};
    const int form = rng.between(0, 3);
    const double bulge = std::pow(10, rng.uniform(-4, -1));
    std::vector<Vec3> points{Vec3(0), size * unit_axis(0), -size * unit_axis(1), size * unit_axis(2)};
    for (int count = rng.between(1, 40); count > 0; --count) {
        const Vec3 any = jitter(rng, 1);
        const Vec3 dome(any.x * size.x, bulge * (2 - any.x * any.x - any.z * any.z), any.z * size.z);
        points.push_back(form == 0 ? glm::normalize(any) * size : form == 1 ? dome : glm::round(any * 2.0) * size);
    }
    for (Vec3& point : points) point = place(point) + jitter(rng, noise);
    return points;
}

bool has(std::span<const Vec3> points, const Vec3& point) {
    return std::ranges::find(points, point) != points.end();
}

double farthest_outside(const Polygons& brush, std::span<const Vec3> points) {
    double most = 0;
    for (const Plane& plane : planes_of(brush))
        for (const Vec3& point : points) most = std::max(most, plane.distance(point));
    return most;
}

bool streaks(const Polygons& brush) {
    return std::ranges::any_of(
        brush.faces, [&](const Face& face) { return face.uv != face.uv.usable_on(brush.plane(face)->normal); });
}

/// Each face gets a material and an offset of its own.
Polygons labelled(Polygons brush) {
    for (size_t k = 0; k < brush.faces.size(); ++k) {
        brush.faces[k].material = Name(std::to_string(k));
        brush.faces[k].uv.offset = Vec2(static_cast<double>(k), 3);
    }
    return brush;
}

/// Whether each face of `after` that lies in the plane of just one face of `before` looks like it.
bool keeps_looks(const Polygons& before, const Polygons& after) {
    return std::ranges::all_of(after.faces, [&](const Face& face) {
        std::vector<Face> same;
        for (const Face& old : before.faces)
            if (lies_in(after, face, *before.plane(old))) same.push_back(old);
        return same.size() != 1 || (same[0].material == face.material && same[0].uv == face.uv);
    });
}

TEST_CASE("a hull joins coplanar faces and drops points on edges, on faces and inside") {
    std::vector<Vec3> points(125);
    for (int k = 0; k < 125; ++k) points[k] = glm::ivec3(k % 5, k / 5 % 5, k / 25) * 16;
    points.emplace_back(64.00001, 64, 64);
    const Polygons hull = must(convex_hull(points, {}, Name("stone")));
    CHECK(hull.vertices == box_brush(cube, {}).vertices);
    REQUIRE(hull.faces.size() == 6);
    for (const Face& face : hull.faces) {
        CHECK(face.material == Name("stone"));
        CHECK(face.uv == Projection::reset(hull.plane(face)->normal));
    }
}

TEST_CASE("points without volume have no hull") {
    CHECK_FALSE(convex_hull({}));
    CHECK_FALSE(convex_hull(std::vector(5, Vec3(1))));
    CHECK_FALSE(convex_hull(std::array{Vec3(0), Vec3(1), Vec3(2), Vec3(3)}));
    CHECK(contains(refusal(convex_hull(box_brush({Vec3(0), {64, 1e-4, 64}}, {}).vertices)), "flat"));
    CHECK_FALSE(convex_hull(std::array{Vec3(0), unit_axis(0), unit_axis(1), Vec3(std::nan(""))}));
}

TEST_CASE("a hull's faces look like the source faces in their planes, else like the most nearly parallel") {
    const Polygons low = labelled(box_brush(cube, {})), tall = box_brush({{64, 0, 0}, {80, 80, 64}}, Name("tall"));
    std::vector<Vec3> points = low.vertices;
    points.insert(points.end(), tall.vertices.begin(), tall.vertices.end());
    const Polygons hull = must(convex_hull(points, std::array{&tall, &low}));
    REQUIRE(hull.faces.size() == 7);
    for (const Face& face : hull.faces) {
        const Vec3 normal = hull.plane(face)->normal;
        const Face& expected = normal.x == 1   ? tall.faces[0]
                               : normal.y == 1 ? tall.faces[2]
                                               : low.faces[2 * major_axis(normal) + (normal[major_axis(normal)] < 0)];
        CHECK(face.material == expected.material);
        CHECK(face.uv == expected.uv);
    }

    Polygons floor{.vertices = low.vertices};
    floor.add_face(low.faces[2], low.indices_of(low.faces[2]));
    CHECK_FALSE(streaks(must(convex_hull(points, std::array<const Polygons*, 1>{&floor}))));
}

TEST_CASE("the hull of slivers and nearly coplanar points is a valid brush of those very points") {
    for (uint64_t seed = 0; seed < 3000; ++seed) {
        CAPTURE(seed);
        Rng rng(seed);
        const std::vector<Vec3> points = awkward_cloud(rng);
        const Polygons hull = must(convex_hull(points));
        REQUIRE(find_flaw(hull) == BrushFlaw::none);
        REQUIRE(hull.vertices.size() + hull.faces.size() == hull.indices.size() / 2 + 2);
        REQUIRE(std::ranges::all_of(hull.vertices, [&](const Vec3& vertex) { return has(points, vertex); }));
        REQUIRE(farthest_outside(hull, points) < 4 * flatness_tolerance);
    }
}

TEST_CASE("any edit of the corners of an awkward brush is refused or gives a valid one") {
    int made = 0;
    for (uint64_t seed = 0; seed < 1500; ++seed) {
        CAPTURE(seed);
        Rng rng(seed);
        std::vector<Vec3> points = awkward_cloud(rng);
        points.resize(std::min<size_t>(points.size(), 12));
        const Polygons brush = labelled(must(convex_hull(points)));
        std::vector<uint32_t> corners;
        for (uint32_t index = 0; index < brush.vertices.size(); ++index)
            if (index == seed % brush.vertices.size() || rng.between(0, 3) == 0) corners.push_back(index);
        const Vec3 corner = brush.vertices[corners[0]];
        const Vec3 by = rng.between(0, 3) ? jitter(rng, std::pow(10, rng.uniform(-4, 2))) : brush.vertices[0] - corner;
        const TextureLocks locks{.stretch = rng.between(0, 1) == 0};
        const double width = std::ldexp(1.0, rng.between(-4, 2));
        const Result<Polygons> results[] = {move_corners(brush, corners, Transform::move(by), locks),
                                            snap_corners(brush, width, corners, locks),
                                            add_corner(brush, brush.center(brush.faces[0]), corner + by, locks),
                                            remove_corners(brush, corners),
                                            bevel_corners(brush, corners, width),
                                            bevel_edges(brush, corners, width, rng.between(1, 3))};
        for (const Result<Polygons>& result : results) {
            if (!result) continue;
            const auto edit = &result - results;
            CAPTURE(edit);
            ++made;
            REQUIRE(find_flaw(*result) == BrushFlaw::none);
            REQUIRE(volume(*result) > 0);
            REQUIRE_FALSE(streaks(*result));
            if (edit == 3) REQUIRE(keeps_looks(brush, *result));
            if (edit >= 3) REQUIRE(farthest_outside(brush, result->vertices) < 4 * flatness_tolerance);
        }
        if (results[0]) REQUIRE(farthest_outside(*results[0], std::array{corner + by}) < 4 * flatness_tolerance);
    }
    CHECK(made > 5000);
}

TEST_CASE("the brushes of real levels are their own hulls, and stay valid when a corner moves") {
    const std::string name = GENERATE("librequake_e0m1.map", "quake2_lobby.map", "atcshd.map");
    const Map map = must(load_any_map(samples("map") / name)).map;
    Rng rng(1);
    size_t brushes = 0, moved = 0;
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.kind(ref) != NodeKind::brush || find_flaw(*map.node(ref).polygons()) != BrushFlaw::none) return;
        CAPTURE(name, map.node(ref).id);
        const Polygons& brush = *map.node(ref).polygons();
        const Polygons hull = must(rewrapped(brush, brush.vertices));
        REQUIRE(farthest_outside(hull, brush.vertices) < 4 * flatness_tolerance);
        REQUIRE(hull.faces.size() <= brush.faces.size());
        const auto corner = static_cast<uint32_t>(ref % brush.vertices.size());
        const Result<Polygons> result =
            move_corners(brush, std::array{corner}, Transform::move(glm::round(jitter(rng, 16))));
        REQUIRE((!result || find_flaw(*result) == BrushFlaw::none));
        ++brushes;
        moved += result ? 1 : 0;
    });
    CHECK(moved * 2 > brushes);
}

}  // namespace
}  // namespace trowel::test
