#include <catch2/generators/catch_generators.hpp>
#include <glm/gtc/constants.hpp>

#include <numeric>

#include "engine/geometry/brush.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

using Indices = std::vector<uint32_t>;

constexpr uint32_t top = 2;

Surfaces meshed(Node::Content content, const MapHeader& header = {}) {
    Surfaces out;
    mesh_node({.content = std::move(content)}, header, out);
    return out;
}

Polygons polygons(std::vector<Vec3> vertices, const std::vector<Indices>& faces) {
    Polygons shape{.vertices = std::move(vertices)};
    for (const Indices& face : faces) shape.add_face({}, face);
    return shape;
}

Polygons one_face(const std::vector<Vec3>& corners) {
    Indices ring(corners.size());
    std::iota(ring.begin(), ring.end(), 0);
    return polygons(corners, {ring});
}

Vec3 on_circle(double radius, double turns) {
    return radius * Vec3(std::cos(turns * glm::two_pi<double>()), std::sin(turns * glm::two_pi<double>()), 0);
}

Vec3 area_of_triangle(const Surfaces& out, size_t first_index) {
    const auto point = [&](size_t k) { return out.vertices[out.indices[first_index + k]].position; };
    return glm::cross(point(1) - point(0), point(2) - point(0)) / 2.0;
}

void give(Face& face, FaceExtras extras) {
    face.extras = std::make_shared<FaceExtras>(std::move(extras));
}

/// A box whose top runs (0, 0, 0), (0, 0, 64), (64, 0, 64), (64, 0, 0), so that columns go along Z and rows along X.
Polygons displaced_box(Displacement grid) {
    Polygons box = box_brush({{0, -16, 0}, {64, 0, 64}}, Name("grass"));
    std::ranges::copy(Indices{2, 6, 7, 3}, &box.indices[box.faces[top].first]);
    give(box.faces[top], {.displacement = std::move(grid), .colors = std::vector(4, Color(1, 0, 0, 1))});
    return box;
}

bool normal_is(const SurfaceVertex& vertex, const Vec3& direction) {
    return near(Vec3(vertex.normal), glm::normalize(direction), 1e-6);
}

}  // namespace

TEST_CASE("brush faces are flat fans, facing the way that their corners wind") {
    const Surfaces out = meshed(Brush{box_brush({{0, 0, 0}, {8, 16, 32}}, Name("wall"))});
    REQUIRE(out.surfaces.size() == 6);
    const Vec3 areas[] = {{256, 0, 0}, {-256, 0, 0}, {0, 128, 0}, {0, -128, 0}, {0, 0, 64}, {0, 0, -64}};
    for (const Surface& surface : out.surfaces) {
        const uint32_t v = surface.first_vertex;
        CHECK(std::ranges::equal(out.indices_of(surface), Indices{v, v + 1, v + 2, v, v + 2, v + 3}));
        CHECK(area_of_triangle(out, surface.first_index) == areas[surface.part]);
        CHECK(normal_is(out.vertices[v], areas[surface.part]));
        CHECK(out.vertices[v].color == Color(1, 1, 1, 0));
    }
    CHECK(out.surfaces[top].tangent == glm::vec4(1, 0, 0, 1));
    CHECK(out.surfaces[top + 1].tangent == glm::vec4(1, 0, 0, -1));
}

TEST_CASE("a brush with under four corners or faces is not built, and a dented one is drawn as it is") {
    const std::vector<Vec3> corners = {{0, 0, 0}, {8, 0, 0}, {0, 8, 0}, {0, 0, 8}};
    CHECK(meshed(Brush{polygons(corners, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}})}).surfaces.size() == 4);
    CHECK(meshed(Brush{polygons(corners, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}})}).surfaces.empty());
    CHECK(meshed(Brush{polygons(corners, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 2}})}).vertices.empty());
    Polygons dented = box_brush({Vec3(0), Vec3(64)}, {});
    dented.vertices[7] = Vec3(24);
    CHECK(meshed(Brush{dented}).indices.size() == 36);
}

