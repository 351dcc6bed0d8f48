#include "engine/geometry/face_moves.h"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include <algorithm>

#include "engine/geometry/brush.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

/// `outline` is counter-clockwise in X and Y. The faces are the back, the front, then one for each edge.
Polygons extruded(const std::vector<Vec2>& outline, double depth) {
    const auto count = static_cast<uint32_t>(outline.size());
    Polygons brush;
    std::vector<uint32_t> back(count), front(count);
    for (uint32_t k = 0; k < count; ++k) {
        brush.vertices.insert(brush.vertices.end(), {Vec3(outline[k], 0), Vec3(outline[k], depth)});
        back[count - 1 - k] = 2 * k;
        front[k] = 2 * k + 1;
    }
    brush.add_face({}, back);
    brush.add_face({}, front);
    for (uint32_t k = 0; k < count; ++k) {
        const uint32_t next = (k + 1) % count;
        brush.add_face({}, std::array{2 * k, 2 * next, 2 * next + 1, 2 * k + 1});
    }
    for (Face& face : brush.faces) face.uv = Projection::reset(brush.area_normal(face));
    return brush;
}

/// Slivers, needle-sharp wedges, nearly flat corners and tapers, often turned and far from the origin.
Polygons awkward_brush(Rng& rng) {
    const auto length = [&] { return std::ldexp(rng.between(1, 3), rng.between(-3, 10)); };
    const double width = length(), height = length(), depth = length();
    const std::vector<Vec2> outlines[] = {
        {{0, 0}, {width, 0}, {width, height}, {0, height}},
        {{0, 0}, {width, 0}, {0, height}},
        {{0, 0}, {width, 0}, {2 * width, 0.125}, {2 * width, height + 1}, {0, height + 1}},
        {{0, 0}, {2 * width, 0}, {3 * width, height}, {2 * width, 2 * height}, {0, 2 * height}, {-width, height}}};
    Polygons brush = extruded(outlines[rng.between(0, 3)], depth);
    if (rng.between(0, 2) == 0)
        for (const uint32_t index : brush.indices_of(brush.faces[1])) brush.vertices[index] *= Vec3(0.5, 0.5, 1);
    const Transform place{rng.between(0, 1) ? rotation_from_angles(random_vector(rng, 180)) : Mat3(1),
                          glm::round(random_vector(rng, rng.between(0, 1) ? 16384 : 64))};
    for (Vec3& vertex : brush.vertices) vertex = place(vertex);
    REQUIRE(find_flaw(brush) == BrushFlaw::none);
    return brush;
}

bool has_vertex(const Polygons& brush, const Vec3& point) {
    return std::ranges::find(brush.vertices, point) != brush.vertices.end();
}

/// How far the brush reaches behind `plane`.
double thickness(const Polygons& brush, const Plane& plane) {
    double most = 0;
    for (const Vec3& vertex : brush.vertices) most = std::max(most, -plane.distance(vertex));
    return most;
}

/// The volume that moving every face by the welding distance could add.
double volume_tolerance(const Polygons& brush) {
    double area = 0;
    for (const Face& face : brush.faces) area += glm::length(brush.area_normal(face)) / 2;
    return area * weld_tolerance;
}

struct Trial {
    explicit Trial(int seed) : rng(seed) {}

    Rng rng;
    Polygons brush = awkward_brush(rng);
    uint32_t face = rng.between(0, static_cast<int>(brush.faces.size()) - 1);
    Plane plane = *brush.plane(brush.faces[face]);
};

constexpr int trials = 500;

}  // namespace

TEST_CASE("pushing a face in leaves a sound brush, whose uncut corners stay and whose slice makes up the volume") {
    const int seed = GENERATE(range(0, trials));
    CAPTURE(seed);
    auto [rng, brush, face, plane] = Trial(seed);
    const double depth = thickness(brush, plane) * rng.between(1, 7) / 8;
    const Polygons rest = must(push_face(brush, face, -depth)), slice = must(slice_at_face(brush, face, -depth));
    CHECK(find_flaw(rest) == BrushFlaw::none);
    CHECK(find_flaw(slice) == BrushFlaw::none);
    CHECK(std::abs(volume(rest) + volume(slice) - volume(brush)) <= volume_tolerance(brush));
    for (const Vec3& vertex : brush.vertices) CHECK(has_vertex(plane.distance(vertex) < -depth ? rest : slice, vertex));
    CHECK_FALSE(push_face(brush, face, -thickness(brush, plane)));
    CHECK_FALSE(push_face(brush, face, -thickness(brush, plane) - 1));
}

TEST_CASE("pushing a face out adds the slice that continues the brush, unless the face shrinks to nothing") {
    const int seed = GENERATE(range(0, trials));
    CAPTURE(seed);
    auto [rng, brush, face, plane] = Trial(seed);
    const double distance = std::ldexp(1, rng.between(-3, 6));
    const Result<Polygons> pushed = push_face(brush, face, distance);
    const Result<Polygons> continuation = slice_at_face(brush, face, distance);
    if (!continuation) {
        // The tip of a needle runs away many times faster than its side.
        CHECK(continuation.error().message == "The brush would stretch too far.");
        if (pushed) CHECK(glm::length(pushed->bounds().size()) > 32 * glm::length(brush.bounds().size()));
        return;
    }
    const Polygons& slice = *continuation;
    CHECK(find_flaw(slice) == BrushFlaw::none);
    if (!pushed) {
        CHECK(pushed.error().message == "The face would shrink to nothing.");
        const auto at_full_height = [&, base = plane](const Vec3& v) { return base.distance(v) > distance - 1e-6; };
        CHECK(std::ranges::count_if(slice.vertices, at_full_height) < 3);
        return;
    }
    CHECK(find_flaw(*pushed) == BrushFlaw::none);
    CHECK(std::abs(volume(brush) + volume(slice) - volume(*pushed)) <= volume_tolerance(*pushed));
    for (const Vec3& vertex : brush.vertices)
        if (plane.distance(vertex) < -flatness_tolerance) CHECK(has_vertex(*pushed, vertex));
}

