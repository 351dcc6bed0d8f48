#include <catch2/generators/catch_generators.hpp>

#include "engine/commands/importing.h"
#include "engine/commands/meshes.h"
#include "engine/export/any_format.h"
#include "engine/project/material.h"
#include "engine/surfaces/mesher.h"
#include "tests/engine/export/workshop.h"
#include "tests/engine/modelling/solids.h"

namespace trowel::test {
namespace {

using namespace std::string_literals;

/// An L-shaped prism a metre high, with paint and UVs, and a loose triangle as a second object.
constexpr std::string_view bench = R"(mtllib bench.mtl
o Seat
v 0 0 0 1 0 0
v 0 0 2 1 0 0
v 1 0 2 1 0 0
v 1 0 1 1 0 0
v 2 0 1 1 0 0
v 2 0 0 1 0 0
v 0 1 0 0 0 1
v 0 1 2 0 0 1
v 1 1 2 0 0 1
v 1 1 1 0 0 1
v 2 1 1 0 0 1
v 2 1 0 0 0 1
vt 0 0
vt 2 0
vt 2 1
vt 0 1
usemtl old:oak
f 6 5 4 3 2 1
f 7 8 9 10 11 12
f 1/1 2/2 8/3 7/4
f 2/1 3/2 9/3 8/4
f 3/1 4/2 10/3 9/4
usemtl clip
f 4 5 11 10
f 5 6 12 11
f 6 1 7 12
o Flag
f 7 8 12
)";

std::map<uint32_t, int> corner_counts(const Polygons& shape) {
    std::map<uint32_t, int> counts;
    for (const Face& face : shape.faces) ++counts[face.count];
    return counts;
}

}  // namespace

TEST_CASE("an OBJ file imports as meshes with its polygons, UVs, colours and materials, overwriting nothing") {
    Workshop shop;
    shop.document.mark_saved(shop.map_file(), Encoding::binary, 0);
    const Scratch outside;
    outside.write("bench.mtl", "newmtl old:oak\nmap_Kd oak.png\nnewmtl clip\nKd 0 1 0\n");
    std::filesystem::rename(shop.write_image("oak.png", {8, 4}, {90, 60, 30}), outside / "oak.png");
    const Path file = outside.write("bench.obj", bench), own = shop.folder.write("textures/bench/old_oak.png", "mine");
    const CommandTable commands = headless_commands();
    must(commands.run("mesh.import", shop.document, {{"path", file.string()}, {"at", Vec3(0, 16, 0)}}));

    const Map& map = shop.document.map();
    const NodeRef group = shop.document.selection().objects.at(0), seat = map.first_child(group);
    CHECK(display_name(map.node(group)) == "bench");
    CHECK(display_name(map.node(seat)) == "Seat");
    CHECK(display_name(map.node(map.next_sibling(seat))) == "Flag");
    const Polygons shape = *map.node(seat).polygons();
    CHECK(about(solid(shape).volume, 3 * 32 * 32 * 32));
    CHECK(shape.bounds() == Box{{0, 16, 0}, {64, 48, 64}});
    CHECK(shape.vertices.size() == 12);
    CHECK(corner_counts(shape) == std::map<uint32_t, int>{{4, 6}, {6, 2}});
    const Face& side = shape.faces[2];
    for (uint32_t k = 0; k < side.count; ++k) {
        const Vec3 at = shape.corner(side, k);
        CHECK(Vec2(side.extras->uvs.at(k)) == Vec2(at.z / 32, at.y == 16));
        CHECK(glm::distance(side.extras->colors.at(k), at.y == 16 ? Color(1, 0, 0, 1) : Color(0, 0, 1, 1)) < 1e-4f);
    }

    CHECK(must(read_file(own)) == "mine");
    const MaterialCatalog catalog(shop.document.project());
    const Material oak = catalog.describe(side.material), green = catalog.describe(shape.faces.back().material);
    CHECK(oak.texture_size == Vec2(8, 4));
    CHECK(green.albedo == Color(0, 1, 0, 1));
    CHECK(green.tool == ToolMaterial::none);
    // A second import finds what the first one wrote.
    const OpenedMap again = must(import_model(file, shop.document.project()));
    CHECK(again.notes.empty());
    CHECK(materials_of(again.map) == materials_of(map));
    CHECK(contains(refusal(commands.run("mesh.import", shop.document, {{"path", "lost.obj"s}})), "lost.obj"));
}

TEST_CASE("two triangles at a fold become a quad only if they are shaded as one") {
    const Scratch folder;
    const bool smooth = GENERATE(false, true);
    const Path file = folder.write(
        "fold.obj", "v 0 0 0\nv 0 -0.2 2\nv 1.5 0 1.5\nv 2 -0.2 0\n"s + (smooth ? "s 1\n" : "") + "f 1 2 3\nf 1 3 4\n");
    const Map model = must(import_model(file, find_project({}))).map;
    CHECK(model.node(model.first_child(model.first_child(root))).polygons()->faces.size() == (smooth ? 1 : 2));
}

TEST_CASE("a mesh that is exported and imported again has its faces, shading and material back") {
    Workshop shop;
    shop.document.mark_saved(shop.map_file(), Encoding::binary, 0);
    const std::string shape = GENERATE("box", "cylinder", "sphere", "tube", "arch", "plane"),
                      format = GENERATE(".glb", ".obj");
    CAPTURE(shape, format);
    const CommandTable commands = headless_commands();
    shop.document.options.material = Name("floor");
    must(commands.run("mesh." + shape, shop.document));
    const Node before = shop.document.map().node(shop.document.selection().objects[0]);
    const Path file = shop.folder / ("model" + format);
    must(save_any_map(shop.document.map(), shop.map_file(), file));
    const Map model = must(import_model(file, shop.document.project())).map;
    const Node& after = model.node(model.first_child(model.first_child(root)));

    CHECK(materials_of(model) == std::vector{Name("floor")});
    CHECK(corner_counts(*after.polygons()) == corner_counts(*before.polygons()));
    CHECK(after.polygons()->vertices.size() == before.polygons()->vertices.size());
    Surfaces old, now;
    mesh_node(before, {}, old);
    mesh_node(after, {}, now);
    for (const SurfaceVertex& vertex : now.vertices)
        REQUIRE(std::ranges::any_of(old.vertices, [&](const SurfaceVertex& other) {
            return near(vertex.position, other.position, 1e-3) && near(Vec3(vertex.normal), Vec3(other.normal), 1e-3) &&
                   near(glm::fract(vertex.uv - other.uv / 64.0 + 0.5), Vec2(0.5), 1e-3);
        }));
}

TEST_CASE("a model with absurd UVs still gives a map that can be edited and saved") {
    Workshop shop;
    shop.document.mark_saved(shop.map_file(), Encoding::binary, 0);
    const Path file =
        shop.folder.write("wild.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 3e38 0\nvt -3e38 1\nvt 1 1\nf 1/1 2/2 3/3\n");
    const CommandTable commands = headless_commands();
    must(commands.run("mesh.import", shop.document, {{"path", file.string()}}));
    for (const char* id : {"mesh.thicken", "mesh.subdivide"}) must(commands.run(id, shop.document));
    CHECK(read_map(saved_text(shop.document.map()), "the result"));
}

}  // namespace trowel::test