TEST_CASE("every pair of scale signs, with an offset, gives the same texels before and after a save") {
    const double x_sign = GENERATE(1, -1), y_sign = GENERATE(1, -1);
    Polygons box = box_brush({{0, 0, 0}, {40, 24, 8}}, Name("wall"));
    box.faces[4].uv = {{2, 0, 0}, {0, -1, 0}, {7, -3}, {0.5 * x_sign, 4 * y_sign}, 45};
    Document document;
    const NodeRef ref = add(document, Brush{box});
    const Map reopened = must(read_map(must(write_map(document.map(), Encoding::binary)), "level.gtm")).map;
    for (const Map* map : {&document.map(), &reopened}) {
        const Surfaces out = meshed(map->node(ref).content);
        const auto corners = out.vertices_of(out.surfaces[4]);
        const auto uv_at = [&](const Vec3& at) { return std::ranges::find(corners, at, &SurfaceVertex::position)->uv; };
        CHECK(uv_at({0, 0, 8}) == Vec2(7, -3));
        CHECK(uv_at({40, 24, 8}) == Vec2(7 + 160 * x_sign, -3 - 6 * y_sign));
    }
}

TEST_CASE("a map's texture settings override the size, and the projection of brushes but not of meshes") {
    Polygons box = box_brush({Vec3(8), Vec3(24)}, Name("wall"));
    box.faces[0].uv = {{0, 1, 0}, {0, 0, 1}, {100, 100}, {0, 2}};
    const MapHeader header{.textures = {{Name("wall"), {.size = Vec2(96, 48), .world_projection = true}}}};
    REQUIRE(box.corner(box.faces[0], 0) == Vec3(24, 24, 8));
    CHECK(meshed(Brush{box}, header).vertices[0].uv == Vec2(-8, -24));
    CHECK(meshed(Mesh{box}, header).vertices[0].uv == Vec2(124, 104));  // A scale of 0 counts as 1.
    CHECK(texture_size(header, Name("wall"), {64, 64}) == Vec2(96, 48));
    CHECK(texture_size(header, Name("floor"), {64, 32}) == Vec2(64, 32));
}

TEST_CASE("a displacement lifts a grid along the normal, and replaces the rest of its brush") {
    const int power = GENERATE(1, 2, 3, 4), side = (1 << power) + 1;
    Displacement grid{power};
    for (int k = 0; k < side * side; ++k) {
        grid.heights.push_back(static_cast<float>(k));
        grid.alphas.push_back(static_cast<float>(k) / 512);
    }
    const Surfaces out = meshed(Brush{displaced_box(grid)});
    REQUIRE(out.surfaces.size() == 1);
    REQUIRE(std::ssize(out.vertices) == side * side);
    CHECK(std::ssize(out.indices) == 6 * (side - 1) * (side - 1));
    const double cell = 64.0 / (side - 1);
    for (int row = 0, k = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column, ++k) {
            CHECK(out.vertices[k].position == Vec3(row * cell, k, column * cell));
            CHECK(out.vertices[k].color == Color(1, 1, 1, k / 512.0));
            CHECK(normal_is(out.vertices[k], {-side, cell, -1}));
        }
    }
}

TEST_CASE("a displacement's diagonals alternate, its normals go by area, and its texture by the flat face") {
    Polygons box = displaced_box({1, {0, 0, 0, 0, 32, 0, 0, 0, 0}});
    box.faces[top].uv.v_axis = {0, 1, 1};
    const Surfaces out = meshed(Brush{box});
    CHECK(out.indices == Indices{0, 1, 4, 0, 4, 3, 1, 2, 4, 2, 5, 4, 3, 4, 6, 4, 7, 6, 4, 5, 8, 4, 8, 7});
    CHECK(out.vertices[4].uv == Vec2(32, 32));
    CHECK(out.vertices[4].color.a == 0);
    CHECK(normal_is(out.vertices[4], {0, 1, 0}));
    CHECK(normal_is(out.vertices[0], {-1, 2, -1}));
    CHECK(normal_is(out.vertices[1], {-1, 1, 0}));
    CHECK(meshed(Mesh{box}).vertices.size() == 24);
}