TEST_CASE("a prism stands on the face's own corners, and holds its area times the distance") {
    const int seed = GENERATE(range(0, trials));
    CAPTURE(seed);
    auto [rng, brush, face, plane] = Trial(seed);
    const double distance = std::ldexp(1, rng.between(-3, 10));
    const Polygons prism = must(prism_on_face(brush, face, distance));
    CHECK(find_flaw(prism) == BrushFlaw::none);
    CHECK(std::abs(volume(prism) - glm::length(brush.area_normal(brush.faces[face])) / 2 * distance) <=
          volume_tolerance(prism));
    for (const Vec3& corner : brush.corners(brush.faces[face])) CHECK(has_vertex(prism, corner));
}

TEST_CASE("carrying a face moves its corners and no others, or is refused") {
    int carried = 0;
    for (int seed = 0; seed < trials; ++seed) {
        CAPTURE(seed);
        auto [rng, brush, face, plane] = Trial(seed);
        const Vec3 by = glm::round(random_vector(rng, 8)) + plane.normal * 16.0;
        const Result<Polygons> result = carry_face(brush, face, by, Alignment::locked);
        if (!result) continue;
        ++carried;
        CHECK(find_flaw(*result) == BrushFlaw::none);
        CHECK(result->vertices.size() == brush.vertices.size());
        const std::vector<Vec3> moved = brush.corners(brush.faces[face]);
        for (const Vec3& vertex : brush.vertices) {
            // A coordinate that moves to within noise of the grid lands on it.
            const Vec3 landed = glm::mix(tidy(vertex + by), vertex, glm::equal(by, Vec3(0)));
            CHECK(has_vertex(*result, std::ranges::count(moved, vertex) ? landed : vertex));
        }
    }
    CHECK(carried > trials / 2);
}

TEST_CASE("resizing a slanted brush puts corners that belong on the grid exactly on it") {
    const Vec3 far(12288, -4096, 8000);
    Polygons ramp = extruded({{0, 0}, {96, 0}, {96, 16}, {48, 48}, {0, 64}}, 64);
    transform_polygons(ramp, Transform::move(far), Alignment::locked);
    // The second of these cuts a face away, and so cannot just slide corners along their edges.
    CHECK(has_vertex(must(push_face(ramp, 3, -24)), far + Vec3(72, 32, 64)));
    CHECK(has_vertex(must(push_face(ramp, 3, -72)), far + Vec3(24, 56, 64)));

    Polygons wedge = extruded({{0, 0}, {48, 0}, {0, 48}}, 16);
    for (int step = 0; step < 100; ++step) wedge = must(push_face(wedge, 3, 16 / std::sqrt(2)));
    CHECK(has_vertex(wedge, {1648, 0, 0}));
    CHECK(has_vertex(wedge, {0, 1648, 16}));
}

TEST_CASE("resizing keeps each face's material, projection and sculpting") {
    Polygons brush = box_brush({Vec3(0), Vec3(64)}, Name("wall"));
    brush.faces[2].material = Name("grass");
    brush.faces[2].uv.offset = {3, 5};
    brush.faces[2].extras =
        std::make_shared<FaceExtras>(FaceExtras{.displacement = Displacement{1, {1, 2, 3, 4, 5, 6, 7, 8, 9}}});
    const Polygons wider = must(push_face(brush, 0, 32));
    CHECK(wider.bounds() == Box{Vec3(0), {96, 64, 64}});
    CHECK(wider.indices == brush.indices);
    CHECK(wider.faces[2].material == Name("grass"));
    CHECK(wider.faces[2].uv == brush.faces[2].uv);
    CHECK(wider.faces[2].extras == brush.faces[2].extras);
}

TEST_CASE("the faces of a poor brush are not moved") {
    Polygons open = box_brush({Vec3(0), Vec3(64)}, {});
    open.faces.pop_back();
    CHECK(contains(refusal(push_face(open, 0, 8)), "is not closed"));
}

TEST_CASE("a displaced brush is not split, which would double its sculpt") {
    Polygons brush = box_brush({Vec3(0), Vec3(64)}, {});
    brush.faces[2].extras =
        std::make_shared<FaceExtras>(FaceExtras{.displacement = Displacement{1, std::vector(9, 4.0f)}});
    for (const uint32_t face : {0, 2}) CHECK(contains(refusal(slice_at_face(brush, face, -16)), "displacement"));
    CHECK(must(slice_at_face(brush, 2, 16)).bounds() == Box{{0, 64, 0}, {64, 80, 64}});
}

TEST_CASE("a face carried from off the grid lands exactly on it") {
    const Polygons brush = box_brush({Vec3(0), {64, 0.7, 64}}, {});
    CHECK(must(carry_face(brush, 2, {0, 0.1 + 0.2 - 1e-12, 0}, Alignment::world)).bounds().max.y == 1);
}

}  // namespace trowel::test
