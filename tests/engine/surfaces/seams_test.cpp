#include "engine/surfaces/seams.h"

#include <catch2/generators/catch_generators.hpp>

#include "engine/geometry/smoothing.h"
#include "engine/surfaces/terrain_patch.h"
#include "tests/engine/export/workshop.h"
#include "tests/engine/surfaces/ground_shapes.h"

namespace trowel::test {
namespace {

Surfaces shaded(const Document& document, NodeRef ref) {
    Surfaces meshed;
    mesh_node(document.map().node(ref), {}, meshed);
    join_seams(document.map().node(ref), nodes_of(document.scene()), meshed);
    return meshed;
}

Vec3 normal_over(const Surfaces& meshed, double x, double z) {
    for (const SurfaceVertex& vertex : meshed.vertices)
        if (near(Vec2(vertex.position.x, vertex.position.z), Vec2(x, z), 1e-6)) return vertex.normal;
    FAIL("no vertex at " << x << ", " << z);
    return {};
}

/// Straight between the points of a grid of 128 along Z, so that rims of any power meet on lines of one X.
double creased(const Vec3& at) {
    const double z = std::floor(at.z / 128) * 128;
    return glm::mix(rolling({at.x, 0, z}), rolling({at.x, 0, z + 128}), (at.z - z) / 128);
}

const NodeFilter anything = [](NodeRef) { return true; };

}  // namespace

TEST_CASE("four displacements, or four terrains, are shaded as one large one is") {
    const bool as_terrain = GENERATE(false, true);
    const auto ground = [&](const Vec2& corner, int power) -> Node::Content {
        if (as_terrain) return terrain_over(corner, glm::ivec2((1 << power) + 1), 32);
        return displaced(corner, 32 << power, power);
    };
    Document whole, tiled;
    const Surfaces expected = shaded(whole, add(whole, ground({0, 0}, 4)));
    std::vector<NodeRef> tiles;
    for (const Vec2& corner : {Vec2(0, 0), {256, 0}, {0, 256}, {256, 256}})
        tiles.push_back(add(tiled, ground(corner, 3)));
    for (const NodeRef tile : tiles) {
        for (const SurfaceVertex& vertex : shaded(tiled, tile).vertices) {
            const Vec3& at = vertex.position;
            // The format halves the slope across a terrain's open border.
            if (as_terrain && (std::abs(at.x - 256) == 256 || std::abs(at.z - 256) == 256)) continue;
            CAPTURE(at);
            REQUIRE(near(Vec3(vertex.normal), normal_over(expected, at.x, at.z), 1e-5));
        }
    }
}

TEST_CASE("a finer rim shows the normals of the coarser one along all its length") {
    Document document;
    const NodeRef coarse = add(document, displaced({-512, 0}, 512, 2, creased));
    const std::vector<NodeRef> fine = {add(document, displaced({0, 0}, 256, 4, creased)),
                                       add(document, terrain_over({0, 256}, {17, 17}, 16, creased))};
    const Surfaces left = shaded(document, coarse);
    for (int z = 0; z <= 512; z += 16) {
        const int from = std::min(z / 128, 3) * 128;
        const Vec3 shown = glm::mix(normal_over(left, 0, from), normal_over(left, 0, from + 128), (z - from) / 128.0);
        CAPTURE(z);
        CHECK(near(normal_over(shaded(document, fine[z > 256]), 0, z), glm::normalize(shown), 1e-5));
    }
}

TEST_CASE("rims that are apart, or back to back, keep their own normals") {
    Document document;
    const NodeRef ref = add(document, displaced({0, 0}, 256, 3));
    const Surfaces alone = shaded(document, ref);
    add(document, displaced({256, 0}, 256, 3, [](const Vec3& at) { return rolling(at) + 1; }));
    Brush underside = displaced({0, 0}, 256, 3, [](const Vec3& at) { return -rolling(at); });
    transform_polygons(underside.shape, {Mat3(1, 0, 0, 0, -1, 0, 0, 0, 1)}, Alignment::world);
    add(document, underside);
    CHECK(std::ranges::equal(alone.vertices, shaded(document, ref).vertices, {}, &SurfaceVertex::normal,
                             &SurfaceVertex::normal));
}

TEST_CASE("the game gets one normal on both sides of a seam") {
    Workshop shop;
    add(shop.document, displaced({-256, 0}, 256, 3));
    add(shop.document, displaced({0, 0}, 256, 3));
    const Level level = shop.level();
    std::map<float, std::vector<glm::vec3>> on_seam;
    for (const uint32_t piece : {0, 1})
        for (const GameBatch& batch : make_batches(level, std::array{Portion{piece}}, Vec3(0), Mixing::kept))
            for (const GameVertex& vertex : batch.vertices)
                if (vertex.position.x == 0) on_seam[vertex.position.z].push_back(vertex.normal);
    REQUIRE(on_seam.size() == 9);
    for (const auto& [z, normals] : on_seam) CHECK(near(Vec3(normals.at(0)), Vec3(normals.at(1)), 1e-6));
}

TEST_CASE("with bases shown, a displaced brush is picked by its plain faces") {
    Document document;
    add(document, displaced({0, 0}, 256, 2, [](const Vec3&) { return 50; }));
    const Ray down{{100, 500, 100}, {0, -1, 0}}, sideways{{-100, -8, 100}, {1, 0, 0}};
    CHECK(document.picker().nearest(down, anything).value().point.y == 50);
    CHECK_FALSE(document.picker().nearest(sideways, anything));
    document.picker().shows_bases = true;
    CHECK(document.picker().nearest(down, anything).value().point.y == 0);
    CHECK(document.picker().nearest(sideways, anything).value().point.x == 0);
}

TEST_CASE("a terrain patch beside a coarser one lies along its edge") {
    const Terrain terrain = terrain_over({0, 0}, {70, 28}, 16);
    Surfaces fine, coarse;
    mesh_terrain_patch(terrain, {{0, 0}, {32, 27}, 1, {1, 4, 1, 1}}, 0, fine);
    mesh_terrain_patch(terrain, {{32, 0}, {69, 27}, 4}, 0, coarse);
    const uint32_t columns = coarse.surfaces[0].columns;
    CHECK(coarse.vertices.back().position == terrain.point(69, 27));
    for (uint32_t j = 0; j <= 27; ++j)
        CHECK(place_along(fine.vertices[33 * j + 32].position, coarse.vertices[j / 4 * columns].position,
                          coarse.vertices[(j / 4 + 1) * columns].position));
}

TEST_CASE("a picker that has followed edits to large nodes hits what a new one hits") {
    Rng rng(GENERATE(1, 2, 3));
    Document document;
    const NodeRef mesh = add(document, rolling_mesh({0, 0}, 20)),
                  land = add(document, terrain_over({400, 0}, {50, 41}, 8));
    const NodeRef set = add(document, Scatter{});
    for (int round = 0; round < 20; ++round) {
        const Map& map = document.map();
        const Vec3 foot(rng.uniform(0, 800), 150, rng.uniform(0, 320));
        Vec3 moved(0);
        document.commit({"Mesh", changed(map, mesh, [&](Node& node) {
                             moved = node.polygons()->vertices[rng.between(0, 440)] += Vec3(3, rng.uniform(-90, 90), 2);
                         })});
        document.commit({"Land", changed(map, land, [&](Node& node) {
                             std::get<Terrain>(node.content).heights.edit(rng.between(0, 2049)) += 80;
                         })});
        document.commit({"Set", changed(map, set, [&](Node& node) {
                             auto& placements = std::get<Scatter>(node.content).placements;
                             placements.grow(placements.size() + 30);
                             placements.edit(rng.between(0, static_cast<int>(placements.size()) - 1)).position = foot;
                         })});
        if (round % 5 == 4) document.undo();
        Picker fresh(document.scene());
        for (const Vec3& aim : {moved + Vec3(1, 0, 1), foot, Vec3(rng.uniform(400, 790), 0, rng.uniform(0, 320))}) {
            const Ray ray{aim + Vec3(0, 500, 0), {0, -1, 0}};
            const Hit hit = document.picker().nearest(ray, anything).value_or(Hit());
            REQUIRE(hit.point == fresh.nearest(ray, anything).value_or(Hit()).point);
            if (hit.node == land)
                CHECK(std::abs(hit.point.y - map.node(land).as<Terrain>()->height_at({aim.x, aim.z})) < 1e-4);
        }
    }
}

TEST_CASE("the smoothing budget follows faces that lose their area") {
    Polygons shape = rolling_mesh({0, 0}, 2).shape;
    Smoothing followed(shape);
    CHECK(followed.budget().needed == 4 * 1 + 4 * 4 + 16);
    CHECK(followed.budget().allowed == 64 * 16 + 262144);
    shape.vertices[0] = shape.vertices[1] = shape.vertices[3] = shape.vertices[4];
    followed.update(shape, std::array{0u, 1u, 2u});
    CHECK(followed.budget().needed == smoothing_budget(shape).needed);
    CHECK(followed.budget().allowed == 64 * 12 + 262144);
}

}  // namespace trowel::test