TEST_CASE("mirroring a displaced brush mirrors its surface") {
    Polygons box = displaced_box({1, {1, 2, 3, 4, 5, 6, 7, 8, 9}, {0, 0, 1, 0, 0, 0, 0, 0, 0}});
    const Surfaces before = meshed(Brush{box});
    transform_polygons(box, {Mat3(-1, 0, 0, 0, 1, 0, 0, 0, 1)}, Alignment::locked);
    const Surfaces after = meshed(Brush{box});
    for (const SurfaceVertex& old : before.vertices) {
        const auto image = std::ranges::find(after.vertices, old.position * Vec3(-1, 1, 1), &SurfaceVertex::position);
        REQUIRE(image != after.vertices.end());
        CHECK(image->uv == old.uv);
        CHECK(image->color == old.color);
    }
}

TEST_CASE("mesh faces are cut into the triangles that the format specifies") {
    const auto triangles = [](const std::vector<Vec3>& corners) { return meshed(Mesh{one_face(corners)}).indices; };
    CHECK(triangles({{0, 0, 0}, {8, 0, 0}, {8, 8, 0}, {0, 8, 0}}) == Indices{0, 1, 2, 0, 2, 3});
    CHECK(triangles({{-9, 0, 0}, {0, -2, 1}, {9, 0, 0}, {0, 2, 1}}) == Indices{0, 1, 3, 1, 2, 3});
    // An arrowhead, whose first corner is convex but no ear.
    CHECK(triangles({{0, 9, 0}, {-4, 0, 0}, {0, 4, 0}, {4, 0, 0}}) == Indices{0, 1, 2, 0, 2, 3});
    CHECK(triangles({{2, 0, 0}, {1, 2, 0}, {-1, 2, 0}, {-2, 0, 0}, {-1, -2, 0}, {1, -2, 0}}) ==
          Indices{5, 0, 1, 5, 1, 2, 5, 2, 3, 3, 4, 5});
}

TEST_CASE("the triangles of a concave face cover it exactly") {
    const int steps = GENERATE(4, 16, 64, 128);
    Rng rng(steps);
    std::vector<Vec3> arch, star;
    for (int k = 0; k <= steps; ++k) arch.push_back(on_circle(128, 0.5 * k / steps));
    for (int k = steps; k >= 0; --k) arch.push_back(on_circle(120, 0.5 * k / steps));
    std::ranges::rotate(arch, arch.begin() + steps / 8);
    for (int k = 0; k < 2 * steps; ++k) star.push_back(on_circle(rng.uniform(16, 128), 0.5 * k / steps));
    for (const Polygons& shape : {one_face(arch), one_face(star)}) {
        const Surfaces out = meshed(Mesh{shape});
        double area = 0;
        for (size_t k = 0; k < out.indices.size(); k += 3) area += std::abs(area_of_triangle(out, k).z);
        CAPTURE(steps);
        CHECK(std::abs(area - shape.area_normal(shape.faces[0]).z / 2) < 1e-6);
    }
}

TEST_CASE("faces that share a vertex share a normal, by area, up to and including the smoothing angle") {
    // A floor of area 32 and a wall of area 8 meet along Z. A second wall touches them with vertices of its own.
    const Polygons fold = polygons({{0, 0, 0}, {0, 0, 8}, {8, 0, 0}, {0, 2, 0}, {0, 0, 0}, {8, 0, 0}, {0, 2, 0}},
                                   {{0, 1, 2}, {0, 3, 1}, {4, 5, 6}, {0, 1, 1}});
    const Surfaces smooth = meshed(Mesh{fold, 90});
    CHECK(smooth.surfaces.size() == 3);
    CHECK(normal_is(smooth.vertices[0], {8, 32, 0}));
    CHECK(normal_is(smooth.vertices[2], {0, 1, 0}));
    CHECK(normal_is(smooth.vertices[3], {8, 32, 0}));
    CHECK(normal_is(smooth.vertices[6], {0, 0, 1}));
    CHECK(normal_is(meshed(Mesh{fold, 89.9f}).vertices[0], {0, 1, 0}));
}

TEST_CASE("a cone of 650 sides is smooth, and one of 651 is over the budget and flat") {
    const uint32_t sides = GENERATE(650, 651);
    Polygons cone;
    Indices base;
    for (uint32_t k = 0; k < sides; ++k) {
        cone.vertices.push_back(on_circle(64, static_cast<double>(k) / sides));
        cone.add_face({}, Indices{sides, k, (k + 1) % sides});
        base.push_back(sides - 1 - k);
    }
    cone.vertices.emplace_back(0, 0, 64);
    cone.add_face({}, base);
    CHECK(normal_is(meshed(Mesh{cone, 100}).vertices[0], {0, 0, 1}) == (sides == 650));
}

TEST_CASE("colours, explicit UVs, blends and decals reach the surface") {
    Polygons shape = polygons({{0, 0, 0}, {8, 0, 0}, {0, 8, 0}}, {{0, 1, 2}, {0, 1, 2}, {0, 1, 2}});
    give(shape.faces[0], {.props = {{"blend_material", "moss"}},
                          .colors = {Color(0), Color(0.5), Color(1)},
                          .uvs = {{0, 0}, {2, 0.5}, {0, 1}}});
    give(shape.faces[1], {.props = {{"blend_material", "moss"},
                                    {"blend_uv_scale", "0"},
                                    {"blend_detile", "7"},
                                    {"blend_detile_sharpen", "0.25"}},
                          .colors = {Color(0)}});
    give(shape.faces[2], {.props = {{"blend_detile", "1"}}});
    const Surfaces out = meshed(Mesh{.shape = shape, .decal = true});
    CHECK(out.surfaces[0].decal);
    CHECK(out.surfaces[0].mapping == Mapping::repeats);
    CHECK(out.vertices[1].uv == Vec2(2, 0.5));
    CHECK(out.vertices[1].color == Color(0.5));
    CHECK(out.surfaces[0].blend == Blend{Name("moss"), 1, 0, 0.5f});
    CHECK(out.surfaces[1].mapping == Mapping::texels);
    CHECK(out.vertices[3].color == Color(1, 1, 1, 0));
    CHECK(out.surfaces[1].blend == Blend{Name("moss"), 0.001f, 1, 0.25f});
    CHECK(out.surfaces[2].blend == Blend{});
}

TEST_CASE("terrain has alternating diagonals, holes, layer weights and normals from its neighbours") {
    Terrain terrain{.origin = {100, 10, 200}, .resolution = {4, 2}, .cell_size = 8};
    terrain.heights = decltype(terrain.heights)(std::vector<float>{0, 4, 16, 0, 2, 0, 0, 0});
    terrain.holes = decltype(terrain.holes)(std::vector<uint8_t>{0, 0, 9});
    CHECK(meshed(terrain).vertices[1].color == Color(1, 0, 0, 0));
    terrain.splat.grow(32);
    terrain.splat.edit(4 * 1 + 2) = 255;
    const Surfaces out = meshed(terrain);
    CHECK(out.indices == Indices{0, 4, 5, 0, 5, 1, 1, 5, 2, 5, 6, 2});
    CHECK(out.vertices[4].position == Vec3(100, 12, 208));
    CHECK(out.vertices[1].color == Color(0, 0, 1, 0));
    CHECK(normal_is(out.vertices[0], {-4, 16, -2}));
    CHECK(normal_is(out.vertices[1], {-16, 16, 4}));
}

TEST_CASE("the tiles of a large terrain cover each cell once") {
    Terrain terrain{.resolution = {GENERATE(17, 18, 40), 33}, .cell_size = 2};
    terrain.heights.grow(static_cast<size_t>(terrain.resolution.x) * 33);
    const Surfaces out = meshed(terrain);
    double area = 0;
    for (size_t k = 0; k < out.indices.size(); k += 3) area += area_of_triangle(out, k).y;
    CHECK(area == (terrain.resolution.x - 1) * 32 * 4);
    CHECK(out.surfaces.size() == part_count({.content = terrain}));
}

}  // namespace trowel::test
